package org.apache.hudi.dataframe.parity;

import static org.apache.hudi.dataframe.parity.harness.Batch.rows;
import static org.apache.hudi.dataframe.parity.harness.Options.BUCKET;
import static org.apache.hudi.dataframe.parity.harness.Options.MOR;
import static org.apache.hudi.dataframe.parity.harness.Options.ORDERED;
import static org.apache.hudi.dataframe.parity.harness.Options.PARTIAL_UPDATES;
import static org.apache.hudi.dataframe.parity.harness.Options.PAYLOAD;
import static org.apache.hudi.dataframe.parity.harness.Options.RECORD_INDEX;
import static org.apache.hudi.dataframe.parity.harness.Options.ROWS_STAY;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_6;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_8;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_9;
import static org.apache.hudi.dataframe.parity.harness.Options.ordering;
import static org.apache.hudi.dataframe.parity.harness.Parity.table;
import static org.assertj.core.api.Assertions.assertThat;

import org.apache.hudi.dataframe.parity.harness.Batch;
import org.apache.hudi.dataframe.parity.harness.Variants;
import org.apache.hudi.dataframe.parity.harness.Wide;
import org.apache.hudi.dataframe.parity.results.Summary;
import org.apache.hudi.dataframe.reasons.HudiHandle;

/** Partial updates and Hudi's payload classes, which are merge modes at table version 9 and run as classes before it. */
class PayloadsTest {
    private static final String POSTGRES = PAYLOAD + "debezium.PostgresDebeziumAvroPayload;";
    private static final String MYSQL = PAYLOAD + "debezium.MySqlDebeziumAvroPayload;";
    private static final String DMS = PAYLOAD + "AWSDmsAvroPayload;";
    private static final String NON_DEFAULTS = PAYLOAD + "OverwriteNonDefaultsWithLatestAvroPayload;";

    @Variants({
        PARTIAL_UPDATES + VERSION_8,
        PARTIAL_UPDATES,
        PARTIAL_UPDATES + MOR,
        PARTIAL_UPDATES + MOR + VERSION_8,
        PARTIAL_UPDATES + BUCKET,
        PARTIAL_UPDATES + VERSION_6 + RECORD_INDEX + ROWS_STAY
    })
    void aPartialUpdateFillsWholeColumnsOfEveryShape(String variant) {
        String columns =
                "id int, p string, ts long, s struct<x:int,y:string>, l array<int>, m map<string,int>, d decimal(9,2), _hoodie_is_deleted boolean";
        String stored = "5,(1,'y1'),array(1),map('k',1),1.5,false)";
        table(ORDERED, variant)
                .write(rows(
                        columns,
                        "(1,'a'," + stored + ", (2,'a',5,null,array(1),null,1.5,false), (3,'a'," + stored + ", (5,'a',"
                                + stored))
                .write(rows(
                        columns,
                        "(1,'a',6,(2,null),null,map(),null,false), (2,'a',4,(9,'late'),array(9),null,9,false),"
                                + " (3,'a',6,null,null,null,null,true),  (6,'a',1,null,array(),null,6,false)"))
                .check(Summary::byPages)
                .expect(
                        "id,ts,s,l,m,d",
                        "1,6,(2,null),[1],{},1.50",
                        "2,5,(9,late),[1],null,1.50",
                        "5,5,(1,y1),[1],{k:1},1.50",
                        "6,1,null,[],null,6.00");
    }

    @Wide
    @Variants({VERSION_8, VERSION_8 + MOR, VERSION_6})
    void nonDefaultsOverwriteWhateverTheirOrder(String variant) {
        String columns = "id int, p string, ts long, x string, s struct<a:int,b:int>";
        table(ORDERED, NON_DEFAULTS, variant)
                .write(rows(columns, "(1,'a',5,'x1',(1,1)), (2,'a',5,'x1',(1,1))"))
                .write(rows(columns, "(1,'a',4,null,(2,null)), (2,'a',6,'x2',null)"))
                .check(Summary::byPages)
                .expect("id,ts,x,s", "1,4,x1,(2,null)", "2,6,x2,(1,1)");
    }

