package org.apache.hudi.dataframe.parity;

import static org.apache.hudi.dataframe.parity.harness.Batch.rows;
import static org.apache.hudi.dataframe.parity.harness.Options.COW;
import static org.apache.hudi.dataframe.parity.harness.Options.HIVE_STYLE;
import static org.apache.hudi.dataframe.parity.harness.Options.MOR;
import static org.apache.hudi.dataframe.parity.harness.Options.NULL_FOR_MISSING_COLUMNS;
import static org.apache.hudi.dataframe.parity.harness.Options.ORDERED;
import static org.apache.hudi.dataframe.parity.harness.Options.PARQUET_LOGS;
import static org.apache.hudi.dataframe.parity.harness.Options.WRITE;
import static org.apache.hudi.dataframe.parity.harness.Parity.table;
import static org.assertj.core.api.Assertions.assertThat;

import org.apache.hudi.dataframe.parity.harness.Options;
import org.apache.hudi.dataframe.parity.harness.Parity;
import org.apache.hudi.dataframe.parity.harness.Variants;
import org.apache.hudi.dataframe.parity.harness.Wide;
import org.apache.hudi.dataframe.parity.results.UserTable;
import org.apache.hudi.exception.HoodieException;
import org.apache.hudi.exception.SchemaCompatibilityException;
import org.junit.jupiter.api.Test;

/** Batches whose schema is not the table's. Row 2 stays untouched, so it has to be carried into the new schema. */
class SchemaEvolutionTest {
    private static final String RECONCILE = WRITE + "reconcile.schema=true;";
    private static final String SCHEMA_ON_READ = "hoodie.schema.on.read.enable=true;";

    @Variants({COW, MOR})
    void widensColumns(String type) {
        Parity table = table(ORDERED, type)
                .write(rows(
                        "id int, p string, ts int, a int, b float, c int, d string",
                        "(1,'a',1,1,1.5,1,'x'), (2,'a',1,2,2.5,2,'y')"));
        // Where legacy appends to a log, the native writer converts the base file.
        (type.equals(MOR) ? table.comparingValuesOnly() : table)
                .write(rows(
                        "id int, p string, ts int, a long, b double, c string, d string",
                        "(1,'a',2,5000000000,0.1,'text','z')"))
                .expect("id,a,b,c", "1,5000000000,0.1,text", "2,2,2.5,2");
        assertThat(UserTable.text(table.read(Options.READ_OPTIMIZED), "id,c"))
                .containsExactlyInAnyOrder("1,text", "2,2");
    }

    @Variants({COW, MOR})
    void castsNarrowerInputToTheTablesTypes(String type) {
        table(ORDERED, type)
                .write(rows("id long, p string, ts long, a double, c string", "(1,'a',1,1,'x'), (2,'a',1,2,'y')"))
                .write(rows("id int, p string, ts int, a int, c int", "(1,'a',2,7,8)"))
                .expect("id,ts,a,c", "1,2,7.0,8", "2,1,2.0,y");
    }

    @Variants({COW, MOR})
    void evolvesNestedColumns(String type) {
        table(type)
                .write(rows(
                        "id int, p string, s struct<x:int,y:string>, a array<struct<x:int,y:int>>, m map<string,int>",
                        "(1,'a',(1,'one'),array((1,1)),map('k',1)), (2,'a',(2,'two'),array((2,3)),map('k',2))"))
                .write(rows(
                        "id int, p string, s struct<y:string,z:int,x:long>, a array<struct<x:int,y:int,z:string>>, m map<string,long>",
                        "(1,'a',('new',9,8),array((4,5,'six')),map('k',7))"))
                .expect("id,a,m", "1,[(4,5,six)],{k:7}", "2,[(2,3,null)],{k:2}")
                .expectMatches(2, "(s.x = 8 and s.y = 'new' and s.z = 9) or (s.x = 2 and s.y = 'two' and s.z is null)");
    }

    @Test
    void refusesMissingOrDifferentlyCasedColumnsAndIncompatibleTypes() {
        table().write(rows("(1,'a',1,'old'), (2,'a',1,'old')"))
                .refusing(SchemaCompatibilityException.class)
                .write(rows("id int, p string, ts long", "(1,'a',2)"))
                .refusing(SchemaCompatibilityException.class)
                .write(rows("id int, p string, ts long, V string", "(1,'a',2,'new')"))
                .refusing(SchemaCompatibilityException.class)
                .write(rows("id int, p string, ts boolean, v string", "(1,'a',true,'new')"));
    }

    @Wide
    @Variants({SCHEMA_ON_READ + RECONCILE, NULL_FOR_MISSING_COLUMNS})
    void refusesToAddAColumnThatDiffersOnlyInCase(String variant) {
        table(variant)
                .write(rows("(1,'a',1,'old'), (2,'a',1,'old')"))
                .refusing(HoodieException.class, "Cannot add column 'V'")
                .write(rows("id int, p string, ts long, V string", "(1,'a',2,'new')"));
    }

    @Variants({RECONCILE, RECONCILE + MOR})
    void reconcilesABatchThatLacksAColumn(String variant) {
        table(variant)
                .write(rows("(1,'a',1,'old'), (2,'a',1,'old')"))
                .write(rows("id int, p string, ts long", "(1,'a',2)"))
                .expect("id,ts,v", "1,2,null", "2,1,old");
    }

    @Variants({COW, MOR})
    void reconcilesWithSchemaOnRead(String type) {
        table(type, SCHEMA_ON_READ, RECONCILE)
                .write(rows("id int, p string, a int, b string", "(1,'a',1,'old'), (2,'a',2,'old')"))
                .write(rows("id int, p string, a long, c string", "(1,'a',5000000000,'new')"))
                .expect("id,a,b,c", "1,5000000000,null,new", "2,2,old,null");
    }

    @Wide
    @Variants({COW, MOR})
    void writesAfterAColumnWasRenamed(String type) {
        String columns = "id int, ts long, %s string, p string";
        table(type, SCHEMA_ON_READ, HIVE_STYLE, WRITE + "schema.allow.auto.evolution.column.drop=true")
                .write(rows(columns.formatted("v"), "(1,1,'old','a'), (2,1,'old','a')"))
                .sql("create table $table using hudi location '$path'", "alter table $table rename column v to w")
                .write(rows(columns.formatted("w"), "(1,2,'new','a')"))
                .expectMatches(2, "(id = 1 and w = 'new') or (id = 2 and w = 'old')", SCHEMA_ON_READ);
    }

    @Variants({COW, MOR + PARQUET_LOGS, MOR})
    void keepsDatesBefore1582BetweenWriters(String variant) {
        String columns = "id int, p string, day date, at timestamp";
        table(variant)
                .write(rows(
                        columns,
                        "(1,'a','1500-01-01','1500-01-01 01:02:03'), (2,'a','0001-01-01','1899-12-31 23:59:59')"))
                .byLegacy()
                .write(rows(columns, "(3,'a','1582-10-04','1000-01-01 00:00:00'), (1,'a','1400-01-01',null)"))
                .write(rows(columns, "(1,'a','1300-01-01','1300-01-01 00:00:00')"))
                .expect(
                        "id,day,at",
                        "1,1300-01-01,1300-01-01 00:00:00.0",
                        "2,0001-01-01,1899-12-31 23:59:59.0",
                        "3,1582-10-04,1000-01-01 00:00:00.0");
    }
}
