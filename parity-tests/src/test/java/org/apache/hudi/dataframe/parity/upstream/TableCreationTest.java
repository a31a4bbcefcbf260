package org.apache.hudi.dataframe.parity.upstream;

import static org.apache.hudi.dataframe.parity.harness.Batch.rows;
import static org.apache.hudi.dataframe.parity.harness.Options.BUCKET;
import static org.apache.hudi.dataframe.parity.harness.Options.DELETE;
import static org.apache.hudi.dataframe.parity.harness.Options.INSERT;
import static org.apache.hudi.dataframe.parity.harness.Options.METADATA;
import static org.apache.hudi.dataframe.parity.harness.Options.MOR;
import static org.apache.hudi.dataframe.parity.harness.Options.NO_KEY;
import static org.apache.hudi.dataframe.parity.harness.Options.NO_PARTITION;
import static org.apache.hudi.dataframe.parity.harness.Options.ORDERED;
import static org.apache.hudi.dataframe.parity.harness.Options.SPARK_RECORDS;
import static org.apache.hudi.dataframe.parity.harness.Options.TIMELINE_SERVER;
import static org.apache.hudi.dataframe.parity.harness.Options.UNORDERED;
import static org.apache.hudi.dataframe.parity.harness.Options.URL_ENCODED;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_8;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_9;
import static org.apache.hudi.dataframe.parity.harness.Options.WRITE;
import static org.apache.hudi.dataframe.parity.harness.Options.key;
import static org.apache.hudi.dataframe.parity.harness.Options.keyGenerator;
import static org.apache.hudi.dataframe.parity.harness.Options.ordering;
import static org.apache.hudi.dataframe.parity.harness.Options.partition;
import static org.apache.hudi.dataframe.parity.harness.Parity.bareTable;
import static org.apache.hudi.dataframe.parity.harness.Parity.table;
import static org.apache.hudi.dataframe.parity.upstream.Trips.CONFLICT;
import static org.apache.hudi.dataframe.parity.upstream.Trips.P1;
import static org.apache.hudi.dataframe.parity.upstream.Trips.P2;
import static org.apache.hudi.dataframe.parity.upstream.Trips.P3;
import static org.apache.hudi.dataframe.parity.upstream.Trips.tripTable;
import static org.apache.hudi.dataframe.parity.upstream.Trips.trips;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.hudi.dataframe.parity.harness.Batch;
import org.apache.hudi.dataframe.parity.harness.Parity;
import org.apache.hudi.dataframe.parity.harness.SharedSpark;
import org.apache.hudi.dataframe.parity.harness.Upstream;
import org.apache.hudi.dataframe.parity.harness.Variants;
import org.apache.hudi.dataframe.parity.harness.Wide;
import org.apache.hudi.dataframe.reasons.Fallback;
import org.apache.hudi.exception.HoodieException;
import org.apache.hudi.metrics.Metrics;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.SaveMode;
import org.junit.jupiter.api.Test;

/** Creating a table, save modes, and options that agree or conflict with the stored table config. */
class TableCreationTest {
    private static final String UUID_ROW = "uuid string, ts long";
    private static final String KEY_GENERATORS = "org.apache.hudi.keygen.";

    @Wide
    @Variants({"hudi", "org.apache.hudi"})
    @Upstream(cow = "testShortNameStorage")
    void answersToBothFormatNames(String format) {
        tripTable(INSERT, METADATA, TIMELINE_SERVER)
                .step(table -> table.writer(trips(0, 100)).format(format).save())
                .expectActions("step 1 commit INSERT");
    }

    @Variants({"6", "8", "9"})
    @Upstream(cow = "testTableVersionDuringTableCreation")
    void createsAKeylessTableOfTheVersionAskedFor(String version) {
        bareTable("hoodie.write.auto.upgrade=" + version.equals("8"), "hoodie.write.table.version=" + version)
                .step(table ->
                        table.writer(trips(0, 5)).partitionBy("partition").save())
                .expectProperty("hoodie.table.version", version);
    }

    @Variants({"7", "1", "2", "3", "4", "5"})
    void refusesOtherTableVersions(String version) {
        tripTable("hoodie.write.table.version=" + version)
                .refusing(IllegalArgumentException.class, "hoodie.write.table.version should be one of 6,8,9")
                .write(trips(0, 5));
    }

    @Variants({"8", "6"})
    @Upstream(writer = "testChangeWriteTableVersion")
    void createsAKeyedTableOfTheVersionAskedFor(String version) {
        bareTable(key("uuid"), partition("ts"), "hoodie.write.table.version=" + version)
                .overwrite(rows(UUID_ROW, "('a',1)"))
                .expectProperty("hoodie.table.version", version);
    }

