package org.apache.hudi.dataframe.planning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hudi.DefaultSparkRecordMerger;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.dataframe.TestSpark;
import org.apache.hudi.dataframe.TestTable;
import org.apache.hudi.dataframe.reasons.Fallback;
import org.apache.hudi.dataframe.reasons.ManualsCodesTest;
import org.apache.hudi.dataframe.shim.Versions;
import org.apache.hudi.exception.HoodieNotSupportedException;
import org.apache.hudi.keygen.SimpleKeyGenerator;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FallbacksTest {
    private static final String BUCKET = "hoodie.index.type=BUCKET ";

    /** Options that meet each code. The first is the one to be named. */
    private static final Map<Fallback, String> CASES = Map.ofEntries(
            Map.entry(Fallback.KEY_GENERATOR, "hoodie.datasource.write.keygenerator.class=" + OwnKeys.class.getName()),
            Map.entry(
                    Fallback.AVRO_ONLY_KEYS,
                    "hoodie.datasource.write.slash.separated.date.partitioning=true hoodie.write.record.merge.custom.implementation.classes="
                            + DefaultSparkRecordMerger.class.getName()),
            Map.entry(Fallback.OPERATION, "hoodie.datasource.write.operation=upsert_prepped"),
            Map.entry(Fallback.DATE_REBASE, "spark.sql.avro.datetimeRebaseModeInWrite=LEGACY"),
            Map.entry(Fallback.INDEX_CLASS, "hoodie.index.class=com.example.Index"),
            Map.entry(Fallback.INDEX_TYPE, "hoodie.index.type=INMEMORY"),
            Map.entry(
                    Fallback.CONSISTENT_HASHING,
                    "hoodie.index.bucket.engine=CONSISTENT_HASHING " + BUCKET
                            + "hoodie.datasource.write.table.type=MERGE_ON_READ"),
            Map.entry(Fallback.PARTITION_BUCKETS, "hoodie.bucket.index.partition.expressions=a,2 " + BUCKET),
            Map.entry(
                    Fallback.NON_BLOCKING_CONCURRENCY,
                    "hoodie.write.concurrency.mode=NON_BLOCKING_CONCURRENCY_CONTROL " + BUCKET
                            + "hoodie.table.type=MERGE_ON_READ hoodie.write.lock.provider=org.apache.hudi.client.transaction.lock.InProcessLockProvider"),
            Map.entry(Fallback.PAYLOAD_CLASS, "hoodie.datasource.write.payload.class=com.example.Payload"),
            Map.entry(
                    Fallback.MERGER_CLASS,
                    "hoodie.write.record.merge.custom.implementation.classes=" + OwnMerger.class.getName()),
            Map.entry(
                    Fallback.FOLDING_MOVE,
                    "hoodie.index.type=GLOBAL_SIMPLE hoodie.datasource.write.payload.class=org.apache.hudi.common.model.PartialUpdateAvroPayload"),
            Map.entry(Fallback.REPEATED_MOVE, "hoodie.combine.before.upsert=false hoodie.index.type=GLOBAL_SIMPLE"),
            Map.entry(Fallback.MERGE_HANDLE_CLASS, "hoodie.write.merge.handle.class=com.example.Handle"),
            Map.entry(Fallback.LAYOUT_PARTITIONER, "hoodie.storage.layout.partitioner.class=com.example.Partitioner"),
            Map.entry(Fallback.CLUSTERING_UPDATE_STRATEGY, "hoodie.clustering.updates.strategy=com.example.Strategy"),
            Map.entry(Fallback.PRE_WRITE_VALIDATORS, "hoodie.prewrite.validators=com.example.Validator"),
            Map.entry(Fallback.OPERATION_FIELD, "hoodie.allow.operation.metadata.field=true"),
            Map.entry(Fallback.WRITE_SCHEMA, "hoodie.write.schema={}"),
            Map.entry(Fallback.BASE_FORMAT, "hoodie.table.base.file.format=HFILE"),
            Map.entry(Fallback.BOOTSTRAPPED_TABLE, "hoodie.bootstrap.base.path=/elsewhere"));

    public static class OwnKeys extends SimpleKeyGenerator {
        public OwnKeys(TypedProperties props) {
            super(props);
        }
    }

    public static class OwnMerger extends DefaultSparkRecordMerger {}

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource(value = Fallback.class, mode = EnumSource.Mode.MATCH_NONE, names = "(OTHER|MERGE_INTO)_.*|SPECULATION")
    void eachIsNamedBeforeAnythingIsWritten(Fallback code) throws IOException {
        assumeTrue(
                Versions.RUNNING.hudiIsAtLeast(1, 2)
                        || !List.of(Fallback.AVRO_ONLY_KEYS, Fallback.PRE_WRITE_VALIDATORS)
                                .contains(code),
                "The option came with Hudi 1.2");
        String[] options = CASES.get(code).trim().split("[ =]", -1);
        SparkSession session = TestSpark.session().newSession();
        if (options[0].startsWith("spark.")) {
            session.conf().set(options[0], options[1]);
        }
        TestTable table = new TestTable(session, folder, options);

        assertThatThrownBy(() -> table.write("(1,'a',1,'v')"))
                .isInstanceOf(HoodieNotSupportedException.class)
                .hasMessageContaining(code.of(options[0] + "=" + options[1]).toString());
        assertThat(folder).isEmptyDirectory();
        assertThat(ManualsCodesTest.rows().get(code.name())).contains("`" + options[0]);
    }

    @Test
    void noWriteIsNativeUnderSpeculation() {
        SparkConf conf = TestSpark.session().sparkContext().conf().set("spark.speculation", "true");
        try {
            assertThatThrownBy(() -> new TestTable(folder).write("(1,'a',1,'v')"))
                    .hasMessageContaining("spark.speculation=true");
        } finally {
            conf.remove("spark.speculation");
        }
        assertThat(folder).isEmptyDirectory();
    }
}
