package org.apache.hudi.dataframe.parity;

import static org.apache.hudi.dataframe.parity.harness.Batch.rows;
import static org.apache.hudi.dataframe.parity.harness.Options.BLOOM;
import static org.apache.hudi.dataframe.parity.harness.Options.COW;
import static org.apache.hudi.dataframe.parity.harness.Options.GLOBAL_BLOOM;
import static org.apache.hudi.dataframe.parity.harness.Options.HIVE_STYLE;
import static org.apache.hudi.dataframe.parity.harness.Options.INSERT;
import static org.apache.hudi.dataframe.parity.harness.Options.METADATA;
import static org.apache.hudi.dataframe.parity.harness.Options.MOR;
import static org.apache.hudi.dataframe.parity.harness.Options.SPARK_RECORDS;
import static org.apache.hudi.dataframe.parity.harness.Options.TIME_BASED;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_8;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_9;
import static org.apache.hudi.dataframe.parity.harness.Options.WRITE;
import static org.apache.hudi.dataframe.parity.harness.Options.key;
import static org.apache.hudi.dataframe.parity.harness.Options.keyGenerator;
import static org.apache.hudi.dataframe.parity.harness.Options.partition;
import static org.apache.hudi.dataframe.parity.harness.Parity.bareTable;
import static org.apache.hudi.dataframe.parity.harness.Parity.table;

import org.apache.hudi.dataframe.parity.harness.Batch;
import org.apache.hudi.dataframe.parity.harness.Variants;
import org.apache.hudi.dataframe.parity.harness.Wide;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.exception.HoodieKeyException;
import org.apache.hudi.exception.HoodieUpsertException;
import org.junit.jupiter.api.Test;

/** Record keys and partition paths, as whole writes leave them. */
class KeysTest {
    private static final String TYPE = TIME_BASED + "timestamp.type=";
    private static final String UNIT = TYPE + "SCALAR;" + TIME_BASED + "timestamp.scalar.time.unit=";
    private static final String FORMATS = TYPE + "DATE_STRING;" + TIME_BASED + "input.dateformat=";

    /** The column's type, its value, the options, and the path. */
    @Variants(
            always = 2,
            value = {
                "string|'20200401'|" + FORMATS + "yyyy-MM-dd'T'HH:mm:ssZ,yyyyMMdd;" + TIME_BASED + "input.timezone=UTC;"
                        + TIME_BASED + "output.timezone=GMT-5:00|2020-03-31-19",
                "long|20000|" + UNIT + "days|2024-10-04-00",
                "long|1578283932|" + TYPE + "UNIX_TIMESTAMP;" + TIME_BASED + "timezone=GMT+8:00|2020-01-06-12",
                "long|1578283932000000|" + TYPE + "EPOCHMICROSECONDS|2020-01-06-04",
                "double|1578283932000|" + TYPE + "EPOCHMILLISECONDS|2020-01-06-04",
                "decimal(20,2)|1578283932000|" + TYPE + "EPOCHMILLISECONDS|2020-01-06-04",
                "timestamp|'2020-01-06 04:12:12'|" + UNIT + "microseconds|2020-01-06-04",
                "string|'2020-01-06 12:12:12'|" + TYPE + "MIXED;" + TIME_BASED
                        + "input.dateformat=yyyy-MM-dd HH:mm:ss|2020-01-06-12"
            })
    void formatsTimestampPartitions(String variant) {
        String[] values = variant.split("\\|", -1);
        table(keyGenerator("TimestampBased"), TIME_BASED + "output.dateformat=yyyy-MM-dd-HH", values[2])
                .write(rows("id int, p " + values[0], "(1," + values[1] + ")"))
                .expect("_path", values[3]);
    }

