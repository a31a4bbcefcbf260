package org.apache.hudi.dataframe.parity.services;

import static org.apache.hudi.dataframe.parity.harness.Batch.rows;
import static org.apache.hudi.dataframe.parity.harness.Options.BUCKET;
import static org.apache.hudi.dataframe.parity.harness.Options.COMMIT_TIME;
import static org.apache.hudi.dataframe.parity.harness.Options.DEFAULT_PAYLOAD;
import static org.apache.hudi.dataframe.parity.harness.Options.EVENT_TIME;
import static org.apache.hudi.dataframe.parity.harness.Options.HIVE_STYLE;
import static org.apache.hudi.dataframe.parity.harness.Options.NO_META_FIELDS;
import static org.apache.hudi.dataframe.parity.harness.Options.ORDERED;
import static org.apache.hudi.dataframe.parity.harness.Options.PARQUET_LOGS;
import static org.apache.hudi.dataframe.parity.harness.Options.PARTIAL_UPDATES;
import static org.apache.hudi.dataframe.parity.harness.Options.PAYLOAD;
import static org.apache.hudi.dataframe.parity.harness.Options.SPARK_RECORDS;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_6;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_8;
import static org.apache.hudi.dataframe.parity.harness.Options.WRITE;
import static org.apache.hudi.dataframe.parity.harness.Parity.table;
import static org.apache.hudi.dataframe.parity.services.Services.ON_CALL;
import static org.apache.hudi.dataframe.parity.services.Services.compact;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.IndexedRecord;
import org.apache.hudi.common.model.OverwriteWithLatestAvroPayload;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.dataframe.parity.harness.Batch;
import org.apache.hudi.dataframe.parity.harness.Parity;
import org.apache.hudi.dataframe.parity.harness.Variants;
import org.apache.hudi.dataframe.parity.harness.Wide;

/** Compaction merges a row's versions as a query does, in every merge mode and with every payload. */
class CompactionMergesTest {
    private static final String COLUMNS = "id int, ts long, x string, y string, _hoodie_is_deleted boolean";
    private static final String DMS = PAYLOAD + "AWSDmsAvroPayload;";
    private static final String NON_DEFAULTS = PAYLOAD + "OverwriteNonDefaultsWithLatestAvroPayload;";
    private static final String POSTGRES =
            PAYLOAD + "debezium.PostgresDebeziumAvroPayload;hoodie.table.ordering.fields=_event_lsn;";
    private static final String MYSQL = PAYLOAD + "debezium.MySqlDebeziumAvroPayload;";
    private static final String UNAVAILABLE = "__debezium_unavailable_value";

    @Variants({
        EVENT_TIME,
        EVENT_TIME + PARQUET_LOGS + SPARK_RECORDS,
        EVENT_TIME + NO_META_FIELDS,
        DEFAULT_PAYLOAD + VERSION_6,
        PAYLOAD + "EventTimeAvroPayload;" + VERSION_8
    })
    void theHighestOrderingValueWins(String variant) {
        compacted(variant, batch -> batch)
                .expect("id,x,y", "1,null,y2", "2,x0,y0", "3,back,y2", "4,x0,y0", "5,x1,y1", "7,x0,y0");
    }

    @Wide
    @Variants({COMMIT_TIME, PAYLOAD + "OverwriteWithLatestAvroPayload;" + VERSION_6})
    void theLastCommitWins(String variant) {
        compacted(variant, batch -> batch)
                .expect("id,x,y", "1,null,y2", "2,late,late", "3,back,y2", "5,x2,y2", "7,x0,y0");
    }

    @Variants({
        PARTIAL_UPDATES,
        PARTIAL_UPDATES + VERSION_6,
        PARTIAL_UPDATES + VERSION_8,
        NON_DEFAULTS,
        NON_DEFAULTS + VERSION_8
    })
    void aNullKeepsTheEarlierValue(String variant) {
        compacted(variant, batch -> batch)
                .expectMatches(1, "id = 1 and x = 'x1' and y = 'y2'")
                .expectMatches(0, "id = 6");
    }

    @Wide
    @Variants({DMS, DMS + VERSION_8})
    void aDmsOperationDeletes(String variant) {
        compacted(variant, batch -> withOperation(batch, "Op", "D"))
                .expect("id,x,y", "1,null,y2", "2,late,late", "3,back,y2", "5,x2,y2", "7,x0,y0");
    }

    @Wide
    @Variants({POSTGRES, POSTGRES + VERSION_8})
    void aPostgresPlaceholderKeepsTheEarlierValue(String variant) {
        Parity table = table(ON_CALL, variant)
                .withoutLegacy()
                .step(history(batch -> asDebezium(batch)
                        .add("_event_lsn long", null)
                        .compute("_event_lsn", row -> row.getAs("ts"))
                        .compute("x", row -> Objects.requireNonNullElse(row.getAs("x"), UNAVAILABLE))));
        table.step(compact()).expect("id,x,y", "1,x1,y2", "2,x0,y0", "3,back,y2", "5,x1,y1", "7,x0,y0");
    }

