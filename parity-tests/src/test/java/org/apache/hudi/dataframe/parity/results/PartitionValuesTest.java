package org.apache.hudi.dataframe.parity.results;

import static org.apache.hudi.dataframe.parity.harness.Batch.rows;
import static org.apache.hudi.dataframe.parity.harness.Options.DELETE;
import static org.apache.hudi.dataframe.parity.harness.Options.HIVE_STYLE;
import static org.apache.hudi.dataframe.parity.harness.Options.INSERT;
import static org.apache.hudi.dataframe.parity.harness.Options.MOR;
import static org.apache.hudi.dataframe.parity.harness.Options.URL_ENCODED;
import static org.apache.hudi.dataframe.parity.harness.Options.partition;
import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hudi.dataframe.parity.harness.Batch;
import org.apache.hudi.dataframe.parity.harness.Options;
import org.apache.hudi.dataframe.parity.harness.Release;
import org.apache.hudi.dataframe.parity.harness.Variants;
import org.apache.hudi.dataframe.parity.harness.Wide;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructType;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** A partition value reads back, or is refused with a way out that works. */
class PartitionValuesTest {
    private static final String NO_METADATA = "hoodie.metadata.enable=false;";
    private static final String ENCODING = "hoodie.datasource.write.partitionpath.urlencode=true";
    private static final String PREFIX = "hoodie.datasource.write.hive_style_partitioning=true";

    private static final List<String> HARMLESS = List.of(
            "2024/01/02",
            "*",
            "a?[b]{c,d}",
            "a\\b#'\"+&",
            " a ",
            "100%",
            "_temporary",
            ".x",
            "...",
            "a\tb\1",
            "x/a:b",
            "y=2024/m=1",
            "é😀");
    private static final List<String> NEED_ENCODING =
            List.of("/a", "a/", "a//b", "a:b", "10:00", "a%20b", "a=b", "p=a/b", "a\nb", "a\0b");
    private static final List<String> NEED_PREFIX_TOO = List.of(
            "..", "../x", ".", "a/../b", ".hoodie", "x/.hoodie/y", ".hoodie_partition_metadata", "__all_partitions__");

    @Wide
    @Variants({"", MOR + NO_METADATA, HIVE_STYLE})
    void oddValuesThatNeedNoEncodingReadBack(String options) {
        expectRoundTrip(new UserTable(options), HARMLESS);
    }

    @Wide
    @Variants({"", HIVE_STYLE + NO_METADATA, URL_ENCODED + "hoodie.bulkinsert.sort.mode=PARTITION_SORT"})
    void anUpsertFindsTheOddValuesOfABulkInsert(String options) {
        new UserTable(options)
                .write(batch(HARMLESS, "old"), Options.BULK_INSERT)
                .expectByPages()
                .write(batch(HARMLESS, "new"))
                .expect("p,v", HARMLESS.stream().map(value -> value + ",new").toArray(String[]::new));
    }

    @Test
    void anEscapeAfterASlashIsRefusedWhereTheReaderWouldDecodeIt() {
        List<String> value = List.of("k/a%20b");
        if (Release.HUDI_1_2_1) {
            expectRefusal(() -> new UserTable().write(batch(value, "new")), value.get(0), ENCODING);
        } else {
            expectRoundTrip(new UserTable(), value);
        }
    }

    @Wide
    @Variants({URL_ENCODED + NO_METADATA, URL_ENCODED})
    void encodingIsAWayOut(String options) {
        expectRoundTrip(
                new UserTable(options),
                Stream.concat(NEED_ENCODING.stream(), Stream.of("a", "a/b")).toList());
    }

    @Wide
    @Variants({"", MOR + NO_METADATA})
    void encodingWithHiveStyleIsAWayOutForReservedNames(String options) {
        expectRoundTrip(new UserTable(URL_ENCODED, HIVE_STYLE, options), NEED_PREFIX_TOO);
    }

    @Variants({"", INSERT + NO_METADATA + MOR})
    void valuesThatWouldNotReadBackAreRefused(String options) throws IOException {
        UserTable table = new UserTable(options).write(batch(List.of("a"), "kept"));
        for (String value : NEED_ENCODING) {
            expectRefusal(() -> table.write(batch(List.of("a", value), "new")), value, ENCODING);
        }
        for (String value : NEED_PREFIX_TOO) {
            expectRefusal(() -> table.write(batch(List.of("a", value), "new")), value, ENCODING + " and " + PREFIX);
        }
        expectRefusal(() -> table.write(batch(List.of("a.marker"), "new")), "a.marker", "Change the value");
        table.expect("id,p,v", "0,a,kept");
        try (Stream<Path> folders = Files.list(table.directory())) {
            assertThat(folders.map(folder -> folder.getFileName().toString()))
                    .containsExactlyInAnyOrder(".hoodie", "a");
        }
        assertThat(table.directory().resolveSibling("x")).doesNotExist();
    }

