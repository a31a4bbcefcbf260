package org.apache.hudi.dataframe.parity.services;

import static org.apache.hudi.dataframe.parity.harness.Batch.rows;
import static org.apache.hudi.dataframe.parity.harness.Options.METADATA;
import static org.apache.hudi.dataframe.parity.harness.Options.NO_PARTITION;
import static org.apache.hudi.dataframe.parity.harness.Options.ORDERED;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_6;
import static org.apache.hudi.dataframe.parity.harness.Options.WRITE;
import static org.apache.hudi.dataframe.parity.harness.Options.compactEvery;
import static org.apache.hudi.dataframe.parity.harness.Parity.table;
import static org.apache.hudi.dataframe.parity.services.Services.ANY_LOG;
import static org.apache.hudi.dataframe.parity.services.Services.ON_CALL;
import static org.apache.hudi.dataframe.parity.services.Services.cluster;
import static org.apache.hudi.dataframe.parity.services.Services.compact;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hudi.client.clustering.run.strategy.SparkSingleFileSortExecutionStrategy;
import org.apache.hudi.common.engine.HoodieReaderContext;
import org.apache.hudi.common.engine.TaskContextSupplier;
import org.apache.hudi.common.model.CompactionOperation;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.parity.harness.Commit;
import org.apache.hudi.dataframe.parity.harness.Parity;
import org.apache.hudi.dataframe.parity.harness.SharedSpark;
import org.apache.hudi.dataframe.parity.harness.Table;
import org.apache.hudi.dataframe.parity.harness.Variants;
import org.apache.hudi.dataframe.parity.harness.Wide;
import org.apache.hudi.io.FileGroupReaderBasedMergeHandle;
import org.apache.hudi.table.HoodieTable;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.Test;

/** Who runs a service that a procedure asks for. */
class ProceduresTest {
    private static final String FLAG = WRITE + "dataframe.path.enable";
    private static final String STORED = "(1,'a',5,'one'), (2,'a',5,'two')";

    @Test
    void theFlagComesFromTheOptionsTheSessionOrTheTable() {
        Table table = Parity.bareTable(ON_CALL, FLAG, ANY_LOG).candidate();
        table.sql(
                "CREATE TABLE $table (id int, v int) USING hudi LOCATION '$path' TBLPROPERTIES (type='mor', primaryKey='id', '"
                        + FLAG + "'='true')");
        table.sql("INSERT INTO $table VALUES (1, 0)");

        assertThat(compactsNatively(table, "table => '$table'"))
                .as("on in the table")
                .isTrue();
        assertThat(compactsNatively(table, "table => '$table', options => '" + FLAG + "=false'"))
                .as("off in the options")
                .isFalse();
        assertThat(compactsNatively(table, "path => '$path', options => '" + FLAG + "=true'"))
                .as("on in the options")
                .isTrue();
        table.spark().conf().set(FLAG, "false");
        try {
            assertThat(compactsNatively(table, "table => '$table'"))
                    .as("off in the session")
                    .isFalse();
        } finally {
            table.spark().conf().unset(FLAG);
        }
        assertThat(table.read().select("id", "v").collectAsList()).containsExactly(RowFactory.create(1, 4));
    }

    /** The harness requires the summary exactly of the steps that have the flag on. */
    @Wide
    @Variants({"", VERSION_6})
    void eitherSideRunsWhatTheOtherHasPlanned(String version) {
        table(ON_CALL, ORDERED, METADATA, version)
                .write(rows(STORED))
                .write(rows("(1,'a',6,'first'), (3,'a',5,'three')"))
                .step(compact("schedule"))
                .byLegacy()
                .step(compact("execute"))
                .write(rows("(2,'a',6,'second')"))
                .byLegacy()
                .step(compact("schedule"))
                .step(compact("execute"))
                .step(cluster("op => 'schedule'"))
                .byLegacy()
                .step(cluster("op => 'execute'"))
                .write(rows("(4,'a',5,'four')"))
                .byLegacy()
                .step(cluster("op => 'schedule'", "order => 'v'"))
                .step(cluster("op => 'execute'"))
                .check(state -> assertThat(state.commits())
                        .filteredOn(commit -> commit.operation() != WriteOperationType.UPSERT)
                        .extracting(Commit::isNative)
                        .containsExactly(false, true, false, true))
                .expect("id,v", "1,first", "2,second", "3,three", "4,four");
    }

