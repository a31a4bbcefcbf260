package org.apache.hudi.dataframe.parity.services;

import static org.apache.hudi.dataframe.parity.harness.Batch.rows;
import static org.apache.hudi.dataframe.parity.harness.Options.METADATA;
import static org.apache.hudi.dataframe.parity.harness.Options.ORDERED;
import static org.apache.hudi.dataframe.parity.harness.Parity.table;
import static org.apache.hudi.dataframe.parity.services.Services.ON_CALL;
import static org.apache.hudi.dataframe.parity.services.Services.SCHEMA_ON_READ;
import static org.apache.hudi.dataframe.parity.services.Services.cluster;
import static org.apache.hudi.dataframe.parity.services.Services.compact;
import static org.assertj.core.api.Assertions.assertThat;

import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.dataframe.parity.harness.Parity;
import org.apache.hudi.dataframe.parity.harness.Variants;
import org.apache.hudi.dataframe.parity.harness.Wide;

/** Both services meet files and logs of earlier schemas, and values that not every Parquet layout can hold. */
class ServiceSchemasTest {
    private static final String COMPACTION = "compaction";
    private static final String JOIN = "clustering";
    private static final String SORT = "sorted clustering";

    @Wide
    @Variants({JOIN, COMPACTION, SORT})
    void fillsAddedColumnsAndWidensPromotedOnes(String service) {
        String before = "id int, p string, ts long, n int, s struct<a:int>";
        String after = "id int, p string, ts long, n long, s struct<a:long,b:string>, added string";
        table(ON_CALL, ORDERED, METADATA)
                .withoutLegacy()
                .step(each -> {
                    each.write(rows(before, "(1,'a',5,1,struct(1)), (2,'a',5,2,struct(2)), (3,'a',5,3,null)"));
                    each.write(rows(before, "(2,'a',6,20,struct(20)), (4,'a',5,4,struct(4))"));
                    each.write(rows(after, "(3,'a',6,3000000000,(30,'b'),'x'), (5,'a',5,5,(5,'b'),'y')"));
                })
                .step(run(service))
                .expect(
                        "id,n,s,added",
                        "1,1,(1,null),null",
                        "2,20,(20,null),null",
                        "3,3000000000,(30,b),x",
                        "4,4,(4,null),null",
                        "5,5,(5,b),y")
                .expectMatches(1, "n > 2147483647")
                .expectMatches(1, "added = 'x'");
    }

    /** The legacy writer promotes a type without converting the stored files. */
    @Wide
    @Variants({COMPACTION, JOIN, SORT})
    void keepsTheValuesOfAFileFromBeforeLegacysPromotion(String service) {
        String before = "id int, p string, ts long, d decimal(10,2), n int, f float";
        String after = "id int, p string, ts long, d decimal(11,3), n string, f double";
        table(ON_CALL, ORDERED)
                .withoutLegacy()
                .write(rows(before, "(1,'a',5,1.23,9,1.1), (2,'a',5,0,0,0), (3,'a',5,0,0,0)"))
                // Hudi's reader of logs does not rescale a decimal, which leaves only zero as it is.
                .write(rows(before, "(2,'a',6,0,10,2.2)"))
                .byLegacy()
                .write(rows(after, "(3,'a',6,0.001,'x',0.5), (4,'a',6,0.002,'y',0.5)"))
                .step(run(service))
                .expect("id,d,n,f", "1,1.230,9,1.1", "2,0.000,10,2.2", "3,0.001,x,0.5", "4,0.002,y,0.5");
    }

    /** A column is renamed, and then another takes its name. */
    @Variants({COMPACTION, JOIN, SORT})
    void followsARenamedColumnAndForgetsADroppedOne(String service) {
        Parity.bareTable(
                        ON_CALL, SCHEMA_ON_READ, "hoodie.datasource.write.schema.allow.auto.evolution.column.drop=true")
                .withoutLegacy()
                .sql(
                        "CREATE TABLE $table (id int, ts long, v string, gone string) USING hudi LOCATION '$path'"
                                + " TBLPROPERTIES (type='mor', primaryKey='id', orderingFields='ts')",
                        "INSERT INTO $table VALUES (1,5,'one','g'), (2,5,'two','g'), (3,5,'three','g')",
                        "UPDATE $table SET v = 'logged' WHERE id = 2",
                        "ALTER TABLE $table RENAME COLUMN v TO w",
                        "ALTER TABLE $table DROP COLUMN gone",
                        "ALTER TABLE $table ADD COLUMNS (v string, gone string)",
                        "UPDATE $table SET v = 'added' WHERE id = 3",
                        "INSERT INTO $table VALUES (4,5,'four','v','new')")
                .step(run(service))
                .sql("UPDATE $table SET ts = 6 WHERE id = 1")
                .expect("id,w,v,gone", "1,one,null,null", "2,logged,null,null", "3,three,added,null", "4,four,v,new");
    }

    /** The base file has two-level lists, which cannot hold the null that the log brings. */
    @Variants({COMPACTION, JOIN, SORT})
    void keepsNullElementsOfLists(String service) {
        String columns = "id int, p string, ts long, l array<int>, m map<string,array<string>>";
        table(ON_CALL, ORDERED)
                .byLegacy()
                .step(each -> {
                    each.write(rows(
                            columns,
                            "(1,'a',5,array(1,2),map('k',array('x'))), (2,'a',5,array(),null), (3,'a',5,null,map())"));
                    each.write(
                            rows(columns, "(2,'a',6,array(null,2),map('k',array('y',null))), (4,'a',5,array(4),null)"));
                })
                .step(run(service))
                .expect("id,l,m", "1,[1,2],{k:[x]}", "2,[null,2],{k:[y,null]}", "3,null,{}", "4,[4],null");
    }

    /** The session does not say in which calendar to read or write. */
    @Wide
    @Variants({COMPACTION, JOIN, SORT})
    void keepsValuesOfEveryType(String service) {
        String columns = "id int, p string, ts long, day date, at timestamp, d decimal(30,5), b binary, f float";
        String values = "(%d,'a',%d,'0001-01-01','1500-06-07 08:09:10.123456',-1.5,X'00FF','NaN')";
        table(ON_CALL, ORDERED, METADATA)
                .withoutLegacy()
                .write(rows(
                        columns, values.formatted(1, 5) + ", (2,'a',5,'2020-02-29','2020-02-29 00:00:00',0,X'','0')"))
                .write(rows(columns, values.formatted(2, 6) + "," + values.formatted(3, 5)))
                .step(run(service))
                .expectMatches(
                        3,
                        "day = date'0001-01-01' and at = timestamp'1500-06-07 08:09:10.123456' and d = -1.5 and isnan(f)");
    }

    private static Parity.Step run(String service) {
        Parity.Step step =
                service.equals(COMPACTION) ? compact() : service.equals(JOIN) ? cluster() : cluster("order => 'ts,id'");
        return table -> {
            step.run(table);
            assertThat(table.lastCommit().operation())
                    .isEqualTo(service.equals(COMPACTION) ? WriteOperationType.COMPACT : WriteOperationType.CLUSTER);
            if (!table.isReference()) {
                assertThat(table.lastCommit().hudiHandleReason()).isEmpty();
            }
        };
    }
}