    @Variants({UNORDERED, UNORDERED + SPARK_RECORDS, ""})
    @Upstream(cow = "testNoPrecombine", writer = "testInsertDatasetWithoutOrderingField")
    void insertsWithoutAnOrderingField(String variant) {
        Parity table = tripTable(INSERT, variant).overwrite(trips(0, 100)).expectCount(100);

        assertThat(RawFiles.read(table).count()).isEqualTo(100);
    }

    @Test
    @Upstream(cow = {"testReuseTableConfigs", "testSimpleKeyGenDroppingConfigs", "testSimpleKeyGenExtraneuousAddition"})
    void takesOmittedOptionsFromTheTableConfig() {
        tripTable(INSERT, UNORDERED)
                .write(trips(0, 100))
                .write(trips(0, 100), NO_KEY, NO_PARTITION, "hoodie.table.name")
                .expectCounts("_path", P2 + "=66 " + P3 + "=66 " + P1 + "=68");
    }

    @Test
    @Upstream(cow = "testAlteringRecordKeyConfig")
    void refusesToChangeAStoredSetting() {
        Parity table = tripTable(INSERT).write(trips(0, 10)).with(NO_KEY, NO_PARTITION, UNORDERED);
        for (String change :
                List.of(key("begin_lat"), partition("end_lon"), keyGenerator("Nonpartitioned"), ordering("fare"))) {
            table.refusing(HoodieException.class, CONFLICT).write(trips(0, 10), change);
        }
    }

    @Test
    @Upstream(
            writer = {
                "testThrowExceptionAlreadyExistsWithAppendSaveMode",
                "testValidateTableConfigWithOverwriteSaveMode",
                "testChangePartitionPath"
            })
    void onlyOverwriteMayChangeNameKeyOrPartitioning() {
        Batch row = rows(UUID_ROW, "('a',1)");
        bareTable(key("uuid"), partition("ts"), "hoodie.table.name=foo")
                .write(row)
                .refusing(HoodieException.class, CONFLICT, "hoodie.table.name:\tbar\tfoo")
                .write(row, "hoodie.table.name=bar")
                .refusing(HoodieException.class)
                .write(row, "hoodie.table.name=bar", DELETE)
                .refusing(HoodieException.class, CONFLICT, "RecordKey:\tts\tuuid")
                .write(row, key("ts"))
                .refusing(HoodieException.class, CONFLICT, "PartitionPath:\tuuid\tts")
                .write(row, partition("uuid"))
                .overwrite(row, key("ts"), partition("uuid"))
                .expect("_key,_path", "1,a");
    }

    @Test
    @Upstream(writer = "testInsertDatasetWithoutPartitionField")
    void refusesTheSimpleKeyGeneratorWithoutAPartitionField() {
        tripTable(INSERT, NO_PARTITION, keyGenerator("Simple"))
                .refusing(HoodieException.class)
                .write(trips(0, 1));
    }

    @Test
    @Upstream(writer = "testToWriteWithoutParametersIncludedInHoodieTableConfig")
    void appendsToATableThatSqlCreated() {
        table(ORDERED)
                .sql("create table $table (id int, ts long, v string, p string) using hudi partitioned by (p)"
                        + " tblproperties (primaryKey = 'id', orderingFields = 'ts') location '$path'")
                .write(rows("id int, ts long, v string, p string", "(1,1,'one','2021-10-16')"))
                .expectProperty(WRITE + "hive_style_partitioning", "true")
                .expectProperty(WRITE + "partitionpath.urlencode", "false")
                .expectProperty("hoodie.table.keygenerator.type", "SIMPLE")
                .expect("id,_path", "1,p=2021-10-16");
    }

    @Test
    @Upstream(writer = {"testDefaultKeyGenToNonpartitoned", "testNoKeyGenToSimpleKeyGen"})
    void holdsLaterWritesToTheInferredKeyGenerator() {
        Parity table = table(ORDERED)
                .write(rows("(1,'2021-10-16',1,'one')"), URL_ENCODED)
                .expectProperty(WRITE + "hive_style_partitioning", "false")
                .expectProperty(WRITE + "partitionpath.urlencode", "true")
                .expectProperty("hoodie.table.keygenerator.type", "SIMPLE");
        Batch second = rows("(2,'2021-10-16',1,'two')");
        for (String other : List.of("Complex", "Nonpartitioned")) {
            String offeredAndStored = KEY_GENERATORS + other + "KeyGenerator\t" + KEY_GENERATORS + "SimpleKeyGenerator";
            table.refusing(HoodieException.class, CONFLICT, "KeyGenerator:\t" + offeredAndStored)
                    .write(second, keyGenerator(other));
        }
        table.write(second, keyGenerator("Simple")).expectCounts("_path", "2021-10-16=2");
    }

