package org.apache.hudi.dataframe.flink;

import static org.apache.hudi.dataframe.flink.Flink.assertSameRows;
import static org.apache.hudi.dataframe.flink.Flink.only;
import static org.apache.hudi.dataframe.flink.Flink.query;
import static org.apache.hudi.dataframe.flink.Flink.session;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.hudi.dataframe.flink.AsAFlinkUser.Tables;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(AsAFlinkUser.class)
class SqlTest {
    private static final String COLUMNS = """
            city STRING, id BIGINT PRIMARY KEY NOT ENFORCED, price DECIMAL(9, 3), seen TIMESTAMP_LTZ(6), stops ARRAY<INT>,
            tags MAP<STRING, BIGINT>, trip ROW<paid DECIMAL(5, 1), legs ARRAY<ROW<`to` STRING, `at` TIMESTAMP_LTZ(6)>>>""";

    @Test
    @Tables("mor")
    void readsOnlyThePartitionsThatAFilterLeaves() throws Exception {
        TableEnvironment session = session(copyWithout("mor", "Lima"), COLUMNS, "");
        String select = "SELECT trip, tags, stops, seen, id FROM t WHERE ";
        assertSameRows(
                query(
                        session,
                        select + "city IN ('Oslo', 'Rome') AND id >= 0 UNION ALL " + select
                                + "'P' < city OR city IS NULL"),
                only(
                        SparkRows.of("mor").stream()
                                .filter(row -> !row.get("city").equals("String Lima"))
                                .toList(),
                        "trip",
                        "tags",
                        "stops",
                        "seen",
                        "id"));
        assertThat(session.explainSql("SELECT price FROM t")).contains("project=[price]");
    }

    @Test
    @Tables("cow")
    void refusesBadOptionsByName() {
        Map.of(
                        ", 'read.streaming.enabled' = 'true'", "'read.streaming.enabled' is not supported",
                        ", 'query.type' = 'incremental'", "Invalid value for option 'query.type'",
                        ", 'read.start-commit' = 'earliest'", "Unsupported options:\n\nread.start-commit")
                .forEach((option, message) ->
                        assertRefused(session(SparkRows.path("cow"), "id BIGINT", option), message));
        assertRefused(session(SparkRows.path("absent"), "id BIGINT", ""), "no Hudi table at the 'path'");
        assertRefused(
                session(SparkRows.path("cow"), "price DECIMAL(9, 2)", ""),
                "'price' is declared as DECIMAL(9, 2), but the table has it as DECIMAL(9, 3)");
        assertRefused(session(SparkRows.path("cow"), "trip ROW<paid DECIMAL(5, 1)>", ""), "'trip' is declared as");
    }

    @Tag("wide")
    @Test
    @Tables({"cow", "mor"})
    void passesItsOptionsOn() throws Exception {
        assertSameRows(
                query(
                        session(
                                SparkRows.path("mor"),
                                COLUMNS,
                                ", 'query.type' = 'read_optimized', 'merge.memory' = '1mb'"),
                        "SELECT id, price FROM t"),
                only(SparkRows.of("mor.base"), "id", "price"));
        assertSameRows(
                query(
                        session(
                                SparkRows.path("cow"),
                                COLUMNS,
                                ", 'as.of.instant' = '"
                                        + Timeline.commits("cow").get(0) + "'"),
                        "SELECT id, price FROM t"),
                only(SparkRows.of("cow.first"), "id", "price"));
        assertThat(query(session(SparkRows.path("mor"), COLUMNS, ""), "SELECT COUNT(*) n FROM t"))
                .containsExactly(Map.of("n", "Long " + SparkRows.of("mor").size()));
        assertRefused(
                session("custom:///t", COLUMNS, ", 'hadoop.fs.custom.impl' = 'my.FileSystem'"),
                "my.FileSystem not found");
        assertThatThrownBy(() -> query(session(SparkRows.path("cow"), "small INT NOT NULL", ""), "SELECT * FROM t"))
                .hasStackTraceContaining("'small' is declared NOT NULL");
    }

    @Tag("wide")
    @Test
    @Tables({"folders", "formatted_time"})
    void prunesByDatesAndNumbersButNotByFormattedTimes() throws Exception {
        String columns = "id BIGINT, kind STRING, `day` DATE, size INT";
        TableEnvironment session = session(copyWithout("folders", "size=10"), columns, "");
        assertSameRows(
                query(
                        session,
                        "SELECT id FROM t WHERE size < 10 AND (kind = 'a/b=%20' OR id = 2) UNION ALL "
                                + "SELECT id FROM t WHERE `day` BETWEEN DATE '2024-01-02' AND DATE '2024-12-31' AND kind <> 'z'"),
                LongStream.concat(
                                LongStream.range(0, 48).filter(id -> id % 4 != 0 && (id % 3 == 0 || id == 2)),
                                LongStream.range(0, 48).filter(id -> id % 2 == 1 && id % 3 == 0))
                        .mapToObj(id -> Map.of("id", "Long " + id))
                        .toList());
        assertThatThrownBy(() -> query(session, "SELECT id FROM t WHERE size <= 10"))
                .hasStackTraceContaining("not a Parquet file");
        assertThat(query(
                        session(SparkRows.path("formatted_time"), "id BIGINT, `at` STRING", ""),
                        "SELECT id FROM t WHERE `at` = '2021-03-04'"))
                .hasSize(5);
    }

    private static void assertRefused(TableEnvironment session, String message) {
        assertThatThrownBy(() -> session.explainSql("SELECT * FROM t")).hasStackTraceContaining(message);
    }

    /** Copies a table, and ruins the base files in its folders of that name. */
    private static String copyWithout(String table, String folder) throws IOException {
        Path from = Path.of(SparkRows.path(table));
        Path to = Files.createTempDirectory(SparkRows.FOLDER, "copy").resolve(table);
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file :
                    files.filter(file -> !file.toString().endsWith(".crc")).toList()) {
                Path copy = Files.copy(file, to.resolve(from.relativize(file)));
                if (file.getParent().endsWith(folder) && file.toString().endsWith(".parquet")) {
                    Files.writeString(copy, "This file cannot be read.");
                }
            }
        }
        return to.toString();
    }
}