    @Test
    void partitionInsideAnotherIsRefusedWithTheMetadataTableOff() {
        UserTable table = new UserTable(NO_METADATA).write(rows("(1,'a',1,'v'), (2,'x/y/z',1,'v')"));
        expectRefusal(() -> table.write(rows("(3,'a/b',1,'v')")), "a/b", ENCODING);
        expectRefusal(() -> table.write(rows("(3,'x',1,'v')")), "x", ENCODING);
        expectRefusal(
                () -> table.write(
                        rows("(3,'a/b',1,'v')"),
                        Options.BULK_INSERT,
                        "hoodie.bulkinsert.sort.mode=PARTITION_PATH_REPARTITION"),
                "a/b",
                ENCODING);
        expectRefusal(() -> table.write(rows("(3,'n',1,'v'), (4,'n/m',1,'v')")), "n/m", ENCODING);
        table.write(rows("(3,'x/w',1,'v'), (4,'ab',1,'v')")).expect("id,p", "1,a", "2,x/y/z", "3,x/w", "4,ab");
    }

    @Wide
    @Test
    void partitionInsideAnotherReadsBackWithTheMetadataTable() {
        expectRoundTrip(new UserTable(), List.of("a", "a/b"));
    }

    @Wide
    @Test
    void slashInOneOfSeveralFieldsNeedsHiveStyleOrEncoding() {
        UserTable plain = new UserTable(partition("p,v"), NO_METADATA).write(rows("(1,'a',1,'..x')"));
        expectRefusal(() -> plain.write(rows("(2,'b/c',1,'d')")), "b/c/d", ENCODING);
        expectRefusal(() -> plain.write(rows("(2,'b',1,'..')")), "b/..", PREFIX);
        plain.expect("id,p,v", "1,a,..x");

        UserTable hive = new UserTable(partition("p,v"), NO_METADATA, HIVE_STYLE)
                .write(rows("(1,'a/b',1,'..'), (2,'c=d',1,'e:f')"));
        expectRefusal(() -> hive.write(rows("(3,'b/c=d',1,'e')")), "p=b/c=d/v=e", ENCODING);
        expectRefusal(() -> hive.write(rows("(3,'b/c',1,null)")), "p=b/c/v=__HIVE_DEFAULT_PARTITION__", ENCODING);
        hive.expect("id,p,v", "1,a/b,..", "2,c=d,e:f").expectWhere("p = 'a/b'", "id", "1");
    }

    @Test
    void statementsAreRefusedAlike() {
        UserTable table = new UserTable()
                .sql("create table $table (id int, v string, p string, t timestamp) using hudi partitioned by (p, t)"
                        + " location '$path' tblproperties (primaryKey = 'id')")
                .sql("insert into $table values (1, 'v', '..', timestamp'2024-01-02 03:04:05')");
        String time = "/t=2024-01-02 03%3A04%3A05";
        expectRefusal(
                () -> table.sql("insert into $table values (2, 'v', 'a:b', timestamp'2024-01-02 03:04:05')"),
                "p=a:b" + time,
                ENCODING);
        expectRefusal(
                () -> table.sql(
                        "merge into $table t using (select 2 id, 'v' v, 'a%20b' p, timestamp'2024-01-02 03:04:05' t) s"
                                + " on t.id = s.id when matched then update set * when not matched then insert *"),
                "p=a%20b" + time,
                ENCODING);
        table.expectWhere("p = '..'", "id,p", "1,..");

        UserTable single = new UserTable()
                .sql("create table $table (id int, p string) using hudi partitioned by (p) location '$path'");
        expectRefusal(() -> single.sql("insert into $table values (1, 'a/')"), "p=a/", ENCODING);
    }

    @Wide
    @Test
    void refusedFirstWriteCanBeRepeatedWithEncoding() {
        UserTable table = new UserTable();
        expectRefusal(() -> table.write(rows("(1,'a/',1,'v')")), "a/", "overwrite starts one, with " + ENCODING);
        table.writer(rows("(1,'a/',1,'v')").toDataFrame(table.spark()), URL_ENCODED)
                .mode(SaveMode.Overwrite)
                .save();
        table.expect("id,p", "1,a/");
    }

    @Test
    void refusalLeavesNoInstantPending() {
        UserTable table = new UserTable(Options.VERSION_6).write(rows("(1,'a',1,'v')"));
        expectRefusal(() -> table.write(rows("(2,'../x',1,'v')")), "../x", ENCODING);

        assertThat(table.metaClient()
                        .getActiveTimeline()
                        .filterInflightsAndRequested()
                        .getInstants())
                .isEmpty();
    }

    @Test
    void refusedOverwriteKeepsTheTable() {
        UserTable table = new UserTable().write(rows("(1,'a',1,'v')"));
        Dataset<Row> rows = rows("(2,'../x',1,'v')").toDataFrame(table.spark());
        expectRefusal(() -> table.writer(rows).mode(SaveMode.Overwrite).save(), "../x", ENCODING);
        table.expect("id,p", "1,a");
    }

