package org.apache.hudi.dataframe.parity.upstream;

import static org.apache.hudi.dataframe.parity.harness.Batch.rows;
import static org.apache.hudi.dataframe.parity.harness.Options.COW;
import static org.apache.hudi.dataframe.parity.harness.Options.DROP_PARTITION_COLUMNS;
import static org.apache.hudi.dataframe.parity.harness.Options.HIVE_STYLE;
import static org.apache.hudi.dataframe.parity.harness.Options.INSERT;
import static org.apache.hudi.dataframe.parity.harness.Options.METADATA;
import static org.apache.hudi.dataframe.parity.harness.Options.MOR;
import static org.apache.hudi.dataframe.parity.harness.Options.NO_PARTITION;
import static org.apache.hudi.dataframe.parity.harness.Options.ORDERED;
import static org.apache.hudi.dataframe.parity.harness.Options.PARQUET_LOGS;
import static org.apache.hudi.dataframe.parity.harness.Options.READ;
import static org.apache.hudi.dataframe.parity.harness.Options.READ_OPTIMIZED;
import static org.apache.hudi.dataframe.parity.harness.Options.SPARK_RECORDS;
import static org.apache.hudi.dataframe.parity.harness.Options.UNORDERED;
import static org.apache.hudi.dataframe.parity.harness.Options.URL_ENCODED;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_6;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_8;
import static org.apache.hudi.dataframe.parity.harness.Options.key;
import static org.apache.hudi.dataframe.parity.harness.Options.keyGenerator;
import static org.apache.hudi.dataframe.parity.harness.Parity.bareTable;
import static org.apache.hudi.dataframe.parity.harness.Parity.table;
import static org.apache.hudi.dataframe.parity.upstream.Trips.DATE_STRINGS;
import static org.apache.hudi.dataframe.parity.upstream.Trips.P1;
import static org.apache.hudi.dataframe.parity.upstream.Trips.P2;
import static org.apache.hudi.dataframe.parity.upstream.Trips.P3;
import static org.apache.hudi.dataframe.parity.upstream.Trips.epochMillisAs;
import static org.apache.hudi.dataframe.parity.upstream.Trips.slashed;
import static org.apache.hudi.dataframe.parity.upstream.Trips.tripTable;
import static org.apache.hudi.dataframe.parity.upstream.Trips.trips;
import static org.apache.hudi.dataframe.parity.upstream.Trips.updates;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.hudi.dataframe.parity.harness.Batch;
import org.apache.hudi.dataframe.parity.harness.Difference.Kind;
import org.apache.hudi.dataframe.parity.harness.Parity;
import org.apache.hudi.dataframe.parity.harness.Table;
import org.apache.hudi.dataframe.parity.harness.Upstream;
import org.apache.hudi.dataframe.parity.harness.Variants;
import org.apache.hudi.dataframe.parity.harness.Wide;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.exception.HoodieException;
import org.apache.hudi.exception.HoodieKeyException;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.junit.jupiter.api.Test;

/** Key generators, {@code partitionBy}, and reading partitions back. */
class PartitioningTest {
    private static final String BY_WRITER = NO_PARTITION;

    @Wide
    @Test
    @Upstream(cow = "testInferPartitionBy")
    void infersPartitionFieldsFromPartitionBy() {
        Batch twoLevels = updates(0, 10, "rider-123")
                .set("timestamp", 100L)
                .plus(updates(10, 30, "rider-456").set("timestamp", 200L));
        tripTable(INSERT, BY_WRITER, UNORDERED)
                .step(by(trips(0, 30), SaveMode.Overwrite, "partition"))
                .expectCounts("_path", P2 + "=10 " + P3 + "=10 " + P1 + "=10")
                .step(by(trips(0, 30), SaveMode.Append, "partition"))
                .step(by(twoLevels, SaveMode.Overwrite, "timestamp", "rider"))
                .expectCounts("_path", "100/rider-123=10 200/rider-456=20")
                .step(by(twoLevels, SaveMode.Append, "timestamp", "rider"))
                .with(keyGenerator("Nonpartitioned"))
                .step(by(twoLevels, SaveMode.Overwrite, "timestamp", "rider"))
                .expectCounts("_path", "=30");
    }

