package org.apache.hudi.dataframe.rows.keys;

import static org.apache.hudi.dataframe.rows.keys.Options.CONSISTENT;
import static org.apache.hudi.dataframe.rows.keys.Options.ENCODE;
import static org.apache.hudi.dataframe.rows.keys.Options.GENERATOR;
import static org.apache.hudi.dataframe.rows.keys.Options.GENERATOR_TYPE;
import static org.apache.hudi.dataframe.rows.keys.Options.HIVE;
import static org.apache.hudi.dataframe.rows.keys.Options.KEY;
import static org.apache.hudi.dataframe.rows.keys.Options.MERGER;
import static org.apache.hudi.dataframe.rows.keys.Options.MERGE_INTO_GENERATOR;
import static org.apache.hudi.dataframe.rows.keys.Options.PARTITION;
import static org.apache.hudi.dataframe.rows.keys.Options.SLASH;
import static org.apache.hudi.dataframe.rows.keys.Options.SPARK_MERGER;
import static org.apache.hudi.dataframe.rows.keys.Options.SQL_GENERATOR;
import static org.apache.hudi.dataframe.rows.keys.Options.SQL_ORIGIN;
import static org.apache.hudi.dataframe.rows.keys.Options.TIME;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.TimeZone;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.ShrinkingMode;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.hudi.AvroConversionUtils;
import org.apache.hudi.avro.HoodieAvroUtils;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.dataframe.TestSpark;
import org.apache.hudi.dataframe.rows.schema.Projections;
import org.apache.hudi.dataframe.rows.schema.RandomValues;
import org.apache.hudi.dataframe.shim.Catalyst;
import org.apache.hudi.dataframe.shim.Schemas;
import org.apache.hudi.keygen.BaseKeyGenerator;
import org.apache.hudi.keygen.SparkKeyGeneratorInterface;
import org.apache.hudi.keygen.factory.HoodieSparkKeyGeneratorFactory;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.joda.time.DateTime;
import org.joda.time.DateTimeZone;

/**
 * Every try draws a configuration and compares keys, paths and refusals with Hudi's own generator: as generated code,
 * and the first rows also interpreted. Each generator sees {@code TRIES * ROWS} rows.
 */
@PropertyDefaults(tries = KeyGeneratorPropertyTest.TRIES, shrinking = ShrinkingMode.OFF)
class KeyGeneratorPropertyTest {
    static final int TRIES = 25;
    private static final int ROWS = 4000;
    private static final int INTERPRETED_ROWS = 200;
    private static final String PARTITION_SCHEMA = "hoodie.sql.partition.schema";

    private static final List<String> NUMBERS = List.of(
            "smallint", "int", "bigint", "float", "double", "decimal(12,2)", "date", "timestamp", "timestamp_ntz");
    private static final List<String> SCALARS = List.of(
            "string",
            "string",
            "string",
            "boolean",
            "tinyint",
            "smallint",
            "int",
            "bigint",
            "float",
            "double",
            "decimal(12,2)",
            "decimal(38,18)",
            "date",
            "timestamp",
            "timestamp",
            "timestamp_ntz");
    /** From a Spark row, Hudi prints a memory address or layout for these, which is nothing to compare with. */
    private static final List<String> AVRO_ONLY =
            List.of("binary", "binary", "array<string>", "struct<n:int,t:string>", "map<string,date>");

    private static final List<String> ZONES =
            List.of("UTC", "GMT+8:00", "America/Denver", "Asia/Kathmandu", "Australia/Lord_Howe");
    private static final List<String> INPUT_FORMATS =
            List.of("yyyy-MM-dd'T'HH:mm:ssZ", "yyyy-MM-dd HH:mm:ss.SSS", "yyyyMMdd");

    @Property(seed = "1")
    void simple(@ForAll Random random) {
        Case test = new Case(random);
        test.keyFields(1).partitionFields(1).select("Simple", "SIMPLE").verify();
    }

    @Property(seed = "2")
    void complex(@ForAll Random random) {
        Case test = new Case(random);
        test.keyFields(1 + random.nextInt(3))
                .partitionFields(random.nextInt(4))
                .select("Complex", "COMPLEX")
                .verify();
    }

