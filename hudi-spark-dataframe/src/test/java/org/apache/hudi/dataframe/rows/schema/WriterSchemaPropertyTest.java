package org.apache.hudi.dataframe.rows.schema;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.hudi.AvroConversionUtils;
import org.apache.hudi.avro.HoodieAvroUtils;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.hudi.dataframe.shim.Schemas;
import org.apache.hudi.exception.SchemaCompatibilityException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Compares the projection with Hudi's conversion to Avro and rewrite, over random pairs of schemas. */
class WriterSchemaPropertyTest {
    /** Each input type with the writer types to try for it, some of which Hudi refuses. */
    private static final List<Map.Entry<String, List<String>>> CHANGES = List.of(
            Map.entry("boolean", List.of("boolean", "string")),
            Map.entry("tinyint", List.of("int", "bigint", "string")),
            Map.entry("smallint", List.of("int", "double")),
            Map.entry("int", List.of("int", "bigint", "float", "double", "string", "decimal(20,2)", "date")),
            Map.entry("bigint", List.of("bigint", "float", "double", "string", "decimal(30,4)", "int")),
            Map.entry("float", List.of("float", "double", "string", "decimal(30,2)")),
            Map.entry("double", List.of("double", "string", "decimal(30,2)")),
            Map.entry("string", List.of("string", "binary", "date", "decimal(10,1)")),
            Map.entry("binary", List.of("binary", "string")),
            Map.entry("decimal(10,2)", List.of("decimal(10,2)", "decimal(11,2)", "decimal(25,6)", "string")),
            Map.entry("decimal(38,18)", List.of("decimal(38,18)", "string")),
            Map.entry("date", List.of("date", "string", "int", "bigint")),
            Map.entry("timestamp", List.of("timestamp", "timestamp", "bigint", "string")),
            Map.entry("timestamp_ntz", List.of("timestamp_ntz", "timestamp_ntz", "timestamp")),
            Map.entry("void", List.of("int", "string", "array<int>")));

    private record Pair(DataType input, DataType writer) {}

    @Property(seed = "1", tries = 250, shrinking = ShrinkingMode.OFF)
    void givesHudisValuesAndRefusesWhatHudiRefuses(@ForAll Random random) {
        Pair pair = struct(random, 2);
        StructType inputType = (StructType) pair.input();
        Schema source = schemaOf(inputType);
        String writerJson = schemaOf(pair.writer()).toString();
        Schema writer = Schemas.parse(random.nextBoolean() ? writerJson.replace("-micros", "-millis") : writerJson);
        StructType writerType = Schemas.sparkRow(writer);
        List<Attribute> input = Scala.list(DataTypeUtils.toAttributes(inputType));

        List<Expression> columns = WriterSchemaProjection.expressions(input, writer);
        List<Expression> named = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            named.addAll(List.of(Literal.create(writerType.fieldNames()[i], DataTypes.StringType), columns.get(i)));
        }
        Expression all = new CreateNamedStruct(Scala.seq(named));
        assertThat(DataType.equalsIgnoreNullability(all.dataType(), writerType)).isTrue();

        var inputToAvro = AvroConversionUtils.createInternalRowToAvroConverter(inputType, Schemas.hudi(source), false);
        var toRow = AvroConversionUtils.createAvroToInternalRowConverter(Schemas.hudi(writer), writerType);
        // Compared as records in microseconds, which compare deeply and hide nothing that a row holds.
        var comparable = AvroConversionUtils.createInternalRowToAvroConverter(
                writerType, Schemas.hudi(schemaOf(writerType)), false);
        List<Function<InternalRow, Object>> projections = Projections.of(all, input);
        RandomValues values = new RandomValues(random);
        for (int i = 0; i < 60; i++) {
            InternalRow row = values.row(inputType);
            Object expected;
            try {
                GenericRecord record = HoodieAvroUtils.rewriteRecordDeep(inputToAvro.apply(row), writer);
                expected = GenericData.get().validate(writer, record)
                        ? comparable.apply(toRow.apply(record).get())
                        : "refused";
            } catch (RuntimeException refusal) {
                expected = "refused";
            }
            for (Function<InternalRow, Object> projection : projections) {
                Object actual;
                try {
                    actual = comparable.apply((InternalRow) projection.apply(row));
                } catch (SchemaCompatibilityException refusal) {
                    assertThat(refusal)
                            .message()
                            .contains("column '")
                            .containsAnyOf(Refusal.NULL_VALUE.tag(), Refusal.BAD_VALUE.tag());
                    actual = "refused";
                }
                assertThat(actual)
                        .as("%s from %s to %s", row, inputType, writer)
                        .isEqualTo(expected);
            }
        }
    }

    private static Pair any(Random random, int depth) {
        int shape = depth == 0 ? -1 : random.nextInt(7);
        if (shape == 0) {
            return struct(random, depth - 1);
        }
        if (shape == 1 || shape == 2) {
            Pair item = any(random, depth - 1);
            boolean given = random.nextBoolean() || item.input().equals(DataTypes.NullType);
            boolean allowed = random.nextInt(5) > 0;
            return shape == 1
                    ? new Pair(
                            DataTypes.createArrayType(item.input(), given),
                            DataTypes.createArrayType(item.writer(), allowed))
                    : new Pair(
                            DataTypes.createMapType(DataTypes.StringType, item.input(), given),
                            DataTypes.createMapType(DataTypes.StringType, item.writer(), allowed));
        }
        RandomValues values = new RandomValues(random);
        Map.Entry<String, List<String>> change = values.oneOf(CHANGES);
        return new Pair(DataType.fromDDL(change.getKey()), DataType.fromDDL(values.oneOf(change.getValue())));
    }

    private static Pair struct(Random random, int depth) {
        List<StructField> input = new ArrayList<>();
        List<StructField> writer = new ArrayList<>();
        for (int i = 1 + random.nextInt(3); i > 0; i--) {
            Pair field = any(random, depth);
            String name = "f" + i;
            boolean nullable = random.nextBoolean() || field.input().equals(DataTypes.NullType);
            input.add(DataTypes.createStructField(name, field.input(), nullable));
            boolean otherName = random.nextInt(10) == 0;
            writer.add(DataTypes.createStructField(
                    otherName ? name.toUpperCase(Locale.ROOT) : name,
                    field.writer(),
                    otherName || random.nextInt(5) > 0));
        }
        if (random.nextInt(4) == 0) {
            writer.add(DataTypes.createStructField("added", any(random, 0).writer(), true));
        }
        if (random.nextBoolean()) {
            Collections.shuffle(writer, random);
        }
        return new Pair(DataTypes.createStructType(input), DataTypes.createStructType(writer));
    }

    private static Schema schemaOf(DataType type) {
        return Schemas.avro(type, "row");
    }
}