    @Test
    void partitionThatTheTableHoldsStaysWritable() {
        new UserTable()
                .write(rows("(1,'a=b',1,'old'), (2,'a=b',1,'old')"), UserTable.LEGACY)
                .write(rows("(1,'a=b',2,'new'), (3,'a=b',2,'new')"))
                .write(rows("(2,'a=b',2,'')"), DELETE)
                .expectWhere("p = 'a=b'", "id,v", "1,new", "3,new");
    }

    /** With an index in memory, Hudi runs the bulk insert. */
    @Variants({NO_METADATA, NO_METADATA + "hoodie.index.type=INMEMORY", "", "hoodie.bulkinsert.sort.mode=GLOBAL_SORT"})
    void bulkInsertIsRefusedAlike(String options) {
        UserTable table = new UserTable(options)
                .write(rows("(1,'a=b',1,'v')"), UserTable.LEGACY)
                .write(rows("(2,'a=b',1,'v'), (3,'c',1,'v')"), Options.BULK_INSERT);
        for (SaveMode mode : List.of(SaveMode.Append, SaveMode.Overwrite)) {
            for (String value : List.of("../x", "c/", "a%20b")) {
                Dataset<Row> rows = batch(List.of("c", value), "new")
                        .toDataFrame(table.spark())
                        .withColumn("ts", functions.lit(1L));
                assertThatThrownBy(() -> table.writer(rows.select("id", "p", "ts", "v"), Options.BULK_INSERT)
                                .mode(mode)
                                .save())
                        .hasStackTraceContaining("partition '" + value + "'")
                        .hasStackTraceContaining(Refusal.UNREADABLE_PARTITION.tag());
            }
        }
        table.expect("id", "1", "2", "3");
        assertThat(table.directory().resolveSibling("x")).doesNotExist();
    }

    @Test
    void overwriteOfANameWithACommaSparesOtherPartitions() {
        UserTable table = new UserTable(NO_METADATA)
                .sql("create table $table (id int, p string) using hudi partitioned by (p) location '$path'")
                .sql("insert into $table values (1, 'Paris'), (2, 'Paris, TX')");
        String overwrite = "insert overwrite $table partition (p = 'Paris, TX') values (3)";

        assertThatThrownBy(() -> table.sql(overwrite))
                .hasMessageContainingAll("'p=Paris, TX'", "DYNAMIC", Refusal.AMBIGUOUS_PARTITION.tag());
        table.sql("set hoodie.datasource.overwrite.mode=DYNAMIC")
                .sql(overwrite)
                .expect("id,p", "1,Paris", "3,Paris, TX");
    }

    @Test
    void typeThatAFolderDoesNotGiveBackIsRefused() {
        for (String value :
                List.of("timestamp'2024-01-02 03:04:05'", "timestamp_ntz'2024-01-02 03:04:05'", "X'00ff'")) {
            UserTable table = new UserTable(NO_METADATA);
            Dataset<Row> rows = table.spark().sql("select 1 id, " + value + " p");
            assertThatThrownBy(() -> table.writer(rows).save())
                    .hasMessageContainingAll("of [p]", "a date or a string", Refusal.UNREADABLE_PARTITION.tag());
        }
    }

    @Test
    void timeThatItsFolderCannotHoldIsRefused() {
        UserTable table = new UserTable(NO_METADATA)
                .sql("create table $table (id int, p timestamp) using hudi partitioned by (p) location '$path'")
                .sql("insert into $table values (1, timestamp'2024-01-02 03:04:05'), (2, null)");

        assertThatThrownBy(() -> table.sql("insert into $table values (3, timestamp'2024-01-02 03:04:05.678')"))
                .hasMessageContainingAll("03:04:05.678", "whole seconds", Refusal.UNREADABLE_PARTITION.tag());
        table.expectWhere("p = timestamp'2024-01-02 03:04:05'", "id", "1").sql("set time zone '+05:17'");
        assertThatThrownBy(() -> table.sql("insert into $table values (3, timestamp_seconds(1704164400))"))
                .hasMessageContainingAll("spark.sql.session.timeZone", Refusal.UNREADABLE_PARTITION.tag());
        table.expect("id", "1", "2");
    }

    private static void expectRefusal(ThrowingCallable write, String partition, String wayOut) {
        assertThatThrownBy(write)
                .as(partition)
                .hasMessageContainingAll(Refusal.UNREADABLE_PARTITION.tag(), "partition '" + partition + "'", wayOut);
    }

    private static void expectRoundTrip(UserTable table, List<String> values) {
        table.write(batch(values, "old")).write(batch(values, "new"));
        List<String> expected = IntStream.range(0, values.size())
                .mapToObj(id -> id + "," + values.get(id) + ",new")
                .toList();
        table.expect("id,p,v", expected.toArray(String[]::new));
        for (int id = 0; id < values.size(); id++) {
            assertThat(UserTable.text(table.read().where(col("p").equalTo(values.get(id))), "id,p,v"))
                    .containsExactly(expected.get(id));
        }
    }

    private static Batch batch(List<String> values, String v) {
        return Batch.of(
                StructType.fromDDL("id int, p string, v string"),
                IntStream.range(0, values.size()).mapToObj(id -> new Object[] {id, values.get(id), v}));
    }
}