    @Property(seed = "3")
    void timestamp(@ForAll Random random) {
        Case test = new Case(random);
        test.keyFields(1)
                .set(PARTITION, test.timeField())
                .select("TimestampBased", "TIMESTAMP")
                .verify();
    }

    @Property(seed = "4")
    void custom(@ForAll Random random) {
        Case test = new Case(random);
        List<String> fields = new ArrayList<>();
        for (int i = random.nextInt(3); i > 0; i--) {
            fields.add(test.partitionField() + ":simple");
        }
        if (random.nextBoolean()) {
            fields.add(random.nextInt(fields.size() + 1), test.timeField() + ":TIMESTAMP");
        }
        test.keyFields(1 + random.nextInt(2))
                .set(PARTITION, String.join(", ", fields))
                .select("Custom", "CUSTOM")
                .verify();
    }

    @Property(seed = "5")
    void nonPartitioned(@ForAll Random random) {
        new Case(random)
                .keyFields(1 + random.nextInt(3))
                .partitionFields(random.nextInt(2))
                .select("Nonpartitioned", "NON_PARTITION")
                .verify();
    }

    @Property(seed = "6")
    void globalDelete(@ForAll Random random) {
        new Case(random)
                .keyFields(1 + random.nextInt(3))
                .partitionFields(1)
                .select("Global", "GLOBAL_DELETE")
                .verify();
    }

    @Property(seed = "7", tries = 5)
    void inferred(@ForAll Random random) {
        new Case(random)
                .keyFields(1 + random.nextInt(2))
                .partitionFields(random.nextInt(3))
                .verify();
    }

    @Property(seed = "8")
    void sqlWrappers(@ForAll Random random) {
        Case test = new Case(random);
        boolean mergeInto = random.nextInt(3) == 0;
        if (mergeInto) {
            HoodieRecord.HOODIE_META_COLUMNS.forEach(name -> test.type = test.type.add(name, DataTypes.StringType));
        }
        test.keyFields(1).set(GENERATOR, mergeInto ? MERGE_INTO_GENERATOR : SQL_GENERATOR);
        boolean simple = random.nextBoolean();
        List<String> names = new ArrayList<>();
        List<String> ddl = new ArrayList<>();
        for (int i = simple ? 1 : 1 + random.nextInt(2); i > 0; i--) {
            String type = test.values.oneOf(List.of("timestamp", "timestamp", "string", "date", "int"));
            names.add(test.column(type));
            ddl.add(names.get(names.size() - 1) + " " + type);
        }
        if (simple) {
            test.set(
                    SQL_ORIGIN,
                    "org.apache.hudi.keygen.Simple" + (random.nextBoolean() ? "Avro" : "") + "KeyGenerator");
        }
        test.set(PARTITION, String.join(",", names))
                .set(PARTITION_SCHEMA, String.join(",", ddl))
                .verify();
    }

    /** A schema and options under construction. */
    private static final class Case {
        private final Random random;
        private final RandomValues values;
        private final TypedProperties props = new TypedProperties();
        private final boolean rowBased;
        private StructType type = new StructType();
        private int dateText = -1;

        Case(Random random) {
            this.random = random;
            this.values = new RandomValues(random);
            this.rowBased = random.nextInt(4) == 0;
            for (String option : List.of(HIVE, ENCODE, CONSISTENT, "hoodie.write.complex.keygen.new.encoding")) {
                props.setProperty(option, String.valueOf(random.nextBoolean()));
            }
            props.setProperty("hoodie.write.table.version", values.oneOf(List.of("6", "8", "9")));
            props.setProperty(SLASH, String.valueOf(random.nextInt(3) == 0 && (!rowBased || props.getBoolean(HIVE))));
            if (rowBased) {
                props.setProperty(MERGER, SPARK_MERGER);
            }
        }

        Case set(String option, String value) {
            props.setProperty(option, value);
            return this;
        }

