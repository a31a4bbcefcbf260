package org.apache.hudi.dataframe.flink;

import static org.apache.hudi.dataframe.flink.Flink.assertSameRows;
import static org.apache.hudi.dataframe.flink.Flink.only;
import static org.apache.hudi.dataframe.flink.Flink.read;
import static org.apache.hudi.dataframe.flink.Flink.source;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.MemorySize;
import org.apache.hudi.dataframe.flink.AsAFlinkUser.Tables;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(AsAFlinkUser.class)
class ReadTest {
    @Test
    void runsWithoutSparkOrTheWriter() {
        ClassLoader loader = HudiBatchSource.class.getClassLoader();
        assertThat(loader.getResource("org/apache/hudi/common/table/HoodieTableConfig.class")
                        .toString())
                .contains("hudi-common");
        assertThat(List.of(
                        "org/apache/spark/SparkConf",
                        "scala/Option",
                        "org/apache/hudi/DefaultSource",
                        "org/apache/hudi/dataframe/HoodieDataFrameExtension"))
                .allSatisfy(
                        name -> assertThat(loader.getResource(name + ".class")).isNull());
    }

    @Test
    @Tables({"cow", "mor"})
    void readsWhatSparkReads() throws Exception {
        assertThat(SparkRows.of("mor").size())
                .as("the logs delete rows")
                .isLessThan(SparkRows.of("mor.base").size());
        assertSameRows(read(source("cow").queryType(QueryType.READ_OPTIMIZED).build()), SparkRows.of("cow"));
        assertSameRows(
                read(source("cow").asOfInstant(Timeline.commits("cow").get(0)).build()), SparkRows.of("cow.first"));
        assertSameRows(read(source("mor").queryType(QueryType.READ_OPTIMIZED).build()), SparkRows.of("mor.base"));
        assertSameRows(read(source("mor").mergeMemory(MemorySize.ZERO).build()), SparkRows.of("mor"));
        assertSameRows(
                read(source("mor")
                        .columns("city")
                        .partitions((path, values) -> path.equals("Oslo"))
                        .build()),
                only(SparkRows.of("mor"), "city").stream()
                        .filter(row -> row.containsValue("String Oslo"))
                        .toList());
    }

    @Test
    @Tables("cow")
    void refusesBadSettingsByName() {
        assertThatThrownBy(() -> HudiBatchSource.builder().build()).hasMessageContaining("'path' is required");
        assertThatThrownBy(() -> source("absent").build())
                .hasMessageContainingAll("no Hudi table", SparkRows.path("absent"));
        assertThatThrownBy(() -> source("cow").columns("id", "nope").build()).hasMessageContaining("no column 'nope'");
        assertThatThrownBy(() -> source("cow").asOfInstant("yesterday").build())
                .hasMessageContainingAll("'as.of.instant'", "yesterday");
        assertThatThrownBy(() -> source("cow").asOfInstant("20010101000000").build())
                .hasMessageContaining("no commit up to 'as.of.instant' 2001");
    }

    @Tag("wide")
    @ParameterizedTest
    @ValueSource(
            strings = {
                "legacy",
                "logs_only",
                "payload",
                "services",
                "evolved",
                "merged",
                "renamed",
                "three_level_lists",
                "vectors",
                "folders",
                "dropped_columns",
                "formatted_time",
                "no_meta_fields"
            })
    void readsOtherKindsOfTable(String table) throws Exception {
        List<Map<String, String>> expected = SparkRows.of(table);
        HudiBatchSource whole = source(table).build();
        assertSameRows(read(whole), expected);
        assertSameRows(read(source(table).mergeMemory(MemorySize.ZERO).build()), expected);
        String last = whole.rowType().getFieldNames().get(whole.rowType().getFieldCount() - 1);
        assertSameRows(read(source(table).columns(last, "id").build()), only(expected, last, "id"));
    }

