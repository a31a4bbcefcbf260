package org.apache.hudi.dataframe.rehearsal;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hudi.dataframe.rehearsal.Scenario.MicroBatch;
import org.apache.hudi.dataframe.rehearsal.Scenario.Save;
import org.apache.hudi.dataframe.rehearsal.Scenario.Statement;
import org.apache.hudi.dataframe.rehearsal.Scenario.Step;
import org.apache.hudi.dataframe.rehearsal.Scenario.Takeover;
import org.apache.spark.sql.SaveMode;

/** The writes that certify a platform. Each key generator, table type, index and entry point is in at least one. */
final class Scenarios {
    private static final String WRITE = "hoodie.datasource.write.";
    private static final String KEY = WRITE + "recordkey.field";
    private static final String PARTITION = WRITE + "partitionpath.field";
    private static final String GENERATOR = WRITE + "keygenerator.class";
    private static final String OPERATION = WRITE + "operation";
    private static final String INDEX = "hoodie.index.type";
    private static final String ORDERING = "hoodie.table.ordering.fields";
    private static final Map<String, String> COPY_ON_WRITE =
            Map.of(WRITE + "table.type", "COPY_ON_WRITE", KEY, "id", ORDERING, "ts");
    private static final Map<String, String> MERGE_ON_READ =
            Map.of(WRITE + "table.type", "MERGE_ON_READ", KEY, "id", ORDERING, "ts");
    private static final Map<String, String> MONTHS = Map.of(
            "hoodie.keygen.timebased.timestamp.type",
            "DATE_STRING",
            "hoodie.keygen.timebased.input.dateformat",
            "yyyy-MM-dd",
            "hoodie.keygen.timebased.output.dateformat",
            "yyyyMM");
    private static final Map<String, String> BUCKETS = Map.of(INDEX, "BUCKET", "hoodie.bucket.index.num.buckets", "2");

    private static final String FIRST = rows(0, 24, "5", "id", "false");

    /** Four updates, two late rows, two delete markers, two rows of another partition, and four new keys. */
    private static final String CHANGES =
            rows(14, 28, "if(id in (18, 19), 4, 6)", "if(id in (22, 23), id + 1, id)", "id in (20, 21)");

    private static final String LAST = rows(8, 20, "7", "id", "false");
    private static final String OTHERS = rows(30, 34, "5", "0", "false");

    private static final Step LOAD = save("insert", FIRST);
    private static final Step UPSERT = save("upsert", CHANGES);
    private static final Step DELETE = save("delete", rows(2, 5, "9", "id", "false"));
    private static final Step TAKEOVER = new Takeover("upsert by the legacy writer", LAST);

    private Scenarios() {}