        Case select(String prefix, String generatorType) {
            int how = random.nextInt(rowBased ? 2 : 3);
            String suffix = prefix.equals("Global") ? "DeleteKeyGenerator" : "KeyGenerator";
            return how == 0
                    ? set(GENERATOR_TYPE, generatorType)
                    : set(GENERATOR, "org.apache.hudi.keygen." + prefix + (how == 2 ? "Avro" : "") + suffix);
        }

        Case keyFields(int count) {
            return set(KEY, fields(count, this::anyField));
        }

        Case partitionFields(int count) {
            return set(PARTITION, fields(count, this::partitionField));
        }

        private String fields(int count, Supplier<String> field) {
            return java.util.stream.Stream.generate(field)
                    .limit(count)
                    .collect(Collectors.joining(random.nextBoolean() ? "," : ", "));
        }

        String partitionField() {
            return !rowBased && random.nextInt(20) == 0 ? "absent" : anyField();
        }

        private String anyField() {
            String fieldType = values.oneOf(!rowBased && random.nextInt(6) == 0 ? AVRO_ONLY : SCALARS);
            return switch (random.nextInt(6)) {
                case 0 -> column("struct<other:int,x:" + fieldType + ">") + ".x";
                case 1 -> column("struct<x:struct<y:" + fieldType + ">>") + ".x.y";
                default -> column(fieldType);
            };
        }

        String column(String columnType) {
            String name = "c" + type.size();
            type = type.add(name, DataType.fromDDL(columnType), random.nextInt(5) > 0);
            return name;
        }

        String timeField() {
            String kind = values.oneOf(List.of(
                    "UNIX_TIMESTAMP", "EPOCHMILLISECONDS", "EPOCHMICROSECONDS", "SCALAR", "DATE_STRING", "MIXED"));
            String prefix = random.nextInt(5) == 0 ? "hoodie.deltastreamer.keygen.timebased." : TIME;
            set(prefix + "timestamp.type", kind);
            set(
                    prefix + "timestamp.scalar.time.unit",
                    values.oneOf(List.of("days", "HOURS", "seconds", "NANOSECONDS")));
            set(prefix + "input.dateformat", String.join(",", INPUT_FORMATS));
            set(
                    prefix + "output.dateformat",
                    values.oneOf(
                            List.of("yyyy/MM/dd", "YYYY-MM-dd hh", "yyyyMMddHHmm Z", "xxxx-'W'ww", "HH:mm:ss.SSS")));
            for (String zone : List.of("timezone", "input.timezone", "output.timezone")) {
                if (random.nextInt(3) == 0) {
                    set(prefix + zone, values.oneOf(ZONES));
                }
            }
            if (!kind.equals("DATE_STRING") && !kind.equals("MIXED")) {
                return column(values.oneOf(NUMBERS));
            }
            dateText = type.size();
            return column("string");
        }

        private InternalRow row() {
            InternalRow row = values.row(type);
            // A matched row of a MERGE INTO brings both its key and its path, and any other row neither.
            if (props.getString(GENERATOR, "").equals(MERGE_INTO_GENERATOR)
                    && (row.isNullAt(HoodieRecord.RECORD_KEY_META_FIELD_ORD)
                            || row.isNullAt(HoodieRecord.PARTITION_PATH_META_FIELD_ORD))) {
                row.setNullAt(HoodieRecord.RECORD_KEY_META_FIELD_ORD);
                row.setNullAt(HoodieRecord.PARTITION_PATH_META_FIELD_ORD);
            }
            if (dateText >= 0 && random.nextInt(20) > 0) {
                DateTime time = new DateTime(
                        random.nextLong(-20_000_000_000_000L, 4_000_000_000_000L),
                        DateTimeZone.forOffsetHours(random.nextInt(-11, 12)));
                row.update(dateText, UTF8String.fromString(time.toString(values.oneOf(INPUT_FORMATS))));
            }
            return row;
        }

        /** On a thread of its own: refusals are frequent, and each records the whole stack. */
        void verify() {
            CompletableFuture.runAsync(this::compareRows, task -> new Thread(task).start())
                    .join();
        }

