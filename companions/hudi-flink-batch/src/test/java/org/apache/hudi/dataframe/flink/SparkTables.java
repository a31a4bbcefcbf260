package org.apache.hudi.dataframe.flink;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.Metadata;
import scala.collection.JavaConverters;

/** Writes each table that a test names, with the native writer unless it says otherwise, and saves what Spark reads. */
final class SparkTables {
    private static final String WRITE = "hoodie.datasource.write.";
    private static final String MOR = WRITE + "table.type=MERGE_ON_READ";
    private static final String LEGACY = WRITE + "dataframe.path.enable=false";
    private static final String NO_METADATA = "hoodie.metadata.enable=false";
    /** Otherwise a write with new keys rewrites a small file group, and leaves no log. */
    private static final String NO_PACKING = "hoodie.parquet.small.file.limit=0";

    private static final String BUCKETS = "hoodie.index.type=BUCKET hoodie.bucket.index.num.buckets=2";
    private static final String CITY =
            "element_at(array('Lima', 'Lima', 'Lima', 'Lima', 'São Paulo', 'São Paulo', 'São Paulo', 'Oslo', 'Oslo', null), cast(id % 10 + 1 as int)) city";
    private static final List<String> SCALARS = List.of(
            "id % 2 = 0 flag",
            "cast(id + v as int) small",
            "cast(if(id = 1, 'NaN', id / 3) as float) ratio",
            "if(id = 1, double('-Infinity'), id / 7d + v) fare",
            "concat('é😀', id, '/', v) note",
            "cast(concat('b', id) as binary) raw",
            "cast(v - id / 8 as decimal(9, 3)) price",
            "cast(concat('-1234567890123456789012345.', id) as decimal(38, 10)) huge",
            "date_add(date '1969-01-01', cast(id as int)) day",
            "timestamp_micros((id - 500) * 1000001 + v) seen",
            "cast(timestamp_micros((id - 500) * 999999) as timestamp_ntz) wall");
    private static final List<String> NESTED = List.of(
            "array_repeat(cast(id as int), cast(id % 3 as int)) stops",
            "map('a', id, 'b', null) tags",
            "named_struct('paid', cast(v as decimal(5, 1)), 'legs', array(named_struct('to', 'x', 'at', timestamp_micros(id)))) trip");

    private static SparkSession session;

    private final String name;
    private final Map<String, String> options = new HashMap<>();
    private final List<String> columns = new ArrayList<>(List.of(CITY, "concat('n', id, '/', v) note", "id * v fare"));

    private SparkTables(String name) {
        this.name = name;
        set(
                "hoodie.table.name=t",
                "hoodie.table.ordering.fields=v",
                WRITE + "recordkey.field=id",
                WRITE + "partitionpath.field=city",
                WRITE + "dataframe.path.enable=true",
                WRITE + "dataframe.fallback=fail");
    }

    static void provide(String name) throws IOException {
        if (!Files.exists(SparkRows.FOLDER.resolve(name + ".rows"))) {
            SparkTables table = new SparkTables(name);
            table.make();
            table.save("");
        }
    }

