package org.apache.hudi.dataframe.parity.upstream;

import static org.apache.hudi.dataframe.parity.harness.Batch.rows;
import static org.apache.hudi.dataframe.parity.harness.Options.BULK_INSERT;
import static org.apache.hudi.dataframe.parity.harness.Options.COW;
import static org.apache.hudi.dataframe.parity.harness.Options.HIVE_STYLE;
import static org.apache.hudi.dataframe.parity.harness.Options.INSERT;
import static org.apache.hudi.dataframe.parity.harness.Options.MOR;
import static org.apache.hudi.dataframe.parity.harness.Options.NULL_FOR_MISSING_COLUMNS;
import static org.apache.hudi.dataframe.parity.harness.Options.ORDERED;
import static org.apache.hudi.dataframe.parity.harness.Options.SPARK_RECORDS;
import static org.apache.hudi.dataframe.parity.harness.Options.UNORDERED;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_6;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_8;
import static org.apache.hudi.dataframe.parity.harness.Options.WRITE;
import static org.apache.hudi.dataframe.parity.harness.Options.keyGenerator;
import static org.apache.hudi.dataframe.parity.harness.Parity.table;
import static org.apache.hudi.dataframe.parity.upstream.Trips.tripTable;
import static org.apache.hudi.dataframe.parity.upstream.Trips.trips;
import static org.apache.hudi.dataframe.parity.upstream.Trips.updates;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import org.apache.hudi.dataframe.parity.harness.Batch;
import org.apache.hudi.dataframe.parity.harness.Parity;
import org.apache.hudi.dataframe.parity.harness.Release;
import org.apache.hudi.dataframe.parity.harness.Upstream;
import org.apache.hudi.dataframe.parity.harness.Variants;
import org.apache.hudi.dataframe.parity.harness.Wide;
import org.apache.hudi.exception.SchemaBackwardsCompatibilityException;
import org.apache.hudi.exception.SchemaCompatibilityException;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;

/** Column types, nullability and changes of schema. */
class ColumnTypesTest {
    @Variants({"", SPARK_RECORDS})
    @Upstream(cow = "testComplexDataTypeWriteAndReadConsistency")
    void keepsTimestampsDatesAndDecimals(String records) {
        Batch batch = rows(
                "id string, p int, ts int, at timestamp, day date, amount decimal(15,10)",
                "('a',1,1,timestamp'1970-01-01 13:31:24',date'1991-11-07',1.0000000001), ('b',2,1,null,null,-2)");
        table(ORDERED, records)
                .overwrite(batch)
                .expect("at,day,amount", "1970-01-01 13:31:24.0,1991-11-07,1.0000000001", "null,null,-2.0000000000")
                .check(state -> assertThat(state.snapshot().schema().fields())
                        .contains(batch.select("at", "day", "amount").schema().fields()));
    }

    @Test
    @Upstream(cow = "testSchemaNotEqualData")
    void keepsTheDeclaredTypeOfAColumnOfNulls() {
        Batch batch = rows(
                "id string, name string, ts int, age string, p int", "('1','lisi',1,null,1), ('1','lisi',1,null,1)");
        table(ORDERED, "hoodie.avro.schema.validate=true")
                .overwrite(batch)
                .check(state -> assertThat(state.snapshot().schema().fields())
                        .endsWith(batch.schema().fields()));
    }

    @Variants({"", SPARK_RECORDS})
    @Upstream(cow = "testWriteSmallPrecisionDecimalTable")
    void updatesShortDecimalsThatABulkInsertWrote(String records) {
        tripTable(records)
                .byLegacy()
                .overwrite(trips(0, 5).add("amount decimal(8,4)", new BigDecimal("2090.0000")), BULK_INSERT)
                .write(trips(0, 5).add("amount decimal(8,4)", new BigDecimal("3090.0000")))
                .expectCounts("amount", "3090.0000=5");
    }

    @Variants({"", SPARK_RECORDS})
    @Upstream(cow = {"testMapArrayTypeSchemaEvolution", "testMapArrayTypeSchemaEvolutionDuringMerge"})
    void letsTheContentsOfMapsAndArraysBecomeNullable(String records) {
        table(records)
                .overwrite(
                        rows(containers(false), "(1,1,null,map('k','v'),array(1)), (3,1,null,map('k','v'),array(3))"))
                .write(rows(containers(true), "(1,1,null,map('k','w'),array(2)), (2,1,null,map(),array())"))
                .expect("id,lists,names,numbers", "1,null,{k:w},[2]", "2,null,{},[]", "3,null,{k:v},[3]");
    }

    @Variants({SPARK_RECORDS, ""})
    @Upstream(cow = "testSchemaEvolutionWithNewColumn")
    void addsANonNullableColumnOnlyWhenMissingValuesMayBeNull(String records) {
        String columns = "id string not null, p string not null, ts string not null";
        Batch wider = rows(columns + ", extra string not null", "('2','a','1','new')");
        Parity tables = table(INSERT, keyGenerator("Complex"), WRITE + "precombine.field=ts", HIVE_STYLE, records)
                .write(rows(columns, "('1','a','1')"));
        if (Release.HUDI_1_2_1) {
            // It makes every new column nullable.
            tables.write(wider);
        } else {
            tables.refusing(SchemaBackwardsCompatibilityException.class, "READER_FIELD_MISSING_DEFAULT_VALUE")
                    .write(wider)
                    .write(wider, NULL_FOR_MISSING_COLUMNS);
        }
        tables.expect("id,extra", "1,null", "2,new");
    }

    @Wide
    @Variants({COW + VERSION_8, MOR + VERSION_6})
    @Upstream(writer = "testSchemaEvolutionForTableType")
    void addsReconcilesAndDropsAColumn(String variant) {
        String mayDrop = WRITE + "schema.allow.auto.evolution.column.drop=";
        tripTable(variant, UNORDERED)
                .overwrite(trips(0, 10))
                .write(updates(0, 5, "second"))
                .expectCount(10)
                .write(trips(10, 15).add("new_field string", "new"))
                .expectCount(15)
                .write(trips(15, 25), WRITE + "reconcile.schema=true")
                .expectCounts("new_field", "new=5 null=20")
                .refusing(SchemaCompatibilityException.class)
                .write(trips(25, 35), mayDrop + false)
                .write(trips(25, 35), mayDrop + true)
                .expectCount(35)
                .check(state ->
                        assertThat(state.snapshot().schema().fieldNames()).doesNotContain("new_field"));
    }

    private static StructType containers(boolean nullableContents) {
        return StructType.fromDDL("id int, p long")
                .add(
                        "lists",
                        DataTypes.createMapType(
                                DataTypes.StringType,
                                DataTypes.createArrayType(DataTypes.StringType, nullableContents)))
                .add("names", DataTypes.createMapType(DataTypes.StringType, DataTypes.StringType, nullableContents))
                .add("numbers", DataTypes.createArrayType(DataTypes.LongType, nullableContents));
    }
}