    /** The date format, the columns, and the rows in each path. */
    @Variants({
        "yyyyMMdd|driver,rider:SIMPLE,current_ts:TIMESTAMP|driver-0/first/20231114=5 driver-1/first/20231114=5",
        "yyyyMMdd|current_ts|1700000000000=10",
        "yyyyMMdd|current_ts:TIMESTAMP|20231114=10",
        "yyyy/MM/dd|current_ts:TIMESTAMP|2023/11/14=10"
    })
    @Upstream(
            cow = {
                "testSparkPartitionByWithCustomKeyGeneratorWithGlobbing",
                "testSparkPartitionByWithCustomKeyGenerator"
            })
    void partitionsByTypedFieldsWithTheCustomKeyGenerator(String variant) {
        String[] values = variant.split("\\|", -1);
        tripTable(BY_WRITER, keyGenerator("Custom"), epochMillisAs(values[0]))
                .step(by(trips(0, 10), SaveMode.Overwrite, values[1].split(",", -1)))
                .expectCounts("_path", values[2]);
    }

    @Test
    void refusesAnUnknownPartitionFieldType() {
        tripTable(BY_WRITER, keyGenerator("Custom"), epochMillisAs("yyyyMMdd"))
                .refusing(
                        HoodieException.class, "Unable to instantiate class org.apache.hudi.keygen.CustomKeyGenerator")
                .step(by(trips(0, 10), SaveMode.Overwrite, "current_ts:DUMMY"));
    }

    @Test
    @Upstream(cow = "testSparkPartitionByWithSimpleKeyGenerator")
    void partitionsByOneFieldWithTheSimpleKeyGenerator() {
        tripTable(BY_WRITER, keyGenerator("Simple"))
                .step(by(trips(0, 10), SaveMode.Overwrite, "driver"))
                .expectCounts("_path", "driver-0=5 driver-1=5")
                .refusing(
                        IllegalArgumentException.class,
                        "Single partition-path field is expected; provided (driver,rider)")
                .step(by(trips(0, 10), SaveMode.Overwrite, "driver", "rider"));
    }

    @Variants({"", SPARK_RECORDS})
    @Upstream(cow = "testSparkPartitionByWithComplexKeyGenerator")
    void partitionsBySeveralFieldsWithTheComplexKeyGenerator(String records) {
        tripTable(BY_WRITER, keyGenerator("Complex"), records, "hoodie.write.complex.keygen.validation.enable=false")
                .step(by(trips(0, 10), SaveMode.Overwrite, "driver"))
                .expectCounts("_path", "driver-0=5 driver-1=5")
                .step(by(trips(0, 10), SaveMode.Overwrite, "driver", "rider"))
                .expectCounts("_path", "driver-0/first=5 driver-1/first=5");
    }

    @Variants({"", SPARK_RECORDS})
    @Upstream(cow = "testSparkPartitionByWithTimestampBasedKeyGenerator")
    void partitionsByTheDateOfATimestamp(String records) {
        tripTable(BY_WRITER, keyGenerator("TimestampBased"), epochMillisAs("yyyyMMdd"), records)
                .step(by(trips(0, 10), SaveMode.Overwrite, "current_ts"))
                .expectCounts("_path", "20231114=10");
    }

    @Wide
    @Variants({VERSION_8, VERSION_6})
    @Upstream(cow = "testPartitionPruningForTimestampBasedKeyGenerator")
    void leavesTimestampPartitionsThatQueriesPrune(String version) {
        Parity table = tripTable(BY_WRITER, keyGenerator("TimestampBased"), epochMillisAs("yyyy/MM/dd"), version)
                .step(by(trips(0, 10), SaveMode.Overwrite, "current_ts"));

        assertThat(table.read()
                        .where("current_ts > '1970/01/16'")
                        .queryExecution()
                        .executedPlan()
                        .toString())
                .containsPattern("PartitionFilters: \\[[^\\]]*current_ts");
    }

    @Variants({"", SPARK_RECORDS})
    @Upstream(cow = "testSparkPartitionByWithGlobalDeleteKeyGenerator")
    void ignoresPartitionByWithTheGlobalDeleteKeyGenerator(String records) {
        tripTable(BY_WRITER, keyGenerator("GlobalDelete"), records)
                .step(by(trips(0, 10), SaveMode.Overwrite, "driver"))
                .expectCounts("_path", "=10");
    }

    @Variants({"abc", ""})
    @Upstream(cow = "testSparkPartitionByWithNonpartitionedKeyGenerator")
    void ignoresPartitionByWithTheNonpartitionedKeyGenerator(String column) {
        tripTable(BY_WRITER, keyGenerator("Nonpartitioned"))
                .step(by(trips(0, 10), SaveMode.Overwrite, column))
                .expectCounts("_path", "=10");
    }

