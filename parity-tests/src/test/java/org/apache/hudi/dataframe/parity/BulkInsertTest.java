package org.apache.hudi.dataframe.parity;

import static org.apache.hudi.dataframe.parity.harness.Batch.rows;
import static org.apache.hudi.dataframe.parity.harness.Options.BLOOM;
import static org.apache.hudi.dataframe.parity.harness.Options.BUCKET;
import static org.apache.hudi.dataframe.parity.harness.Options.BULK_INSERT;
import static org.apache.hudi.dataframe.parity.harness.Options.COMMIT_TIME;
import static org.apache.hudi.dataframe.parity.harness.Options.COW;
import static org.apache.hudi.dataframe.parity.harness.Options.GLOBAL_SIMPLE;
import static org.apache.hudi.dataframe.parity.harness.Options.HIVE_STYLE;
import static org.apache.hudi.dataframe.parity.harness.Options.METADATA;
import static org.apache.hudi.dataframe.parity.harness.Options.MOR;
import static org.apache.hudi.dataframe.parity.harness.Options.NO_KEY;
import static org.apache.hudi.dataframe.parity.harness.Options.NO_META_FIELDS;
import static org.apache.hudi.dataframe.parity.harness.Options.NO_PARTITION;
import static org.apache.hudi.dataframe.parity.harness.Options.ORDERED;
import static org.apache.hudi.dataframe.parity.harness.Options.PARTIAL_UPDATES;
import static org.apache.hudi.dataframe.parity.harness.Options.PARTITIONED_RECORD_INDEX;
import static org.apache.hudi.dataframe.parity.harness.Options.RECORD_INDEX;
import static org.apache.hudi.dataframe.parity.harness.Options.SPARK_RECORDS;
import static org.apache.hudi.dataframe.parity.harness.Options.TIME_BASED;
import static org.apache.hudi.dataframe.parity.harness.Options.UNORDERED;
import static org.apache.hudi.dataframe.parity.harness.Options.URL_ENCODED;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_6;
import static org.apache.hudi.dataframe.parity.harness.Options.WRITE;
import static org.apache.hudi.dataframe.parity.harness.Options.key;
import static org.apache.hudi.dataframe.parity.harness.Options.keyGenerator;
import static org.apache.hudi.dataframe.parity.harness.Options.partition;
import static org.apache.hudi.dataframe.parity.harness.Parity.bareTable;
import static org.apache.hudi.dataframe.parity.harness.Parity.table;
import static org.apache.hudi.dataframe.parity.results.UserTable.LEGACY;
import static org.assertj.core.api.Assertions.assertThat;

import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.dataframe.parity.harness.Batch;
import org.apache.hudi.dataframe.parity.harness.Variants;
import org.apache.hudi.dataframe.parity.harness.Wide;
import org.apache.hudi.dataframe.parity.results.Summary;
import org.apache.hudi.dataframe.parity.results.UserTable;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.exception.HoodieKeyException;
import org.apache.hudi.exception.HoodieNotSupportedException;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The rows, keys and paths of a {@code bulk_insert}, which are not always those of an {@code insert}. */
class BulkInsertTest {
    /** Without the second option, legacy would start the table with a commit where a delta commit belongs. */
    private static final String NEW_MOR = MOR + "hoodie.table.type=MERGE_ON_READ;";

    private static final String NO_ROW_WRITER = WRITE + "row.writer.enable=false;";
    private static final String LOGICAL_TIMESTAMPS = WRITE + "keygenerator.consistent.logical.timestamp.enabled=true;";
    private static final String COMBINE = "hoodie.combine.before.insert=true;";
    private static final String SORT = "hoodie.bulkinsert.sort.mode=";
    private static final String TIME_TYPE = TIME_BASED + "timestamp.type=";
    private static final String HOURS = TIME_BASED + "output.dateformat=yyyy-MM-dd-HH;";
    private static final String STORED = "(1,'a',5,'stored'), (2,'a',5,'stored'), (3,'b',5,'stored')";
    private static final String TYPES =
            "id int, at timestamp, local timestamp_ntz, day date, n decimal(12,8), d double, f float, b boolean, s long, text string";
    private static final String VALUES =
            "(1,'2024-01-02 03:04:05.123456','2024-01-02 03:04:05','2024-01-02',0.00000012,1e10,0.1,true,-3,'é x'),"
                    + " (2,'1969-12-31 23:59:59.9995','1969-12-31 23:59:59.5','1969-12-31',1200,-0.5,1e-5,false,0,''),"
                    + " (3,null,null,null,null,null,null,null,null,null)";

