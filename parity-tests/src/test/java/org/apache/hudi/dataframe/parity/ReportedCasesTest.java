package org.apache.hudi.dataframe.parity;

import static org.apache.hudi.dataframe.parity.harness.Batch.rows;
import static org.apache.hudi.dataframe.parity.harness.Options.BULK_INSERT;
import static org.apache.hudi.dataframe.parity.harness.Options.COW;
import static org.apache.hudi.dataframe.parity.harness.Options.DELETE;
import static org.apache.hudi.dataframe.parity.harness.Options.DROP_DUPLICATES;
import static org.apache.hudi.dataframe.parity.harness.Options.GLOBAL_BLOOM;
import static org.apache.hudi.dataframe.parity.harness.Options.HIVE_STYLE;
import static org.apache.hudi.dataframe.parity.harness.Options.INSERT;
import static org.apache.hudi.dataframe.parity.harness.Options.METADATA;
import static org.apache.hudi.dataframe.parity.harness.Options.MOR;
import static org.apache.hudi.dataframe.parity.harness.Options.NULL_FOR_MISSING_COLUMNS;
import static org.apache.hudi.dataframe.parity.harness.Options.ORDERED;
import static org.apache.hudi.dataframe.parity.harness.Options.PARTIAL_UPDATES;
import static org.apache.hudi.dataframe.parity.harness.Options.ROWS_MOVE;
import static org.apache.hudi.dataframe.parity.harness.Options.TIME_BASED;
import static org.apache.hudi.dataframe.parity.harness.Options.URL_ENCODED;
import static org.apache.hudi.dataframe.parity.harness.Options.WRITE;
import static org.apache.hudi.dataframe.parity.harness.Options.key;
import static org.apache.hudi.dataframe.parity.harness.Options.keyGenerator;
import static org.apache.hudi.dataframe.parity.harness.Options.partition;
import static org.apache.hudi.dataframe.parity.harness.Parity.table;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hudi.dataframe.parity.harness.Batch;
import org.apache.hudi.dataframe.parity.harness.SharedSpark;
import org.apache.hudi.dataframe.parity.harness.Variants;
import org.apache.hudi.dataframe.parity.harness.Wide;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.exception.HoodieKeyException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

/** Kinds of write that have gone wrong for users of Hudi. Those that stock Hudi still gets wrong are in {@link LegacyFaultsTest}. */
class ReportedCasesTest {
    @Test
    void encodesNullAndEmptyPartsOfACompositeKey() {
        String columns = "shop string, item struct<code:string>, p string, v string";
        table(key("shop,item.code"))
                .write(rows(
                        columns,
                        "('s',%s,'a','old'), ('s',%s,'a','old'), (null,%s,'a','old'), ('',%s,'a','old')"
                                .formatted(item("null"), item("''"), item("'c'"), item("'c'"))))
                .write(rows(columns, "('s',%s,'a','new'), ('',%s,'a','new')".formatted(item("null"), item("'c'"))))
                .refusing(Refusal.BAD_KEY, HoodieKeyException.class, "item.code")
                .write(rows(columns, "('s',%s,'a','bad'), (null,%s,'a','bad')".formatted(item("'c'"), item("''"))))
                .expect(
                        "_key,v",
                        "shop:s,item.code:__null__,new",
                        "shop:s,item.code:__empty__,old",
                        "shop:__null__,item.code:c,old",
                        "shop:__empty__,item.code:c,new");
    }

    @Test
    void findsTimestampKeysThatABulkInsertWrote() {
        String columns = "id int, at timestamp, p string, v string";
        Batch both = rows(columns, "(1,'2031-05-06 07:08:09','a','old'), (1,'2031-05-06 07:08:09.12','a','old')");
        table(key("id,at"), WRITE + "keygenerator.consistent.logical.timestamp.enabled=true")
                .byLegacy()
                .write(both.plus(rows(columns, "(2,'2031-05-06 07:08:09','a','old')")), BULK_INSERT)
                .write(both.set("v", "new"))
                .expect(
                        "_key,v,at",
                        "id:1,at:2031-05-06 07:08:09.0,new,2031-05-06 07:08:09.0",
                        "id:1,at:2031-05-06 07:08:09.12,new,2031-05-06 07:08:09.12",
                        "id:2,at:2031-05-06 07:08:09.0,old,2031-05-06 07:08:09.0");
    }