    private void make() throws IOException {
        switch (name) {
            case "cow" -> {
                everyType().set(NO_METADATA).history();
                save(".first", "as.of.instant=" + Timeline.commits(name).get(0));
            }
            case "mor" ->
                everyType().set(MOR, NO_PACKING).history().save(".base", "hoodie.datasource.query.type=read_optimized");
            case "legacy" ->
                everyType()
                        .set(MOR, NO_PACKING, LEGACY, WRITE + "operation=bulk_insert")
                        .write(0, 500, "5")
                        .set(WRITE + "operation=upsert", "hoodie.logfile.data.block.format=parquet")
                        .write(400, 600, "6");
            case "logs_only" ->
                set(MOR, BUCKETS, NO_METADATA)
                        .write(0, 2000, "cast(-5 as decimal(4, 1))")
                        .write(0, 2200, "cast(id % 9 - 7 as decimal(4, 1))")
                        .set(WRITE + "operation=delete")
                        .write(0, 50, "cast(-6 as decimal(4, 1))");
            case "payload" -> {
                set(
                        MOR,
                        BUCKETS,
                        NO_METADATA,
                        "hoodie.write.table.version=8",
                        WRITE + "payload.class=org.apache.hudi.common.model.PartialUpdateAvroPayload");
                columns.add("if(id % 3 = v % 3, null, v) gap");
                write(0, 100, "5").write(50, 150, "cast(id % 5 + 3 as int)");
            }
            case "unfinished_6", "unfinished_9" -> {
                set(MOR, NO_METADATA, "hoodie.write.table.version=" + name.substring(name.length() - 1));
                write(0, 100, "1").write(0, 50, "2").write(40, 60, "3");
                try (Timeline.Unfinished second = Timeline.unfinish(name, 1)) {
                    save(".without_second");
                }
            }
            case "services" -> {
                set(MOR, "hoodie.parquet.compression.codec=zstd", NO_PACKING)
                        .write(0, 200, "1")
                        .write(100, 300, "2");
                spark().sql("call run_clustering(path => '" + SparkRows.path(name) + "')")
                        .collect();
                write(0, 150, "3");
                spark().sql("call run_compaction(op => 'schedule', path => '" + SparkRows.path(name)
                                + "', options => 'hoodie.compact.inline.max.delta.commits=1')")
                        .collect();
                write(100, 200, "4").save(".base", "hoodie.datasource.query.type=read_optimized");
            }
            case "evolved" -> {
                set(MOR, NO_METADATA, "hoodie.parquet.compression.codec=snappy", NO_PACKING);
                columns.addAll(List.of(
                        "cast(id as int) grows", "cast(id / 4 as decimal(6, 2)) price", "named_struct('a', id) trip"));
                write(0, 100, "1").write(0, 50, "2");
                columns.subList(3, 6).clear();
                columns.addAll(List.of(
                        "id grows",
                        "cast(id / 4 as decimal(20, 2)) price",
                        "named_struct('a', id, 'b', nullif(id, 3)) trip",
                        "nullif(id, 3) added"));
                write(90, 120, "3");
            }
            case "merged" -> {
                create(
                        "id long, v long, city string, note string, fare long",
                        "type = 'mor', primaryKey = 'id', orderingFields = 'v'");
                sql("insert into %s select id, 5, 'c', 'n', id fare from range(100)");
                sql(
                        "merge into %s t using (select id, id %% 3 + 4 v, 'm' note from range(60)) s on t.id = s.id when matched then update set note = s.note, v = s.v");
                sql("delete from %s where id < 10");
                sql(
                        "merge into %s t using (select id, id %% 4 + 4 v, -id fare from range(30, 90)) s on t.id = s.id when matched then update set fare = s.fare, v = s.v");
            }
            case "renamed" -> {
                List<String> switches =
                        List.of("hoodie.schema.on.read.enable", WRITE + "schema.allow.auto.evolution.column.drop");
                switches.forEach(key -> spark().conf().set(key, "true"));
                create(
                        "id long, v long, note string, fare int",
                        "type = 'mor', primaryKey = 'id', orderingFields = 'v'");
                sql("insert into %s select id, 5, concat('n', id), 1 from range(100)");
                sql("update %s set fare = 2 where id < 50");
                sql("alter table %s rename column note to remark");
                sql("alter table %s drop column fare");
                sql("alter table %s add columns (fare int)");

                switches.forEach(spark().conf()::unset);
                options.put("hoodie.schema.on.read.enable", "true");
            }
            case "three_level_lists" ->
                sql(
                        "create table %s using hudi location '" + SparkRows.path(name)
                                + "' as select id, array(id, null) holes, array(array('a', null), null) deep, map('k', array(id, null)) tags,"
                                + " array(named_struct('a', id), null) structs, cast(id as decimal(5, 1)) price from range(20)");
            case "vectors" -> {
                create(
                        "id long, f vector(2), d vector(2, double), b vector(2, int8), picture blob",
                        "primaryKey = 'id'");
                sql(
                        "insert into %s select id, array(float(id), 0.5f), array(-1d, id / 3d), array(tinyint(id), -1y), named_struct('type', 'INLINE', 'data', binary('ab'),"
                                + " 'reference', cast(null as struct<external_path: string, offset: long, length: long, managed: boolean>)) from range(5)");
            }
            case "variant" ->
                spark().range(1)
                        .withColumn("event", functions.expr("named_struct('metadata', x'010000', 'value', x'0c07')"))
                        .withMetadata("event", Metadata.fromJson("{\"hudi_type\": \"VARIANT\"}"))
                        .write()
                        .format("hudi")
                        .option("hoodie.table.name", name)
                        .options(parse(NO_METADATA))
                        .save(SparkRows.path(name));
            case "folders", "dropped_columns" -> {
                set(
                        NO_METADATA,
                        WRITE + "partitionpath.field=kind,day,size",
                        WRITE + "hive_style_partitioning=true",
                        WRITE + "partitionpath.urlencode=true",
                        WRITE + "drop.partition.columns=" + name.equals("dropped_columns"));
                columns.addAll(List.of(
                        "element_at(array('a/b=%20', '', 'z'), cast(id % 3 + 1 as int)) kind",
                        "date_add(date '2024-01-01', cast(id % 2 as int)) day", "if(id % 4 = 0, 10, 9) size"));
                write(0, 48, "1");
            }
            case "formatted_time" -> {
                set(
                        NO_METADATA,
                        WRITE + "partitionpath.field=at",
                        WRITE + "keygenerator.class=org.apache.hudi.keygen.TimestampBasedKeyGenerator",
                        "hoodie.keygen.timebased.timestamp.type=DATE_STRING",
                        "hoodie.keygen.timebased.input.dateformat=yyyy-MM-dd",
                        "hoodie.keygen.timebased.output.dateformat=yyyy");
                columns.add("concat(2020 + id % 2, '-03-04') at");
                write(0, 10, "1");
            }
            case "no_meta_fields" ->
                set(MOR, NO_PACKING, NO_METADATA, "hoodie.populate.meta.fields=false")
                        .write(0, 50, "1")
                        .write(20, 70, "2");
            case "cleaned" ->
                set(NO_METADATA, "hoodie.clean.commits.retained=1")
                        .write(0, 10, "1")
                        .write(0, 10, "2")
                        .write(7, 9, "3");
            case "stored_twice" -> {
                set(MOR, LEGACY, NO_METADATA, "hoodie.compact.inline=false", WRITE + "operation=insert")
                        .write(0, 4, "1")
                        .write(0, 4, "2")
                        .set(NO_PACKING, WRITE + "operation=upsert")
                        .write(0, 1, "3")
                        .set(WRITE + "operation=delete")
                        .write(1, 2, "4")
                        .save(".by_position");
                set(WRITE + "operation=upsert", "hoodie.write.record.positions=false")
                        .write(2, 3, "5");
            }
            case "added_again" -> {
                List<String> switches =
                        List.of("hoodie.schema.on.read.enable", WRITE + "schema.allow.auto.evolution.column.drop");
                switches.forEach(key -> spark().conf().set(key, "true"));
                create("id long, v long, fare int", "primaryKey = 'id', hoodie.metadata.enable = 'false'");
                sql("insert into %s select id, 5, 1 from range(1000)");
                sql("alter table %s add columns (note string)");
                sql("alter table %s drop column fare");
                sql("alter table %s add columns (fare int)");
                switches.forEach(spark().conf()::unset);
                options.put("hoodie.schema.on.read.enable", "true");
            }
            case "orc" ->
                set(NO_METADATA, "hoodie.table.base.file.format=ORC", "hoodie.base.file.format=ORC")
                        .write(0, 10, "1");
            case "empty" -> create("id long", "primaryKey = 'id'");
            case "skewed" -> benchmark("cast(4 * pow(17, id / 640000d) as int)");
            case "even" -> benchmark("cast(id % 64 as int)");
            default -> throw new IllegalArgumentException(name);
        }
    }