    @Variants({VERSION_9, VERSION_8, MOR, MOR + VERSION_8, VERSION_8 + BUCKET})
    void postgresOrdersByItsLogPosition(String variant) {
        String columns = "id int, p string, _event_lsn long, _change_operation_type string, v string";
        table(POSTGRES, ordering("_event_lsn"), variant)
                .write(
                        rows(
                                columns,
                                "(1,'a',5,'c','stored'), (2,'a',5,'c','stored'), (3,'a',5,'c','stored'), (4,'a',5,'c','stored'), (5,'a',5,'c','stored')"))
                .write(
                        rows(
                                columns,
                                "(1,'a',5,'u','tie'), (2,'a',4,'u','late'), (3,'a',6,'d',null), (4,'a',6,'u',null), (6,'a',1,'d',null), (7,'a',1,'c','new')"))
                .check(Summary::byPages)
                .expect("id,v", "1,tie", "2,stored", "4,null", "5,stored", "7,new")
                .write(rows(columns, "(5,'a',4,'d',null), (7,'a',2,'u','newer')"))
                // Hudi's reader shows the payload class no row of a logged delete, and so no position.
                .expectMatches(variant.equals(MOR + VERSION_8) ? 0 : 1, "id = 5");
    }

    /** As text, position 10 would come before position 9. */
    @Variants({VERSION_8, VERSION_9, MOR, MOR + VERSION_8})
    void mySqlOrdersByFileAndPositionAsNumbers(String variant) {
        table(MYSQL, ordering(variant.contains(VERSION_8) ? "_event_seq" : "_event_bin_file,_event_pos"), variant)
                .write(
                        binlog(
                                "(1,'1',9,'c','stored'), (2,'1',10,'c','stored'), (3,'1',9,'c','stored'), (4,'1',99,'c','stored')"))
                .write(
                        binlog(
                                "(1,'1',10,'u','new'), (2,'1',9,'u','late'), (3,'1',10,'d',null), (4,'2',1,'u','new'), (5,'2',10,'u','new'), (5,'2',9,'c','older')"))
                .check(Summary::byPages)
                .expect("id,v", "1,new", "2,stored", "4,new", "5,new");
    }

    @Variants({VERSION_9, VERSION_8, MOR, MOR + VERSION_8, VERSION_6})
    void dmsTakesEveryChangeAsItArrives(String variant) {
        String columns = Batch.DEFAULT_COLUMNS + ", Op string";
        table(ORDERED, DMS, variant)
                .write(rows(
                        columns,
                        "(1,'a',5,'stored','I'), (2,'a',5,'stored','I'), (3,'a',5,'stored','I'), (4,'a',5,'gone','D')"))
                .write(rows(
                        columns,
                        "(1,'a',4,null,'U'), (2,'a',4,'late','D'), (5,'a',1,'new','I'), (6,'a',1,'unknown','D')"))
                .check(Summary::byPages)
                .expect("id,v", "1,null", "3,stored", "5,new");
    }

    @Wide
    @Variants({VERSION_9, VERSION_8})
    void aPartialUpdateAddsAndPromotesColumns(String version) {
        table(ORDERED, PARTIAL_UPDATES, version)
                .write(rows("id int, p string, ts long, n int, v string", "(1,'a',1,1,'one'), (2,'a',1,2,'two')"))
                .write(rows("id int, p string, ts long, n long, v string, extra string", "(1,'a',2,null,null,'added')"))
                .check(Summary::byPages)
                .expect("id,n,v,extra", "1,1,one,added", "2,2,two,null");
    }

    @Wide
    @Variants({VERSION_9, VERSION_8})
    void anUncombinedBatchIsLeftToHudisHandle(String version) {
        table(ORDERED, PARTIAL_UPDATES, version, "hoodie.combine.before.upsert=false")
                .withoutLegacy()
                .write(rows("(1,'a',1,'stored')"))
                .write(rows("(1,'a',2,null)"))
                .check(state -> assertThat(Summary.of(state.lastCommit().metadata())
                                .orElseThrow()
                                .json()
                                .path("hudiHandleReason")
                                .asText())
                        .isEqualTo(HudiHandle.REPEATED_KEYS.name()))
                .expect("ts,v", "2,stored");
    }

    private static Batch binlog(String values) {
        return rows("id int, _event_bin_file string, _event_pos long, _change_operation_type string, v string", values)
                .add("p string", "a")
                .add("_event_seq string", null)
                .compute("_event_seq", row -> row.getString(1) + "." + row.getLong(2));
    }
}
