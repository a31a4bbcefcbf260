package org.apache.hudi.dataframe.planning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hudi.DefaultSparkRecordMerger;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.dataframe.TestSpark;
import org.apache.hudi.dataframe.TestTable;
import org.apache.hudi.exception.HoodieNotSupportedException;
import org.apache.hudi.keygen.SimpleKeyGenerator;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class GateTest {
    private static final String BUCKET = "hoodie.index.type=BUCKET ";

    /** Options that meet each limit. The first is the one to be named. */
    private static final Map<Limit, String> CASES = Map.ofEntries(
            Map.entry(Limit.KEY_GENERATOR, "hoodie.datasource.write.keygenerator.class=" + OwnKeys.class.getName()),
            Map.entry(
                    Limit.AVRO_ONLY_KEYS,
                    "hoodie.datasource.write.slash.separated.date.partitioning=true hoodie.write.record.merge.custom.implementation.classes="
                            + DefaultSparkRecordMerger.class.getName()),
            Map.entry(Limit.DATE_REBASE, "spark.sql.avro.datetimeRebaseModeInWrite=LEGACY"),
            Map.entry(Limit.INDEX_CLASS, "hoodie.index.class=com.example.Index"),
            Map.entry(Limit.INDEX_TYPE, "hoodie.index.type=INMEMORY"),
            Map.entry(
                    Limit.CONSISTENT_HASHING,
                    "hoodie.index.bucket.engine=CONSISTENT_HASHING " + BUCKET
                            + "hoodie.datasource.write.table.type=MERGE_ON_READ"),
            Map.entry(Limit.PARTITION_BUCKETS, "hoodie.bucket.index.partition.expressions=a,2 " + BUCKET),
            Map.entry(
                    Limit.NON_BLOCKING_CONCURRENCY,
                    "hoodie.write.concurrency.mode=NON_BLOCKING_CONCURRENCY_CONTROL " + BUCKET
                            + "hoodie.table.type=MERGE_ON_READ hoodie.write.lock.provider=org.apache.hudi.client.transaction.lock.InProcessLockProvider"),
            Map.entry(Limit.PAYLOAD_CLASS, "hoodie.datasource.write.payload.class=com.example.Payload"),
            Map.entry(
                    Limit.MERGER_CLASS,
                    "hoodie.write.record.merge.custom.implementation.classes=" + OwnMerger.class.getName()),
            Map.entry(
                    Limit.FOLDING_MOVE,
                    "hoodie.index.type=GLOBAL_SIMPLE hoodie.datasource.write.payload.class=org.apache.hudi.common.model.PartialUpdateAvroPayload"),
            Map.entry(Limit.REPEATED_MOVE, "hoodie.combine.before.upsert=false hoodie.index.type=GLOBAL_SIMPLE"),
            Map.entry(Limit.MERGE_HANDLE_CLASS, "hoodie.write.merge.handle.class=com.example.Handle"),
            Map.entry(Limit.LAYOUT_PARTITIONER, "hoodie.storage.layout.partitioner.class=com.example.Partitioner"),
            Map.entry(Limit.CLUSTERING_UPDATE_STRATEGY, "hoodie.clustering.updates.strategy=com.example.Strategy"),
            Map.entry(Limit.PRE_WRITE_VALIDATORS, "hoodie.prewrite.validators=com.example.Validator"),
            Map.entry(Limit.OPERATION_FIELD, "hoodie.allow.operation.metadata.field=true"),
            Map.entry(Limit.WRITE_SCHEMA, "hoodie.write.schema={}"),
            Map.entry(Limit.BASE_FORMAT, "hoodie.table.base.file.format=HFILE"),
            Map.entry(Limit.BOOTSTRAPPED_TABLE, "hoodie.bootstrap.base.path=/elsewhere"));

    public static class OwnKeys extends SimpleKeyGenerator {
        public OwnKeys(TypedProperties props) {
            super(props);
        }
    }

    public static class OwnMerger extends DefaultSparkRecordMerger {}

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource(Limit.class)
    void eachLimitIsNamedBeforeAnythingIsWrittenAndIsInTheManual(Limit limit) throws IOException {
        String[] options = CASES.get(limit).trim().split("[ =]", -1);
        SparkSession session = TestSpark.session().newSession();
        if (options[0].startsWith("spark.")) {
            session.conf().set(options[0], options[1]);
        }
        TestTable table = new TestTable(session, folder, options);

        assertThatThrownBy(() -> table.write("(1,'a',1,'v')"))
                .isInstanceOf(HoodieNotSupportedException.class)
                .hasMessageContaining(options[0] + "=" + options[1] + " (" + limit.why() + ")");
        assertThat(folder).isEmptyDirectory();
        assertThat(manualRows()).contains("| `" + options[0] + "` | " + limit.why() + " |");
    }

    @Test
    void theManualListsNoOtherLimit() throws IOException {
        assertThat(manualRows()).hasSameSizeAs(Limit.values());
    }

    private static List<String> manualRows() throws IOException {
        return Files.readAllLines(Path.of("../docs/support.md")).stream()
                .filter(line -> line.startsWith("| `"))
                .toList();
    }
}