    @Wide
    @Variants({COW, MOR, COW + SPARK_RECORDS})
    @Upstream(
            cow = "testPrunePartitionForTimestampBasedKeyGenerator",
            mor = "testPrunePartitionForTimestampBasedKeyGenerator")
    void findsReformattedDatePartitionsByTheirValue(String variant) {
        Parity table = tripTable(DATE_STRINGS, variant)
                .write(trips(0, 50).set("partition", "2022-01-01"))
                .write(trips(50, 110).set("partition", "2022-01-02"))
                .write(updates(50, 70, "second").set("partition", "2022-01-02"))
                .expectCounts("_step", "1=50 2=40 3=20");
        for (String query : List.of("", READ_OPTIMIZED)) {
            table.expectMatches(50, "partition = '2022-01-01'", query)
                    .expectMatches(60, "partition = '2022-01-02'", query);
        }
        table.expectMatches(0, "partition = '2022-01-01'", table.changes(3, 3))
                .expectMatches(20, "partition = '2022-01-02'", table.changes(3, 3));
    }

    @Variants({"", SPARK_RECORDS})
    @Upstream(cow = "testPartitionColumnsProperHandling")
    void keepsTheValueOfAReformattedPartitionColumn(String records) {
        table(DATE_STRINGS, ORDERED, records)
                .write(rows("id int, p string, ts string", "(1,'2018-09-23','1'), (2,'2018-09-24','2')"))
                .expect("p,_path", "2018-09-23,2018/09/23", "2018-09-24,2018/09/24")
                .expectMatches(1, "concat(id, p) = '12018/09/23'", READ + "extract.partition.values.from.path=true");
    }

    @Variants({COW + URL_ENCODED, MOR + METADATA, COW, MOR + URL_ENCODED + SPARK_RECORDS + PARQUET_LOGS})
    @Upstream(cow = "testQueryCOWWithBasePathAndFileIndex", mor = "testQueryMORWithBasePathAndFileIndex")
    void readsAPartitionByFilterAndByFolder(String variant) {
        String folder = variant.contains(URL_ENCODED) ? "2016%2F03%2F15" : "2016/03/15";
        Parity table =
                tripTable(INSERT, variant).write(slashed(trips(0, 20))).expectMatches(7, "partition = '2016/03/15'");

        Table stored = table.candidate();
        assertThat(stored.spark()
                        .read()
                        .format("hudi")
                        .load(stored.path() + "/" + folder)
                        .count())
                .isEqualTo(7);
        table.write(slashed(trips(20, 41))).expectCounts(Kind.INCREMENTAL, "_step", "2=21");
    }

    @Wide
    @Variants({"", URL_ENCODED + HIVE_STYLE, HIVE_STYLE, URL_ENCODED})
    @Upstream(mor = "testMORPartitionPrune")
    void leavesPartitionsThatEveryKindOfFilterPrunes(String layout) {
        tripTable(MOR, INSERT, layout)
                .write(trips(0, 100).compute("partition", row -> "2021/03/0" + (1 + number(row) % 5)))
                .expectMatches(20, "partition = '2021/03/01'")
                .expectMatches(20, "partition > '2021/03/01' and partition < '2021/03/03'")
                .expectMatches(80, "partition != '2021/03/01'")
                .expectMatches(20, "partition like '2021/03/03%'")
                .expectMatches(100, "partition like '%2021/03/%'")
                .expectMatches(40, "partition = '2021/03/01' or partition = '2021/03/05'")
                .expectMatches(20, "substr(partition, 9, 10) = '03'");
    }

    @Variants({DROP_PARTITION_COLUMNS, DROP_PARTITION_COLUMNS + SPARK_RECORDS, ""})
    @Upstream(cow = "testCopyOnWriteWithDroppedPartitionColumns")
    void readsDroppedPartitionColumnsFromThePath(String variant) {
        tripTable(INSERT, variant)
                .write(trips(0, 100))
                .expectCounts("partition", P2 + "=33 " + P3 + "=33 " + P1 + "=34");
    }

    /** The key fields and the error. */
    @Variants(
            always = 2,
            value = {
                "absent|recordKey value: \"null\" for field: \"absent\" cannot be null or empty.",
                "_row_key,tip_history.absent|Record key field 'tip_history.absent' does not exist in the input record",
                "_row_key,absent|Record key field 'absent' does not exist in the input record",
                "tip_history.absent|recordKey value: \"null\" for field: \"tip_history.absent\" cannot be null or empty."
            })
    @Upstream(cow = "testMissingRecordkeyField")
    void refusesAKeyFieldThatTheInputLacks(String variant) {
        String[] values = variant.split("\\|", -1);
        bareTable(key(values[0]))
                .refusing(Refusal.BAD_KEY, HoodieKeyException.class, values[1])
                .overwrite(trips(0, 5));
    }

    private static int number(Row trip) {
        return Integer.parseInt(trip.getString(0).substring("trip-".length()));
    }

    private static Parity.Step by(Batch batch, SaveMode mode, String... columns) {
        return table -> table.writer(batch).partitionBy(columns).mode(mode).save();
    }
}