        private void compareRows() {
            Schema source = Schemas.avro(type, "row");
            Schema writer = !rowBased && random.nextInt(3) == 0
                    ? Schemas.parse(source.toString().replace("-micros", "-millis"))
                    : source;
            // Hudi's conversion serves both sides: ours reads what WriterSchemaProjection leaves of the same record.
            var toAvro = AvroConversionUtils.createInternalRowToAvroConverter(type, Schemas.hudi(source), false);
            var toRow = AvroConversionUtils.createAvroToInternalRowConverter(
                    Schemas.hudi(writer), Schemas.sparkRow(writer));
            BaseKeyGenerator hudi =
                    (BaseKeyGenerator) HoodieSparkKeyGeneratorFactory.createKeyGenerator(TypedProperties.copy(props));
            TypedProperties withoutSchema = TypedProperties.copy(props);
            withoutSchema.remove(PARTITION_SCHEMA);
            BaseKeyGenerator withoutSqlPass =
                    (BaseKeyGenerator) HoodieSparkKeyGeneratorFactory.createKeyGenerator(withoutSchema);
            KeyExpressions keys = KeyExpressions.of(new KeySettings(props), writer);
            boolean inMillis = !writer.equals(source);
            Dataset<Row> rows =
                    TestSpark.session().createDataFrame(List.<Row>of(), inMillis ? Schemas.sparkRow(writer) : type);
            List<Attribute> input = Catalyst.output(rows);
            var recordKeys = Projections.of(Catalyst.expression(keys.recordKey(rows, "0")), input);
            var paths = Projections.of(Catalyst.expression(keys.partitionPath(rows)), input);
            for (int i = 0; i < ROWS; i++) {
                InternalRow given = row();
                GenericRecord asGiven = rowBased ? null : toAvro.apply(given);
                GenericRecord record = inMillis ? HoodieAvroUtils.rewriteRecordDeep(asGiven, writer) : asGiven;
                int from = i < INTERPRETED_ROWS ? 0 : 1;
                InternalRow row = inMillis ? toRow.apply(record).get() : given;
                Object key = outcome(() -> rowBased
                        ? ((SparkKeyGeneratorInterface) hudi)
                                .getRecordKey(given, type)
                                .toString()
                        : hudi.getRecordKey(record));
                Function<BaseKeyGenerator, String> pathBy = generator -> rowBased
                        ? ((SparkKeyGeneratorInterface) generator)
                                .getPartitionPath(given, type)
                                .toString()
                        : generator.getPartitionPath(record);
                Object path = outcome(() -> props.containsKey(PARTITION_SCHEMA)
                        ? withTrailingSlashesOf(pathBy.apply(withoutSqlPass), pathBy.apply(hudi))
                        : pathBy.apply(hudi));
                compare(key, recordKeys.subList(from, 2), row);
                // Under SQL's wrapper, Hudi repeats a refusal of the key when asked for the path.
                if (!(key instanceof RuntimeException && props.containsKey(SQL_ORIGIN))) {
                    compare(path, paths.subList(from, 2), row);
                }
            }
        }

        /** SQL's pass over a path drops them, and so changes the value. */
        private static String withTrailingSlashesOf(String before, String after) {
            String slashes = "/+\\z";
            return after.replaceAll(slashes, "")
                    + before.substring(before.replaceAll(slashes, "").length());
        }

        private void compare(Object expected, List<Function<InternalRow, Object>> projections, InternalRow row) {
            for (Function<InternalRow, Object> projection : projections) {
                Object actual = outcome(() -> projection.apply(row));
                boolean same = expected instanceof RuntimeException refusal
                        ? actual.getClass() == refusal.getClass()
                                && String.valueOf(((RuntimeException) actual).getMessage())
                                        .startsWith(String.valueOf(refusal.getMessage()))
                        : UTF8String.fromString((String) expected).equals(actual);
                if (!same) {
                    assertThat(actual)
                            .as(
                                    "%s of %s with %s in %s",
                                    row,
                                    type.toDDL(),
                                    props,
                                    TimeZone.getDefault().getID())
                            .isEqualTo(expected);
                }
            }
        }

        private static Object outcome(Supplier<Object> attempt) {
            try {
                return attempt.get();
            } catch (RuntimeException refusal) {
                return refusal;
            }
        }
    }
}