    @Tag("every-pair")
    @Variants({"", LOGICAL_TIMESTAMPS + HIVE_STYLE + URL_ENCODED, NEW_MOR + VERSION_6, SPARK_RECORDS + METADATA})
    void printsKeysOfEveryTypeAndStoresListsThatHoldNulls(String variant) {
        table(BULK_INSERT, key("id,at,local,day,n,d,f,b,s,text"), partition("day,b"), variant)
                .write(rows(TYPES, VALUES).add("list array<string>", new String[] {"x", null}))
                .check(Summary::byPages)
                .expect("id,list", "1,[x,null]", "2,[x,null]", "3,[x,null]");
    }

    @Variants({"", LOGICAL_TIMESTAMPS, SPARK_RECORDS, NEW_MOR + SORT + "GLOBAL_SORT"})
    void printsTheKeysOfAnInsertWithTheRowWriterOff(String variant) {
        table(BULK_INSERT, NO_ROW_WRITER, key("id,at,local,day,n,d,f,b,s,text"), partition("day,b"), variant)
                .write(rows(TYPES, VALUES))
                .expectCount(3);
    }

    @Wide
    @Variants({"at|day", "local|n", "day|d", "n|f", "d|s", "f|text", "b|b"})
    void printsASingleKeyAndPartitionField(String variant) {
        String[] fields = variant.split("\\|", -1);
        table(BULK_INSERT, key(fields[0]), partition(fields[1]))
                .write(rows(TYPES, VALUES).where(row -> row.getInt(0) < 3))
                .expectCount(2);
    }

    /** The partition column's type, its value, and the options. */
    @Variants({
        "long|1578283932|" + TIME_TYPE + "UNIX_TIMESTAMP;" + TIME_BASED + "timezone=GMT+8:00;" + HIVE_STYLE,
        "long|null|" + TIME_TYPE + "EPOCHMILLISECONDS",
        "date|'2020-01-06'|" + TIME_TYPE + "SCALAR;" + TIME_BASED + "timestamp.scalar.time.unit=days",
        "string|'20200401'|" + TIME_TYPE + "DATE_STRING;" + TIME_BASED + "input.dateformat=yyyyMMdd"
    })
    void formatsTimestampPartitions(String variant) {
        String[] values = variant.split("\\|", -1);
        table(BULK_INSERT, keyGenerator("TimestampBased"), HOURS, values[2])
                .write(rows("id int, p " + values[0], "(1," + values[1] + ")"))
                .expectCount(1);
    }

    /** Hudi's vectorized reader fails on such a table, whoever has written it, so the commit is asked. */
    @Wide
    @Variants(
            always = 2,
            value = {"", LEGACY})
    void formatsALogicalTimestampPartition(String writer) {
        UserTable table = new UserTable(
                        UserTable.LEAN,
                        BULK_INSERT,
                        keyGenerator("TimestampBased"),
                        HOURS,
                        TIME_TYPE + "EPOCHMILLISECONDS",
                        LOGICAL_TIMESTAMPS,
                        writer)
                .write(rows("id int, p timestamp", "(1,'2020-01-06 04:12:12')"));

        assertThat(table.lastCommit().getPartitionToWriteStats()).containsOnlyKeys("2020-01-06-04");
    }

