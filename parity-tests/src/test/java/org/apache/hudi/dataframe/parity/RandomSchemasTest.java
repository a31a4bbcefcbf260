package org.apache.hudi.dataframe.parity;

import static org.apache.hudi.dataframe.parity.harness.Options.COW;
import static org.apache.hudi.dataframe.parity.harness.Options.METADATA;
import static org.apache.hudi.dataframe.parity.harness.Options.MOR;
import static org.apache.hudi.dataframe.parity.harness.Options.PARQUET_LOGS;
import static org.apache.hudi.dataframe.parity.harness.Options.compactEvery;
import static org.apache.hudi.dataframe.parity.harness.Parity.table;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Date;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;
import net.jqwik.api.Tuple;
import org.apache.hudi.dataframe.parity.harness.Batch;
import org.apache.hudi.dataframe.parity.harness.Parity;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Random nested schemas and values: legacy writes, the native writer merges, and the other way round. */
@PropertyDefaults(shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
class RandomSchemasTest {
    private static final int ROWS = 8;

    @Property(tries = 1, seed = "21")
    void survivesACopyOnWriteMerge(@ForAll("batches") Batch batch) {
        merge(table(COW).byLegacy(), batch);
    }

    @Property(tries = 1, seed = "22")
    void survivesALogAppend(@ForAll("batches") Batch batch) {
        merge(table(MOR), batch);
    }

    @Tag("wide")
    @Property(tries = 8, seed = "23")
    void survivesBothWritersInTurn(@ForAll("batches") Batch batch, @ForAll("layouts") String layout) {
        merge(table(layout), batch)
                .byLegacy()
                .write(withIds(batch, 0, 2, 2))
                .write(withIds(batch, 2, 4, 0))
                .expectCount(5);
    }

    @Provide
    Arbitrary<String> layouts() {
        return Arbitraries.of(COW, COW + METADATA, MOR + compactEvery(3), MOR + PARQUET_LOGS);
    }

    @Provide
    Arbitrary<Batch> batches() {
        return types(3).list().ofSize(10).flatMap(types -> {
            StructType schema = StructType.fromDDL("id int, p string");
            for (DataType type : types) {
                schema = schema.add("c" + schema.size(), type);
            }
            StructType all = schema;
            return fieldValues(all)
                    .list()
                    .ofSize(ROWS)
                    .map(rows -> Batch.of(all, rows.stream()).set("p", "a"));
        });
    }

    private static Parity merge(Parity table, Batch batch) {
        return table.write(withIds(batch, 0, 5, 0))
                .write(withIds(batch, 5, 7, 1))
                .expectCounts("_step", "1=3 2=2");
    }

    /** The rows in a range of positions, numbered from the given id. */
    private static Batch withIds(Batch batch, int from, int to, int firstId) {
        PrimitiveIterator.OfInt ids = IntStream.range(firstId, firstId + ROWS).iterator();
        return new Batch(batch.schema(), batch.rows().subList(from, to), 1).compute("id", row -> ids.nextInt());
    }

    private static Arbitrary<DataType> types(int depth) {
        Arbitrary<DataType> atomic = Arbitraries.of(
                        "boolean",
                        "byte",
                        "short",
                        "int",
                        "long",
                        "float",
                        "double",
                        "string",
                        "binary",
                        "date",
                        "timestamp",
                        "timestamp_ntz",
                        "decimal(7,2)",
                        "decimal(16,4)",
                        "decimal(30,10)")
                .map(DataType::fromDDL);
        if (depth == 0) {
            return atomic;
        }
        Arbitrary<DataType> inner = types(depth - 1);
        // Two fields or more: legacy cannot merge an array of one-field structs.
        Arbitrary<DataType> struct = inner.list()
                .ofMinSize(2)
                .ofMaxSize(3)
                .map(fields -> new StructType(IntStream.range(0, fields.size())
                        .mapToObj(i -> DataTypes.createStructField("f" + i, fields.get(i), true))
                        .toArray(StructField[]::new)));
        return Arbitraries.frequencyOf(
                Tuple.of(3, atomic),
                Tuple.of(1, struct),
                Tuple.of(1, inner.map(DataTypes::createArrayType)),
                Tuple.of(1, inner.map(value -> DataTypes.createMapType(DataTypes.StringType, value))));
    }

    private static Arbitrary<Object[]> fieldValues(StructType struct) {
        List<Arbitrary<Object>> fields = Stream.of(struct.fields())
                .map(field -> values(field.dataType()).injectNull(0.2))
                .toList();
        return Combinators.combine(fields).as(List::toArray);
    }

    /** Array elements are never null, which legacy's default list encoding cannot hold. */
    private static Arbitrary<Object> values(DataType type) {
        if (type instanceof StructType struct) {
            return fieldValues(struct).map(RowFactory::create);
        } else if (type instanceof ArrayType array) {
            return values(array.elementType()).list().ofMaxSize(3).map(Scala::seq);
        } else if (type instanceof MapType map) {
            return Arbitraries.maps(
                            Arbitraries.of("", "k", "ü"),
                            values(map.valueType()).injectNull(0.2))
                    .ofMaxSize(3)
                    .map(Scala::map);
        } else if (type instanceof DecimalType decimal) {
            BigInteger limit = BigInteger.TEN.pow(decimal.precision()).subtract(BigInteger.ONE);
            return Arbitraries.bigIntegers()
                    .between(limit.negate(), limit)
                    .map(digits -> new BigDecimal(digits, decimal.scale()));
        }
        Arbitrary<Instant> instants = Arbitraries.longs()
                .between(-2_000_000_000_000_000L, 8_000_000_000_000_000L)
                .map(micros -> Instant.EPOCH.plus(micros, ChronoUnit.MICROS));
        Arbitrary<?> values =
                switch (type.typeName()) {
                    case "boolean" -> Arbitraries.of(true, false);
                    case "byte" -> Arbitraries.bytes();
                    case "short" -> Arbitraries.shorts();
                    case "integer" -> Arbitraries.integers();
                    case "long" -> Arbitraries.longs();
                    case "float" ->
                        Arbitraries.floats().withStandardSpecialValues().withSpecialValue(-0.0f);
                    case "double" ->
                        Arbitraries.doubles().withStandardSpecialValues().withSpecialValue(-0.0);
                    case "string" ->
                        Arbitraries.of("", "a", "é", "Ａ", "🌲", " ", "\0")
                                .list()
                                .ofMaxSize(6)
                                .map(parts -> String.join("", parts));
                    case "binary" -> Arbitraries.bytes().array(byte[].class).ofMaxSize(6);
                    case "date" -> instants.map(instant -> Date.valueOf(LocalDate.ofInstant(instant, ZoneOffset.UTC)));
                    case "timestamp" -> instants.map(Timestamp::from);
                    case "timestamp_ntz" -> instants.map(instant -> LocalDateTime.ofInstant(instant, ZoneOffset.UTC));
                    default -> throw new IllegalArgumentException("No values for " + type);
                };
        return values.asGeneric();
    }
}