    @Wide
    @Variants({
        MYSQL + "hoodie.table.ordering.fields=_event_bin_file,_event_pos",
        MYSQL + VERSION_8 + "hoodie.table.ordering.fields=_event_seq"
    })
    void theLatestMySqlEventWins(String variant) {
        compacted(
                        variant,
                        batch -> asDebezium(batch)
                                .add("_event_bin_file string", "00001")
                                .add("_event_pos long", null)
                                .compute("_event_pos", row -> row.getAs("ts"))
                                .add("_event_seq string", null)
                                .compute("_event_seq", row -> "00001." + row.getAs("ts")))
                .expect("id,x,y", "1,null,y2", "2,x0,y0", "3,back,y2", "5,x1,y1", "7,x0,y0");
    }

    /** The native writer leaves the writes of such a table to Hudi, but a procedure's compaction has no such limit. */
    @Wide
    @Variants({"", VERSION_6})
    void aPayloadOfTheUsersDecides(String version) {
        compacted(WRITE + "payload.class=" + FirstRowStays.class.getName() + ";" + version, batch -> batch)
                .expectMatches(1, "id = 1 and x = 'x0'");
    }

    /** Hudi's MERGE INTO logs only the columns that it assigns. */
    @Variants({EVENT_TIME, COMMIT_TIME, EVENT_TIME + BUCKET})
    void blocksOfSomeColumnsLeaveTheOthers(String variant) {
        String merge =
                "MERGE INTO $table t USING (SELECT id, %dL ts, 'merged' v, 'a' p FROM VALUES %s s(id)) s ON t.id = s.id"
                        + " WHEN MATCHED THEN UPDATE SET ts = s.ts, %s = s.v";
        table(ON_CALL, ORDERED, HIVE_STYLE, variant)
                .byLegacy()
                .step(each -> {
                    each.write(changes(
                                    "(1,5,'x0','y0',false), (2,5,'x0','y0',false), (3,5,'x0','y0',false), (4,5,'x0','y0',false)")
                            .select("id", "ts", "x", "y", "p"));
                    each.sql("CREATE TABLE $table USING hudi LOCATION '$path'");
                    each.write(changes("(3,6,'x1','y1',false)").select("id", "ts", "x", "y", "p"));
                    each.sql(merge.formatted(7, "1, 2, 3", "x"));
                    each.sql(merge.formatted(8, "2", "y"));
                })
                .step(each -> {
                    assertThat(LogFiles.partialBlocks(each)).isPositive();
                    compact().run(each);
                })
                .expect("id,ts,x,y", "1,7,merged,y0", "2,8,merged,merged", "3,7,merged,y1", "4,5,x0,y0");
    }

    /** The legacy writer makes the logs of both tables, so that only the compactions can differ. */
    private static Parity compacted(String variant, UnaryOperator<Batch> shape) {
        return table(ON_CALL, ORDERED, variant)
                .byLegacy()
                .step(history(shape))
                .step(compact())
                .expectFigure("filesMergedByPage", 1);
    }

    /** Row 1 changes twice, 2 has a late update, 3 comes back, 4 has a late delete, 5 a late second log, and 6 goes. */
    private static Parity.Step history(UnaryOperator<Batch> shape) {
        List<Batch> batches = List.of(
                changes(IntStream.rangeClosed(1, 7)
                        .mapToObj("(%d,5,'x0','y0',false)"::formatted)
                        .collect(Collectors.joining(","))),
                changes(
                        "(1,6,'x1',null,false), (2,4,'late','late',false), (3,6,'','',true), (4,4,'','',true), (5,7,'x1','y1',false)"),
                changes("(1,7,null,'y2',false), (3,8,'back','y2',false), (5,6,'x2','y2',false), (6,9,'','',true)"));
        return table -> batches.forEach(batch -> table.write(shape.apply(batch)));
    }

    private static Batch changes(String values) {
        return rows(COLUMNS, values).add("p string", "a");
    }

    /** Without row 4: before table version 9, Hudi's queries already obey a late delete in a log. */
    private static Batch asDebezium(Batch batch) {
        return withOperation(batch.where(row -> row.getInt(0) != 4), "_change_operation_type", "d");
    }

    /** Marks the deletes in a column of the payload's own. */
    private static Batch withOperation(Batch batch, String column, String delete) {
        return batch.add(column + " string", null)
                .compute(column, row -> row.<Boolean>getAs("_hoodie_is_deleted") ? delete : "u")
                .select("id", "ts", "x", "y", "p", column);
    }

    /** Public, for Hudi to load. */
    public static final class FirstRowStays extends OverwriteWithLatestAvroPayload {
        private static final long serialVersionUID = 1L;

        public FirstRowStays(GenericRecord row, Comparable<?> ordering) {
            super(row, ordering);
        }

        public FirstRowStays(Option<GenericRecord> row) {
            super(row);
        }

        @Override
        public Option<IndexedRecord> combineAndGetUpdateValue(IndexedRecord stored, Schema schema) {
            return Option.of(stored);
        }
    }
}