    @Wide
    @Variants({
        WRITE + "recordkey.field=s.at,s.n;" + WRITE + "partitionpath.field=s.day",
        WRITE + "keygenerator.class=org.apache.hudi.keygen.CustomKeyGenerator;" + WRITE + "recordkey.field=id,s.at;"
                + WRITE + "partitionpath.field=p:SIMPLE,ts:TIMESTAMP;" + TIME_TYPE + "EPOCHMILLISECONDS;" + TIME_BASED
                + "output.dateformat=yyyyMMdd;" + HIVE_STYLE,
        WRITE + "keygenerator.class=org.apache.hudi.keygen.ComplexKeyGenerator",
        NO_PARTITION + WRITE + "recordkey.field=s.at,id",
        NO_META_FIELDS + SORT + "GLOBAL_SORT"
    })
    void followsEachKeyGenerator(String variant) {
        table(BULK_INSERT, variant)
                .write(rows(
                        "id int, p string, ts long, s struct<at:timestamp,n:decimal(5,2),day:date>",
                        "(1,'2024-01-02',1700000000000,('2024-01-02 03:04:05.6',1.5,'2024-01-02'))"))
                .expectCount(1);
    }

    @Variants({COW, NEW_MOR + SORT + "GLOBAL_SORT", NO_ROW_WRITER})
    void aSaveWithoutAKeyGeneratesKeysFromTheInputPosition(String variant) {
        bareTable(partition("p"), variant)
                .write(rows("(1,'a',1,'one'), (1,'b',1,'one'), (1,'a',1,'one')").inPartitions(2))
                .check(state -> assertThat(state.lastCommit().operation()).isEqualTo(WriteOperationType.BULK_INSERT))
                .expect("_key,_path", "1_0_0,a", "1_1_0,b", "1_1_1,a");
    }

    @Variants({
        COW,
        NEW_MOR,
        COW + PARTIAL_UPDATES,
        COW + "hoodie.table.cdc.enabled=true",
        COW + "hoodie.merge.allow.duplicate.on.inserts=false"
    })
    void storesEveryRowAsItComesAndFillsUpNoFile(String variant) {
        String columns = Batch.DEFAULT_COLUMNS + ", _hoodie_is_deleted boolean";
        table(ORDERED, BULK_INSERT, variant)
                .write(rows(columns, "(1,'a',5,'stored',false)"))
                .write(rows(columns, "(1,'a',4,'again',false), (1,'a',null,'unordered',null), (2,'a',5,'marked',true)"))
                .check(state -> assertThat(state.files().slices()).hasSize(2))
                .expect("id,v", "1,stored", "1,again", "1,unordered", "2,marked");
    }

    @Wide
    @Test
    void dropsDeleteMarkersWithTheRowWriterOff() {
        table(ORDERED, BULK_INSERT, NO_ROW_WRITER)
                .write(rows(
                        Batch.DEFAULT_COLUMNS + ", _hoodie_is_deleted boolean",
                        "(1,'a',5,'kept',false), (2,'a',5,'marked',true)"))
                .expect("id", "1");
    }

    @Variants({
        ORDERED,
        ORDERED + NEW_MOR + GLOBAL_SIMPLE,
        ORDERED + COMMIT_TIME,
        ORDERED + PARTIAL_UPDATES,
        UNORDERED,
        ORDERED + NO_ROW_WRITER,
        ORDERED + BUCKET,
        ORDERED + NO_META_FIELDS
    })
    void combinesWhenAsked(String variant) {
        table(BULK_INSERT, COMBINE, variant)
                .write(rows("(1,'a',6,'higher'), (1,'a',5,'later'), (2,'a',5,'first'), (2,'a',5,'tie'),"
                        + " (3,'a',5,'here'), (3,'b',6,'there'), (4,'a',5,'set'), (4,'a',6,null)"))
                .expectCount(variant.contains(GLOBAL_SIMPLE) ? 4 : 5);
    }