    @Variants({"", MOR + METADATA})
    void commitsEmptyBatches(String variant) {
        table(ORDERED, variant)
                .write(rows(""))
                .expectMatches(0, "id > 0 or p = 'a' or ts > 0 or v = 'kept'")
                .write(rows("(1,'a',1,'kept'), (2,'b',1,'kept')"))
                .write(rows(""))
                .expect("id,p,ts,v", "1,a,1,kept", "2,b,1,kept");
    }

    @Test
    void escapesSpecialCharactersInPartitionValues() {
        Batch batch = rows("(0,'in/out',1,'old'), (1,'5% off',1,'old'), (2,'k=v:w',1,'old'), (3,'größe+1',1,'old'),"
                + " (4,'',1,'old'), (5,null,1,'old')");
        table(HIVE_STYLE, URL_ENCODED)
                .write(batch)
                .write(batch.set("v", "new"))
                .expect(
                        "id,_path,v",
                        "0,p=in%2Fout,new",
                        "1,p=5%25 off,new",
                        "2,p=k%3Dv%3Aw,new",
                        "3,p=größe+1,new",
                        "4,p=__HIVE_DEFAULT_PARTITION__,new",
                        "5,p=__HIVE_DEFAULT_PARTITION__,new")
                .expectMatches(1, "p = 'in/out' and id = 0");
    }

    @Wide
    @Test
    void formatsEpochPartitionsInATimeZone() {
        Batch batch = rows(
                "id int, at long, v string",
                "(0,1735578000000,'old'), (1,1710061200000,'old'), (2,1720062000000,'old'), (3,-1,'old'), (4,null,'old')");
        table(keyGenerator("TimestampBased"), partition("at"), HIVE_STYLE)
                .with(TIME_BASED + "timestamp.type=EPOCHMILLISECONDS", TIME_BASED + "output.dateformat=YYYY-MM-dd hh")
                .with(TIME_BASED + "timezone=America/Denver")
                .write(batch)
                .write(batch.set("v", "new"))
                .expect(
                        "_key,_path,v",
                        "0,at=2024-12-30 10,new",
                        "1,at=2024-03-10 03,new",
                        "2,at=2024-07-03 09,new",
                        "3,at=1969-12-31 04,new",
                        "4,at=1969-12-31 05,new");
    }

    @Variants({COW, MOR})
    void givesOrderingTiesToTheLaterRow(String type) {
        table(ORDERED, type)
                .write(rows("(1,'a',5,'first'), (1,'a',5,'second'), (1,'a',5,'last'), (1,'a',4,'late'),"
                        + " (2,'a',5,'stored'), (3,'a',5,'stored')"))
                .expect("id,v", "1,last", "2,stored", "3,stored")
                .write(rows("(2,'a',5,'tie'), (3,'a',4,'late')"))
                .expect("id,v", "1,last", "2,tie", "3,stored");
    }

    @Variants({COW, MOR})
    void ordersMarkedDeletesLikeOtherRows(String type) {
        String columns = Batch.DEFAULT_COLUMNS + ", _hoodie_is_deleted boolean";
        table(ORDERED, type)
                .write(rows(
                        columns,
                        "(1,'a',5,'old',false), (2,'a',5,'old',null), (3,'a',5,'old',false), (9,'a',5,'never',true)"))
                .write(rows(
                        columns,
                        "(1,'a',6,'gone',true), (2,'a',4,'late',true), (3,'a',7,'back',null), (3,'a',6,'gone',true),"
                                + " (4,'a',1,'brief',false), (4,'a',2,'gone',true), (5,'b',1,'never',true)"))
                .expect("id,ts,v", "2,5,old", "3,7,back");
    }

    @Wide
    @Test
    void movesRowsBetweenPartitionsOnMergeOnRead() {
        table(ORDERED, MOR, GLOBAL_BLOOM, ROWS_MOVE)
                .write(rows("(1,'a',1,'home'), (2,'a',1,'home'), (3,'a',1,'home'), (4,'a',1,'home')"))
                .write(rows("(1,'b',2,'away'), (2,'b',2,'away'), (3,'b',2,'away'), (4,'a',9,'logged')"))
                .comparingValuesOnly()
                .write(rows("(1,'a',3,'back'), (2,'c',3,'onward'), (3,'b',3,'stays'), (4,'b',5,'late')"))
                .expect("id,_path,ts,v", "1,a,3,back", "2,c,3,onward", "3,b,3,stays", "4,a,9,logged");
    }