    @Wide
    @Test
    @Upstream(writer = "testSimpleKeyGenToNoKeyGen")
    void keepsAKeyGeneratorThatIsNotRepeated() {
        table(ORDERED)
                .write(rows("(1,'a',1,'one')"), keyGenerator("Simple"))
                .write(rows("(2,'a',1,'two')"))
                .expectCount(2);
    }

    @Wide
    @Test
    @Upstream(writer = "testNonpartitonedWithReuseTableConfig")
    void infersThatATableHasNoPartitions() {
        table(ORDERED, NO_PARTITION)
                .write(rows("(1,'a',1,'one')"))
                .write(rows("(2,'b',1,'two')"))
                .expect("id,_path", "1,", "2,");
    }

    @Wide
    @Test
    @Upstream(cow = "testSaveAsTableInDifferentModes")
    void savesAsATableInEachMode() {
        tripTable()
                .step(saveAsTable(trips(0, 5), SaveMode.Append))
                .expectCount(5)
                .step(saveAsTable(trips(5, 11), SaveMode.Append))
                .expectCount(11)
                .step(saveAsTable(trips(11, 18), SaveMode.Ignore))
                .expectCount(11)
                .refusing(AnalysisException.class, "already exists")
                .step(saveAsTable(trips(18, 26), SaveMode.ErrorIfExists))
                .step(saveAsTable(trips(26, 35), SaveMode.Overwrite))
                .expectCount(9);
    }

    @Test
    @Upstream(cow = "testMetricsReporterViaDataSource")
    void shutsItsMetricsDown() {
        Parity table = tripTable(INSERT, "hoodie.metrics.on=true;hoodie.metrics.reporter.type=INMEMORY")
                .write(trips(0, 10))
                .expectCount(10);

        assertThat(Metrics.isInitialized(table.candidate().path())).isFalse();
    }

    @Variants({VERSION_8, VERSION_9})
    @Upstream(mor = "testMergerStrategySet", leftToHudi = "hoodie.write.record.merge.strategy.id")
    void storesACustomMergeStrategy(String version) {
        tripTable(MOR, INSERT, version, "hoodie.write.record.merge.mode=CUSTOM")
                .with("hoodie.write.record.merge.strategy.id=example_merger_strategy")
                .fallingBackOn(Fallback.MERGER_CLASS, "hoodie.write.record.merge.strategy.id=example_merger_strategy")
                .write(trips(0, 1))
                .expectProperty("hoodie.record.merge.strategy.id", "example_merger_strategy");
    }

    /** The stored version, the writer's version, whether it may upgrade, and the version afterwards. */
    @Variants({"6 9 true 9", "6 8 true 8", "6 6 false 6", "6 8 false 6", "8 8 true 8", "8 8 false 8"})
    @Upstream(mor = "testBaseHoodieWriteClientUpgradeDecisionLogic")
    void upgradesATableOnlyWhenAllowed(String variant) {
        String[] values = variant.split(" ", -1);
        tripTable(MOR, INSERT)
                .byLegacy()
                .write(trips(0, 8), "hoodie.write.table.version=" + values[0])
                .write(
                        trips(8, 11),
                        "hoodie.write.table.version=" + values[1],
                        "hoodie.write.auto.upgrade=" + values[2])
                .expectProperty("hoodie.table.version", values[3])
                .expectCount(11);
    }

    @Test
    @Upstream(writer = "testCOWConsistentHashing", leftToHudi = "hoodie.index.bucket.engine=CONSISTENT_HASHING")
    void refusesConsistentHashingOnCopyOnWrite() {
        table(ORDERED, BUCKET, "hoodie.index.bucket.engine=CONSISTENT_HASHING", WRITE + "dataframe.fallback=legacy")
                .refusing(HoodieException.class, "Consistent hashing bucket index does not work with COW table")
                .write(rows("(1,'a',1,'one')"));
    }

    @Test
    @Upstream(writer = "testThrowExceptionInvalidSerializer")
    void demandsTheKryoSerializer() {
        SparkConf conf = SharedSpark.session().sparkContext().conf();
        String kryo = conf.get("spark.serializer");
        conf.remove("spark.serializer");
        try {
            table().refusing(HoodieException.class, "spark.serializer").write(rows(""));
        } finally {
            conf.set("spark.serializer", kryo);
        }
    }

    private static Parity.Step saveAsTable(Batch batch, SaveMode mode) {
        return table -> table.writer(batch).partitionBy("partition").mode(mode).saveAsTable(table.name());
    }
}