    @Variants({
        RECORD_INDEX + SORT + "GLOBAL_SORT",
        NEW_MOR + PARTITIONED_RECORD_INDEX,
        BLOOM + METADATA,
        BUCKET,
        NEW_MOR + BUCKET,
        NEW_MOR + VERSION_6 + RECORD_INDEX
    })
    void everyIndexFindsItsRows(String variant) {
        table(ORDERED, variant)
                .write(rows(STORED).inPartitions(2), BULK_INSERT)
                .byLegacy()
                .write(rows("(1,'a',6,'new'), (2,'a',6,'new'), (4,'b',1,'new')"))
                .expect("id,v", "1,new", "2,new", "3,stored", "4,new");
    }

    @Wide
    @Variants({"at", "n", "day", "id,at"})
    void hashesKeysToTheBucketsOfHudisBulkInsert(String fields) {
        table(
                        BULK_INSERT,
                        BUCKET,
                        "hoodie.bucket.index.num.buckets=97",
                        key("id,at,n,day"),
                        NO_PARTITION,
                        "hoodie.bucket.index.hash.field=" + fields)
                .write(rows(TYPES, VALUES).where(row -> row.getInt(0) < 3))
                .expectCount(2);
    }

    @Variants({"cow", "mor"})
    void statementsInsertAndOverwriteInBulk(String type) {
        bareTable(BULK_INSERT)
                .sql(
                        "CREATE TABLE $table (id int, l array<int>, p string) USING hudi PARTITIONED BY (p) LOCATION '$path'"
                                + " TBLPROPERTIES (primaryKey='id', type='" + type + "')",
                        "INSERT INTO $table VALUES (1,array(1,null),'a'), (2,null,'b'), (3,array(),'c d')")
                .sql("INSERT OVERWRITE $table PARTITION (p='a') VALUES (4,array(null,4))")
                .expect("id,l", "2,null", "3,[]", "4,[null,4]")
                .with("hoodie.datasource.overwrite.mode=dynamic")
                .sql("INSERT OVERWRITE $table VALUES (5,null,'c d'), (5,null,'c d')")
                .expect("id", "2", "4", "5", "5")
                .with("hoodie.datasource.overwrite.mode=static")
                .withoutLegacy()
                .sql("INSERT OVERWRITE $table VALUES (6,null,'e')")
                .expect("id,p", "6,e");
    }

    @Wide
    @Variants({COW, NEW_MOR + METADATA})
    void commitsNoRowsAndAddsColumns(String variant) {
        table(BULK_INSERT, variant)
                .write(rows(""))
                .write(rows(STORED))
                .write(rows("(4,'a',1,'new')").add("extra int", 7))
                .expect("id,extra", "1,null", "2,null", "3,null", "4,7");
    }

    @Wide
    @Test
    void needsNoOrderingColumn() {
        table(ORDERED, BULK_INSERT).write(rows("id int, p string", "(1,'a')")).expect("id", "1");
    }

    @Wide
    @Variants({"", NO_KEY})
    void givesRowsThatWereReadFromATableNewMetaColumns(String variant) {
        table(BULK_INSERT, variant)
                .write(rows("(1,'a',1,'one')"))
                .step(table -> table.writer(table.read().withColumn("p", functions.lit("b")))
                        .save())
                .expect("_step,_path,v", "1,a,one", "2,b,one");
    }

    @Variants({"", SORT + "GLOBAL_SORT", BUCKET})
    void refusesANullKey(String variant) {
        table(BULK_INSERT, variant)
                .refusing(Refusal.BAD_KEY, HoodieKeyException.class)
                .write(rows("(1,'a',1,'one'), (null,'a',1,'keyless')"));
    }

    @Wide
    @Variants({"timestamp|'2020-01-06 04:12:12'", "decimal(20,2)|1578283932000"})
    void refusesTheTimesThatHudisBulkInsertCannotFormat(String variant) {
        String[] values = variant.split("\\|", -1);
        table(BULK_INSERT, keyGenerator("TimestampBased"), HOURS, TIME_TYPE + "EPOCHMILLISECONDS")
                .refusing(Refusal.BAD_PARTITION_FIELD, HoodieNotSupportedException.class)
                .write(rows("id int, p " + values[0], "(1," + values[1] + ")"));
    }
}