    @Variants({COW, MOR})
    void foldsPartialUpdatesWithinABatch(String type) {
        String columns = "id int, p string, ts long, x string, y string, z string";
        table(ORDERED, PARTIAL_UPDATES, type)
                .write(rows(columns, "(1,'a',1,'x1','y1','z1'), (2,'a',5,'x5',null,'z5')"))
                .write(rows(columns, "(1,'a',2,'x2','y2',null), (1,'a',3,null,'y3',null), (2,'a',4,'x4','y4',null)"))
                .expect("id,ts,x,y,z", "1,3,x2,y3,z1", "2,5,x5,y4,z5");
    }

    @Wide
    @Variants({COW, MOR})
    void matchesAddedMissingAndReorderedColumnsByName(String type) {
        table(NULL_FOR_MISSING_COLUMNS, type)
                .write(rows(
                        "id int, p string, x string, y string",
                        "(1,'a','x1','y1'), (2,'a','x1','y1'), (3,'b','x1','y1')"))
                .write(rows(
                        "y string, m string, x string, p string, id int",
                        "('y2','m2','x2','a',1), ('y2','m2','x2','a',2)"))
                .write(rows("id int, p string, x string, y string, n string", "(2,'a','x3','y3','n3')"))
                .expect("id,p,x,y,m,n", "1,a,x2,y2,m2,null", "2,a,x3,y3,null,n3", "3,b,x1,y1,null,null");
    }

    @Test
    void keepsNullsInArraysAndMaps() {
        String columns = "id int, p string, a array<string>, m map<string,array<int>>";
        SharedSpark.withHadoop(
                "parquet.avro.write-old-list-structure",
                "false",
                () -> table().write(rows(
                                columns,
                                "(1,'a',array('x',null),map('k',array(null,1))), (2,'a',array(),map()),"
                                        + " (3,'a',array('old'),null), (4,'a',null,map('k',null))"))
                        .write(rows(columns, "(3,'a',array(null),map('k',array())), (5,'a',null,null)"))
                        .expect(
                                "id,a,m",
                                "1,[x,null],{k:[null,1]}",
                                "2,[],{}",
                                "3,[null],{k:[]}",
                                "4,null,{k:null}",
                                "5,null,null"));
    }

    @Test
    void takesKeysFromDataColumnsWhenTheInputHasMetaColumns() {
        Map<String, Batch> readBack = new ConcurrentHashMap<>();
        table().write(rows("(1,'a',1,'old'), (2,'a',1,'old'), (3,'b',1,'old')"))
                .step(table -> {
                    Dataset<Row> stored = table.read();
                    Batch all = new Batch(stored.schema(), stored.collectAsList(), 1);
                    readBack.put(table.name(), withId(all, 1));
                    table.write(withId(all, 1)
                            .set("v", "new")
                            .plus(withId(all, 2).set("id", 7).set("p", "c").set("v", "copy")));
                })
                .step(table ->
                        table.write(readBack.get(table.name()).set("id", 3).set("p", "b"), DELETE))
                .expect("_key,_path,id,v", "1,a,1,new", "2,a,2,old", "7,c,7,copy");
    }

    @Test
    void insertKeepsDuplicatesUnlessToldToDropThem() {
        table(ORDERED, INSERT)
                .write(rows("(1,'a',1,'one'), (1,'a',2,'two'), (2,'a',1,'one')"))
                .write(rows("(1,'a',3,'three'), (2,'a',1,'one'), (3,'a',1,'one'), (3,'a',1,'one')"))
                .expectCount(7)
                .write(rows("(1,'a',9,'known'), (4,'a',2,'two'), (4,'a',1,'one')"), DROP_DUPLICATES)
                .expect(
                        "id,ts,v",
                        "1,1,one",
                        "1,2,two",
                        "1,3,three",
                        "2,1,one",
                        "2,1,one",
                        "3,1,one",
                        "3,1,one",
                        "4,2,two");
    }

    private static String item(String code) {
        return "named_struct('code', string(" + code + "))";
    }

    private static Batch withId(Batch batch, int id) {
        return batch.where(row -> row.<Integer>getAs("id") == id);
    }
}