    @Variants({
        "run_compaction(op => 'run', table => '$table', timestamp => %s)",
        "run_compaction(op => 'execute', path => '$path', instants => '%s')",
        "run_clustering(table => '$table', instants => '%s', show_involved_partition => true)"
    })
    void runsTheInstantThatItNamesAndReportsItAsHudiDoes(String call) {
        Map<Boolean, String> reports = new ConcurrentHashMap<>();
        table(ON_CALL, ORDERED)
                .step(each -> {
                    each.write(rows(STORED));
                    each.write(rows("(1,'a',6,'new'), (3,'a',5,'three')"));
                    each.sql("CREATE TABLE $table USING hudi LOCATION '$path'");
                    (call.startsWith("run_compaction") ? compact("schedule") : cluster("op => 'schedule'")).run(each);
                    String plan = each.metaClient()
                            .getActiveTimeline()
                            .lastInstant()
                            .get()
                            .requestedTime();
                    reports.put(
                            each.isReference(),
                            each.sql("CALL " + call.formatted(plan)).toString().replace(plan, "plan"));
                })
                .expect("id,v", "1,new", "2,two", "3,three");

        assertThat(reports.get(false)).startsWith("[[plan,1,COMPLETED").isEqualTo(reports.get(true));
    }

    @Test
    void theSummarySaysThatAClassOfTheUsersWroteTheFiles() {
        expectReason(
                "SERVICE_CLASS",
                "hoodie.compact.merge.handle.class=" + OwnHandle.class.getName(),
                "hoodie.clustering.execution.strategy.class=" + SparkSingleFileSortExecutionStrategy.class.getName());
    }

    @Wide
    @Test
    void theSummarySaysThatParquetsBloomFiltersNeedHudisHandle() {
        SharedSpark.withHadoop("parquet.bloom.filter.enabled#v", "true", () -> expectReason("PARQUET_BLOOM_FILTER"));
    }

    /** Hudi cannot compact ORC files on Spark, and clusters them only as Avro records. */
    @Wide
    @Test
    void theSummarySaysThatOrcFilesNeedHudisHandle() {
        Table table = table(
                        "hoodie.table.base.file.format=ORC;hoodie.base.file.format=ORC",
                        WRITE + "row.writer.enable=false",
                        NO_PARTITION)
                .candidate();
        table.write(rows(STORED));
        table.sql("CALL run_clustering(path => '$path', order => 'v')");
        assertThat(table.lastCommit().operation()).isEqualTo(WriteOperationType.CLUSTER);
        assertThat(table.lastCommit().hudiHandleReason()).contains("ORC");
        String file = table.path() + "/"
                + table.lastCommit().metadata().getWriteStats().get(0).getPath();
        assertThat(table.spark().read().orc(file).select("v").collectAsList())
                .containsExactly(RowFactory.create("one"), RowFactory.create("two"));
    }

    private static void expectReason(String code, String... options) {
        Table table = table(ON_CALL, ORDERED).with(options).candidate();
        table.write(rows(STORED));
        table.write(rows("(1,'a',6,'new')"), compactEvery(1));
        assertThat(table.lastCommit().operation()).isEqualTo(WriteOperationType.COMPACT);
        assertThat(table.lastCommit().hudiHandleReason()).contains(code);
        assertThat(table.lastCommit().figure("filesMergedByHudi")).isEqualTo(1);

        table.sql("CALL run_clustering(path => '$path', order => 'v')");
        assertThat(table.lastCommit().operation()).isEqualTo(WriteOperationType.CLUSTER);
        assertThat(table.lastCommit().hudiHandleReason()).contains(code);
        assertThat(table.read().select("v").collectAsList())
                .containsExactly(RowFactory.create("new"), RowFactory.create("two"));
    }

    private static boolean compactsNatively(Table table, String arguments) {
        table.sql("UPDATE $table SET v = v + 1");
        table.sql("CALL run_compaction(op => 'run', " + arguments + ")");
        assertThat(table.lastCommit().operation()).isEqualTo(WriteOperationType.COMPACT);
        return table.lastCommit().isNative();
    }

    /** Public, for Hudi to load. */
    public static final class OwnHandle<T, I, K, O> extends FileGroupReaderBasedMergeHandle<T, I, K, O> {
        public OwnHandle(
                HoodieWriteConfig config,
                String instant,
                HoodieTable<T, I, K, O> table,
                CompactionOperation operation,
                TaskContextSupplier task,
                HoodieReaderContext<T> reader,
                String latestInstant,
                HoodieRecord.HoodieRecordType records) {
            super(config, instant, table, operation, task, reader, latestInstant, records);
        }
    }
}