    private SparkTables everyType() {
        columns.subList(1, columns.size()).clear();
        // Every 11th row has only nulls.
        Stream.concat(SCALARS.stream(), NESTED.stream())
                .forEach(column -> columns.add(column.replaceFirst("(.*) (\\w+)$", "if(id % 11 = 0, null, $1) $2")));
        return this;
    }

    /** The second write has updates, late rows, deletes and new keys. */
    private SparkTables history() {
        columns.add("v > 5 and id % 7 = 0 _hoodie_is_deleted");
        return write(0, 2000, "5").write(1000, 2200, "cast(id % 3 + 4 as int)");
    }

    /** One file group in each of 64 partitions. */
    private void benchmark(String partition) {
        columns.set(0, partition + " city");
        set(NO_METADATA).write(0, 640_000, "1");
    }

    private SparkTables set(String... settings) {
        options.putAll(parse(settings));
        return this;
    }

    private static Map<String, String> parse(String... settings) {
        return Stream.of(settings)
                .flatMap(some -> Stream.of(some.split(" ", -1)))
                .map(setting -> setting.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    }

    private SparkTables write(int from, int to, String version) {
        spark().range(from, to)
                .selectExpr("id", version + " v")
                .selectExpr(
                        Stream.concat(Stream.of("id", "v"), columns.stream()).toArray(String[]::new))
                .write()
                .format("hudi")
                .options(options)
                .mode("append")
                .save(SparkRows.path(name));
        return this;
    }

    private void create(String columnTypes, String properties) {
        sql("create table %s (" + columnTypes + ") using hudi location '" + SparkRows.path(name) + "' tblproperties ("
                + properties + ")");
    }

    /** Runs with the legacy writer. */
    private void sql(String statement) {
        spark().sql(String.format(statement, name));
    }

    private void save(String suffix, String... settings) throws IOException {
        List<Map<String, String>> rows = new ArrayList<>();
        if (!Set.of("skewed", "even", "orc", "empty", "variant").contains(name)) {
            for (Row row : spark().read()
                    .format("hudi")
                    .options(options)
                    .options(parse(settings))
                    .load(SparkRows.path(name))
                    .collectAsList()) {
                Map<String, String> values = new TreeMap<>();
                for (String column : row.schema().fieldNames()) {
                    values.put(column, SparkRows.text(row.getAs(column), SparkTables::toJava));
                }
                rows.add(values);
            }
        }
        SparkRows.save(name + suffix, rows);
    }

    private static Object toJava(Object value) {
        if (value instanceof scala.collection.Map<?, ?> map) {
            return JavaConverters.mapAsJavaMap(map);
        }
        Object fields = value instanceof Row row ? row.toSeq() : value;
        return fields instanceof scala.collection.Seq<?> elements ? JavaConverters.seqAsJavaList(elements) : value;
    }

    private static SparkSession spark() {
        if (session == null) {
            session = SparkSession.builder()
                    .master("local[2]")
                    .config("spark.ui.enabled", "false")
                    .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
                    .config(
                            "spark.sql.extensions",
                            "org.apache.spark.sql.hudi.HoodieSparkSessionExtension,org.apache.hudi.dataframe.HoodieDataFrameExtension")
                    .config("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.hudi.catalog.HoodieCatalog")
                    .config("spark.sql.warehouse.dir", SparkRows.path("warehouse"))
                    .config("spark.sql.shuffle.partitions", "2")
                    .config("spark.sql.datetime.java8API.enabled", "true")
                    .getOrCreate();
        }
        return session;
    }
}