    @Wide
    @Variants({"string|'1578283932000'|" + TYPE + "EPOCHMILLISECONDS", "date|'2020-01-06'|" + FORMATS + "yyyy-MM-dd"})
    void refusesATimestampThatDoesNotSuitItsType(String variant) {
        String[] values = variant.split("\\|", -1);
        table(keyGenerator("TimestampBased"), TIME_BASED + "output.dateformat=yyyy-MM-dd-HH", values[2])
                .refusing(Refusal.BAD_PARTITION_FIELD, HoodieUpsertException.class)
                .write(rows("id int, p " + values[0], "(1," + values[1] + ")"));
    }

    @Test
    void mixesFieldTypesInTheCustomKeyGenerator() {
        Batch batch = rows(
                "id int, day date, amount decimal(5,2), region int, at long, v string",
                "(1,'2024-01-02',1.5,7,1700000000000,'old'), (2,'2024-01-02',null,null,0,'old')");
        table(keyGenerator("Custom"), key("id,day,amount"), partition("region:SIMPLE,at:TIMESTAMP"), HIVE_STYLE)
                .with(TYPE + "EPOCHMILLISECONDS", TIME_BASED + "output.dateformat=yyyyMMdd")
                .alternating()
                .write(batch)
                .write(batch.set("v", "new"))
                .expect(
                        "_key,_path,v",
                        "id:1,day:2024-01-02,amount:1.50,region=7/at=20231114,new",
                        "id:2,day:2024-01-02,amount:__null__,region=__HIVE_DEFAULT_PARTITION__/at=19700101,new");
    }

    @Variants({"", SPARK_RECORDS, WRITE + "keygenerator.consistent.logical.timestamp.enabled=true"})
    void findsLegacyKeysOfEveryType(String variant) {
        Batch batch = rows(
                "at timestamp, local timestamp_ntz, d double, f float, b boolean, s short, p date, v string",
                "('2024-01-02 03:04:05.123456','2024-01-02 03:04:05',1e10,0.1,true,-3,'2024-01-02','old')");
        table(key("at,local,d,f,b,s"), variant)
                .alternating()
                .write(batch)
                .write(batch.set("v", "new"))
                .expect("_path,v", "2024-01-02,new");
    }

    @Variants({"null", "''"})
    void refusesANullOrEmptyKey(String value) {
        table().refusing(Refusal.BAD_KEY, HoodieKeyException.class, "cannot be null or empty")
                .write(rows("id string, p string", "('1','a'), (" + value + ",'a')"));
    }

    /** The last two sort before U+FF21 in UTF-16 and after it in UTF-8, and the bloom index prunes by key range. */
    @Variants({BLOOM, BLOOM + METADATA + "hoodie.bloom.index.use.metadata=true", GLOBAL_BLOOM + MOR, ""})
    void letsLegacyFindKeysBeyondTheBasicPlane(String index) {
        Batch batch = rows(
                "id string, p string, v string",
                "('z','a','old'), ('Ａ','a','old'), ('🌲','a','old'), ('𠀀','a','old')");
        table(index)
                .write(batch)
                .byLegacy()
                .write(batch.set("v", "new"))
                .expect("id,v", "z,new", "Ａ,new", "🌲,new", "𠀀,new");
    }

    @Variants({COW, MOR})
    void generatesKeysFromTheInputPosition(String type) {
        bareTable(partition("p"), INSERT, type)
                .write(rows("(1,'a',1,'one'), (1,'b',1,'one'), (1,'a',1,'one')").inPartitions(2))
                .write(rows("(1,'a',1,'two')"))
                .expect("_key,_path", "1_0_0,a", "1_1_0,b", "1_1_1,a", "2_0_0,a");
    }

    @Wide
    @Variants({VERSION_8, VERSION_9})
    void encodesAComplexKeyOfOneFieldAsTheTableVersionDoes(String version) {
        table(keyGenerator("Complex"), version, "hoodie.write.complex.keygen.validation.enable=false")
                .alternating()
                .write(rows("(1,'a',1,'old')"))
                .write(rows("(1,'a',1,'new')"))
                .expect("v", "new");
    }
}
