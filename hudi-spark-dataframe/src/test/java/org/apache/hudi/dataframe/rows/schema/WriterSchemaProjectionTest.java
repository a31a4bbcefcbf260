package org.apache.hudi.dataframe.rows.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.apache.avro.Schema;
import org.apache.hudi.dataframe.TestSpark;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.dataframe.shim.Catalyst;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.hudi.dataframe.shim.Schemas;
import org.apache.hudi.exception.SchemaCompatibilityException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.UserDefinedType;
import org.apache.spark.sql.types.VarcharType;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.Test;

class WriterSchemaProjectionTest {
    @Test
    void columnsOfTheRightTypeCostNothing() {
        Dataset<Row> input = input("id", "array(named_struct('a', id)) as nested", "timestamp_seconds(id) as at");
        Schema writer = schema("id bigint, nested array<struct<a:bigint>>, at timestamp");
        assertThat(WriterSchemaProjection.columns(input, writer).stream().map(Catalyst::expression))
                .containsExactlyElementsOf(
                        Scala.<Expression>list(input.queryExecution().analyzed().output()));
    }

    @Test
    void reordersWidensAndFillsWhateverTheInputsNamesAre() {
        Dataset<Row> input = input(
                "float(1.1) as f", "array(named_struct('b', int(id))) as n", "id as `a.b`", "id as `x``y`", "5 as F");
        Dataset<Row> rows = project(input, schema("m string, n array<struct<a:int,b:string>>, F bigint, f double"));
        assertThat(rows.columns()).containsExactly("m", "n", "F", "f");
        assertThat(rows.toJSON().first()).isEqualTo("{\"n\":[{\"b\":\"0\"}],\"F\":5,\"f\":1.1}");
    }

    @Test
    void missingColumnsTakeTheirDefaults() {
        Schema writer = record("""
                {"name": "n", "type": "long", "default": 7},
                {"name": "s", "type": ["string", "null"], "default": "none"},
                {"name": "a", "type": {"type": "array", "items": "int"}, "default": [1, 2]}""");
        assertThat(project(input("id"), writer).toJSON().first()).isEqualTo("{\"n\":7,\"s\":\"none\",\"a\":[1,2]}");
        assertThatThrownBy(() -> project(input("id"), schema("id bigint, must int not null")))
                .isInstanceOf(SchemaCompatibilityException.class)
                .hasMessageContainingAll(Refusal.MISSING_COLUMN.tag(), "Field must ");
    }

    @Test
    void nullInARequiredFieldIsRefusedByName() {
        assertRefused(input("nullif(id, 1) as v"), schema("v bigint not null"), Refusal.NULL_VALUE, "column 'v'");
        assertRefused(
                input("array(named_struct('a', nullif(id, 1))) as v"),
                schema("v array<struct<a:bigint not null>>"),
                Refusal.NULL_VALUE,
                "column 'v.element.a'");
    }

    @Test
    void valueThatDoesNotFitIsRefusedByName() {
        assertRefused(
                input("concat('x', id) as v"),
                schema("v date"),
                Refusal.BAD_VALUE,
                "value 'x0' to column 'v' of type date");
        assertRefused(
                input("cast(id + 100 as decimal(10,2)) as v"),
                schema("v decimal(4,2)"),
                Refusal.BAD_VALUE,
                "column 'v'");
        Schema enumerated = record("""
                {"name": "v", "type": {"type": "enum", "name": "e", "symbols": ["x0"]}}""");
        assertRefused(input("concat('x', id) as v"), enumerated, Refusal.BAD_VALUE, "value 'x1' to column 'v'");
    }

    /** Hudi's rewrite gives 0.150 here. */
    @Test
    void decimalKeepsItsValueWhenOnlyTheScaleGrows() {
        Dataset<Row> rows = project(input("cast(id + 1.5 as decimal(10,2)) as v"), schema("v decimal(11,3)"));
        assertThat(rows.first().getDecimal(0)).isEqualTo("1.500");
    }

    @Test
    void varcharAndUserDefinedTypesBecomeWhatTheyAreStoredAs() {
        StructType type = new StructType().add("v", new VarcharType(5)).add("u", new Celsius());
        List<Attribute> input = Scala.list(DataTypeUtils.toAttributes(type));
        List<Expression> columns = WriterSchemaProjection.expressions(input, schema("v string, u double"));
        assertThat(columns.stream().map(Expression::dataType))
                .containsExactly(DataTypes.StringType, DataTypes.DoubleType);
        Object[] values = {UTF8String.fromString("abc"), 21.5};
        for (int i = 0; i < values.length; i++) {
            for (var projection : Projections.of(columns.get(i), input)) {
                assertThat(projection.apply(new GenericInternalRow(values))).isEqualTo(values[i]);
            }
        }
    }

    private static final class Celsius extends UserDefinedType<Double> {
        private static final long serialVersionUID = 1L;

        @Override
        public DataType sqlType() {
            return DataTypes.DoubleType;
        }

        @Override
        public Object serialize(Double degrees) {
            return degrees;
        }

        @Override
        public Double deserialize(Object degrees) {
            return (Double) degrees;
        }

        @Override
        public Class<Double> userClass() {
            return Double.class;
        }
    }

    private static void assertRefused(Dataset<Row> input, Schema writer, Refusal code, String named) {
        assertThatThrownBy(() -> project(input, writer).collectAsList())
                .cause()
                .isInstanceOf(SchemaCompatibilityException.class)
                .hasMessageContainingAll(code.tag(), named);
    }

    private static Dataset<Row> input(String... columns) {
        return TestSpark.session().range(0, 2, 1, 1).selectExpr(columns);
    }

    private static Dataset<Row> project(Dataset<Row> input, Schema writer) {
        return input.select(WriterSchemaProjection.columns(input, writer).toArray(Column[]::new));
    }

    private static Schema schema(String ddl) {
        return Schemas.avro(StructType.fromDDL(ddl), "row");
    }

    private static Schema record(String fields) {
        return Schemas.parse("{\"type\": \"record\", \"name\": \"row\", \"fields\": [" + fields + "]}");
    }
}