    static List<Scenario> all() {
        List<Step> usual = List.of(LOAD, UPSERT, TAKEOVER);
        return List.of(
                new Scenario(
                        "complex keys, merge-on-read, bloom index",
                        with(
                                MERGE_ON_READ,
                                Map.of(
                                        KEY,
                                        "id,code",
                                        PARTITION,
                                        "city,day",
                                        INDEX,
                                        "BLOOM",
                                        WRITE + "hive_style_partitioning",
                                        "true",
                                        WRITE + "partitionpath.urlencode",
                                        "true")),
                        List.of(LOAD, UPSERT, DELETE, TAKEOVER)),
                new Scenario(
                        "simple keys, copy-on-write, simple index",
                        with(COPY_ON_WRITE, Map.of(PARTITION, "city")),
                        List.of(
                                LOAD,
                                UPSERT,
                                DELETE,
                                save("insert_overwrite", OTHERS),
                                new Save("overwrite mode", FIRST, SaveMode.Overwrite, Map.of()))),
                new Scenario("SQL, copy-on-write", with(COPY_ON_WRITE, Map.of()), statements()),
                new Scenario("SQL, merge-on-read", with(MERGE_ON_READ, Map.of()), statements()),
                new Scenario(
                        "timestamp keys, copy-on-write, global simple index",
                        with(
                                with(COPY_ON_WRITE, MONTHS),
                                Map.of(
                                        GENERATOR,
                                        generator("TimestampBased"),
                                        PARTITION,
                                        "day",
                                        INDEX,
                                        "GLOBAL_SIMPLE")),
                        usual),
                new Scenario(
                        "custom keys, merge-on-read, global bloom index",
                        with(
                                with(MERGE_ON_READ, MONTHS),
                                Map.of(
                                        GENERATOR,
                                        generator("Custom"),
                                        PARTITION,
                                        "city:SIMPLE,day:TIMESTAMP",
                                        INDEX,
                                        "GLOBAL_BLOOM")),
                        usual),
                new Scenario(
                        "no partitions, merge-on-read, bucket index",
                        with(with(MERGE_ON_READ, BUCKETS), Map.of(KEY, "id, code")),
                        usual),
                new Scenario(
                        "global-delete keys, copy-on-write, global record index",
                        with(
                                COPY_ON_WRITE,
                                Map.of(
                                        GENERATOR,
                                        generator("GlobalDelete"),
                                        INDEX,
                                        "GLOBAL_RECORD_LEVEL_INDEX",
                                        "hoodie.metadata.global.record.level.index.enable",
                                        "true",
                                        "hoodie.metadata.global.record.level.index.min.filegroup.count",
                                        "1")),
                        usual),
                new Scenario(
                        "slashed dates, merge-on-read with compaction, partitioned record index",
                        with(
                                MERGE_ON_READ,
                                Map.of(
                                        PARTITION,
                                        "day",
                                        WRITE + "slash.separated.date.partitioning",
                                        "true",
                                        INDEX,
                                        "RECORD_LEVEL_INDEX",
                                        "hoodie.metadata.record.level.index.enable",
                                        "true",
                                        "hoodie.table.services.enabled",
                                        "true",
                                        "hoodie.compact.inline.max.delta.commits",
                                        "2")),
                        usual),
                new Scenario("generated keys", Map.of(PARTITION, "city"), List.of(LOAD, save("insert", OTHERS))),
                new Scenario(
                        "change capture, table version 6",
                        with(
                                COPY_ON_WRITE,
                                Map.of("hoodie.table.cdc.enabled", "true", "hoodie.write.table.version", "6")),
                        List.of(LOAD, UPSERT)),
                new Scenario(
                        "stream",
                        with(COPY_ON_WRITE, Map.of(PARTITION, "city")),
                        List.of(new MicroBatch("first batch", FIRST), new MicroBatch("second batch", CHANGES))));
    }

    private static List<Step> statements() {
        return List.of(
                new Statement(
                        "CREATE TABLE AS SELECT",
                        "create table $table $definition partitioned by (city) as " + unmarked(FIRST)),
                new Statement("INSERT", "insert into $table " + unmarked(OTHERS)),
                new Statement("UPDATE", "update $table set fare = fare + 100, ts = ts + 1 where id < 3"),
                new Statement("DELETE", "delete from $table where id between 3 and 5"),
                new Statement(
                        "MERGE",
                        "merge into $table t using (" + unmarked(rows(20, 27, "7", "id", "false"))
                                + ") s on t.id = s.id"
                                + " when matched and s.id > 20 then update set * when matched and s.id = 20 then delete when not matched then insert *"));
    }

    /** The last three are expressions of {@code id}. The partition columns follow from the place. */
    private static String rows(int first, int end, String ordering, String place, String deleted) {
        return """
    select cast(id as int) id, concat('c', id % 3) code, cast($ordering as bigint) ts, cast(id * $ordering / 4 as decimal(9, 2)) fare,
      timestamp_micros(1706600000000000 + id * $ordering) at, if(id % 5 = 0, null, concat('\u00e9', $ordering)) note,
      array(id, $ordering) list, named_struct('x', id / 7, 'y', map('k', id)) nested, $deleted _hoodie_is_deleted,
      string(date_add(date '2024-01-31', int($place % 2))) day, if($place % 2 = 0, 'lima', 'la paz') city
    from range($range, 1, 1)""".replace("$ordering", ordering)
                .replace("$place", "(" + place + ")")
                .replace("$deleted", deleted)
                .replace("$range", first + ", " + end);
    }

    /** With delete markers, a new table's rows would be left to Hudi's bulk insert. */
    private static String unmarked(String rows) {
        return rows.replace("_hoodie_is_deleted", "flag");
    }

    private static Step save(String operation, String rows) {
        return new Save(operation, rows, SaveMode.Append, Map.of(OPERATION, operation));
    }

    private static String generator(String kind) {
        return "org.apache.hudi.keygen." + kind + "KeyGenerator";
    }

    private static Map<String, String> with(Map<String, String> options, Map<String, String> more) {
        Map<String, String> all = new HashMap<>(options);
        all.putAll(more);
        return all;
    }
}
