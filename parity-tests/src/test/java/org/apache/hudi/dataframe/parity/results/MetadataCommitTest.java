package org.apache.hudi.dataframe.parity.results;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.hudi.dataframe.parity.harness.Options;
import org.apache.hudi.dataframe.parity.harness.Variants;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A commit of few records to the metadata table, which the driver makes without Hudi's jobs. */
class MetadataCommitTest {
    /** With an index that the driver does not know, Hudi's jobs work out all the records. */
    private static final String BY_HUDIS_JOBS = "hoodie.metadata.index.bloom.filter.enable=true;";

    private static final int PARTITION_STATISTICS = 6;

    private static Dataset<Row> rows(UserTable table, int from, int to, String amount) {
        return table.spark()
                .range(from, to, 1, 1)
                .selectExpr(
                        "id",
                        "string(id % 2) p",
                        "int(" + amount + ") amount",
                        "decimal(id) * 1.5 price",
                        "date_add(date'2020-01-01', int(id)) day",
                        "if(id % 3 = 0, null, concat('text ', id)) text");
    }

    @Variants({Options.MOR, Options.COW})
    void partitionStatisticsAreThoseOfHudisJobs(String type) {
        UserTable ours = new UserTable(type, Options.NO_PADDING);
        UserTable hudis = new UserTable(type, Options.NO_PADDING, BY_HUDIS_JOBS);

        for (UserTable table : List.of(ours, hudis)) {
            table.writer(rows(table, 0, 10, "id")).save();
            // A second file group in each partition, and then a change to one of the four.
            table.writer(rows(table, 100, 110, "id")).save();
            table.writer(rows(table, 108, 109, "-5")).save();
        }

        assertThat(partitionStatistics(ours)).hasSizeGreaterThan(10).isEqualTo(partitionStatistics(hudis));
        ours.expectWhere("amount < 1", "id", "0", "108").expectWhere("amount > 105", "id", "106", "107", "109");
    }

    @Variants({"id = 4", "id = 2"})
    void aLogThatWasCommittedAfterACompactionWasPlannedCounts(String next) {
        UserTable table = new UserTable(Options.MOR, Options.NO_PADDING, "hoodie.compact.inline=false");
        table.writer(rows(table, 0, 10, "id")).save();
        table.writer(rows(table, 0, 1, "1")).save();
        table.register().sql("SET hoodie.compact.inline=false").sql("SET hoodie.compact.inline.max.delta.commits=1");
        try (Interloper planner =
                new Interloper(table, () -> table.sql("CALL run_compaction(op => 'schedule', table => '$table')"))) {
            table.writer(rows(table, 2, 3, planner.before("999"))).save();
        }
        assertThat(table.metaClient()
                        .getActiveTimeline()
                        .filterPendingCompactionTimeline()
                        .countInstants())
                .isOne();

        table.sql("UPDATE $table SET text = 'next' WHERE " + next);

        assertThat(partitionStatistics(table)).anyMatch(range -> range.contains("amount") && range.contains(":999}"));
        table.expectWhere("amount = 999", "id", "2").expectWhere(next, "text", "next");
    }

    @ParameterizedTest
    @ValueSource(strings = {"write", "clustering"})
    void aWriteThatBeganBeforeAnotherCommitAndEndsAfterItCounts(String other) {
        UserTable table = new UserTable(Options.NO_PADDING, Options.OPTIMISTIC, Options.WRITE + "operation=insert");
        table.writer(rows(table, 0, 10, "id")).save();
        table.writer(rows(table, 10, 20, "id")).save();
        table.register();
        Runnable commit = other.equals("write")
                ? () -> table.writer(rows(table, 20, 30, "id")).save()
                : () -> table.sql(
                        "CALL run_clustering(table => '$table', options => 'hoodie.clean.failed.writes.policy=LAZY')");

        try (Interloper interloper = new Interloper(table, commit)) {
            table.writer(rows(table, 50, 51, interloper.before("999"))).save();
        }

        assertThat(table.metaClient()
                        .getCommitsTimeline()
                        .filterCompletedInstants()
                        .countInstants())
                .isEqualTo(4);
        table.expectWhere("amount = 999", "id", "50");
    }

    @Test
    void aSmallUpsertRunsOnlyTheJobsOfItsOwnStages() {
        UserTable table = new UserTable();
        table.writer(rows(table, 0, 10, "id")).save();
        table.writer(rows(table, 5, 15, "id")).save();
        int before = table.spark().sparkContext().dagScheduler().numTotalJobs();

        table.writer(rows(table, 10, 20, "id")).save();

        // Read the input, read the stored keys, route, and write.
        assertThat(table.spark().sparkContext().dagScheduler().numTotalJobs() - before)
                .isEqualTo(4);
    }

    private static List<String> partitionStatistics(UserTable table) {
        return table.spark()
                .sql("select ColumnStatsMetadata.* from hudi_metadata('%s') where type = %d"
                        .formatted(table.path(), PARTITION_STATISTICS))
                .where("columnName != '_hoodie_commit_time'")
                .select("fileName", "columnName", "minValue", "maxValue", "nullCount", "valueCount", "isDeleted")
                .toJSON()
                .sort("value")
                .collectAsList();
    }
}