    @Tag("wide")
    @Test
    @Tables("stored_twice")
    void changesEachCopyOfAKeyAsSparkDoes() throws Exception {
        List<Map<String, String>> byPosition = SparkRows.of("stored_twice.by_position");
        List<Map<String, String>> files = only(
                read(source("stored_twice").queryType(QueryType.READ_OPTIMIZED).build()), "_hoodie_file_name");
        assertThat(files)
                .as("one base file has each of four keys twice")
                .hasSize(8)
                .containsOnly(files.get(0));
        assertThat(only(byPosition, "id", "v"))
                .hasSize(6)
                .filteredOn(row -> row.containsValue("Integer 3"))
                .hasSize(2);
        for (MemorySize memory : List.of(HudiBatchSource.DEFAULT_MERGE_MEMORY, MemorySize.ZERO)) {
            HudiBatchSource.Builder table = source("stored_twice").mergeMemory(memory);
            assertSameRows(read(table.build()), SparkRows.of("stored_twice"));
            assertSameRows(
                    read(table.asOfInstant(Timeline.commits("stored_twice").get(3))
                            .build()),
                    byPosition);
        }
    }

    @Tag("wide")
    @Test
    @Tables("added_again")
    void readsNoValuesOfADroppedColumn() throws Exception {
        List<Map<String, String>> expected = SparkRows.of("added_again");
        assertThat(only(expected, "fare")).containsOnly(Map.of("fare", "null"));
        assertSameRows(read(source("added_again").build()), expected);
        assertSameRows(read(source("added_again").columns("fare").build()), only(expected, "fare"));
    }

    /** Spark 3.5 can write a variant, but cannot read one. */
    @Tag("wide")
    @Test
    @Tables("variant")
    void readsAVariantAsItsTwoHalves() throws Exception {
        HudiBatchSource source = source("variant").columns("event").build();
        assertThat(source.rowType().getTypeAt(0).toString())
                .contains("ROW<`metadata` BYTES NOT NULL, `value` BYTES NOT NULL>");
        assertThat(read(source)).containsExactly(Map.of("event", "[0x010000, 0x0c07]"));
    }

    @Tag("wide")
    @Test
    @Tables("services")
    void readsBaseFilesBesideAPlannedCompaction() throws Exception {
        assertSameRows(
                read(source("services").queryType(QueryType.READ_OPTIMIZED).build()), SparkRows.of("services.base"));
    }

    @Tag("wide")
    @ParameterizedTest
    @ValueSource(strings = {"unfinished_6", "unfinished_9"})
    void leavesOutCommitsThatFinishAfterThePin(String table) throws Exception {
        HudiBatchSource pinned;
        try (Timeline.Unfinished second = Timeline.unfinish(table, 1)) {
            pinned = source(table).build();
        }
        assertThat(only(SparkRows.of(table + ".without_second"), "v")).doesNotContain(Map.of("v", "Integer 2"));
        assertSameRows(read(pinned), SparkRows.of(table + ".without_second"));
        assertSameRows(read(source(table).build()), SparkRows.of(table));
    }

    @Tag("wide")
    @Test
    @Tables({"cleaned", "orc", "empty"})
    void refusesWhatItCannotReadInFull() throws Exception {
        assertThat(read(source("empty").build())).isEmpty();
        assertSameRows(read(source("cleaned").build()), SparkRows.of("cleaned"));
        assertThatThrownBy(() -> read(source("cleaned")
                        .asOfInstant(Timeline.commits("cleaned").get(0))
                        .build()))
                .hasStackTraceContaining("The cleaner may have removed files");
        HudiBatchSource pinned = source("cleaned").build();
        try (Timeline.Unfinished last = Timeline.unfinish("cleaned", 2)) {
            assertThatThrownBy(() -> read(pinned)).hasStackTraceContaining("no longer on the active timeline");
        }
        assertThatThrownBy(() -> source("orc").build()).hasMessageContaining("ORC");
    }
}
