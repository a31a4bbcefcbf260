package org.apache.hudi.dataframe.parquet;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Turns the stored values of one column into those of another type. */
record ValueConversion(LeafType stored, Function<Object, Object> function, PrimitiveType wanted, DataType wantedType) {
    static Optional<ValueConversion> between(
            String column, PrimitiveType stored, PrimitiveType wanted, TypeChanges changes) {
        DataType from = catalystType(stored);
        DataType to = catalystType(wanted);
        if (from == null || to == null) {
            return Optional.empty();
        }
        LeafType source = from instanceof DecimalType decimal
                ? new LeafType(
                        FieldShape.Kind.DECIMAL, stored.getPrimitiveTypeName(), decimal.precision(), decimal.scale())
                : new LeafType(requireNonNull(FieldShape.kindOf(stored, from)), stored.getPrimitiveTypeName(), 0, 0);
        return changes.of(column, from, to).map(function -> new ValueConversion(source, function, wanted, to));
    }

    /** Replaces {@code converted} by the values of {@code rows}. */
    void apply(ColumnRows rows, Values converted) {
        RowShredder values =
                new RowShredder(new MessageType("value", wanted), new StructType().add(wanted.getName(), wantedType));
        GenericInternalRow value = new GenericInternalRow(1);
        for (int i = 0; i < rows.valueCount(); i++) {
            value.update(0, function.apply(stored.read(rows.values(), rows.slot(i))));
            values.add(value);
        }
        converted.clear();
        converted.add(values.columns()[0].plain, 0, rows.valueCount());
    }

    /** Null for a type that no promotion starts from or ends in. */
    private static @Nullable DataType catalystType(PrimitiveType type) {
        LogicalTypeAnnotation meaning = SchemaMatch.meaning(type);
        if (meaning instanceof DecimalLogicalTypeAnnotation decimal) {
            return decimal.getPrecision() > DecimalType.MAX_PRECISION()
                    ? null
                    : new DecimalType(decimal.getPrecision(), decimal.getScale());
        }
        if (meaning != null) {
            return Map.<LogicalTypeAnnotation, DataType>of(
                            LogicalTypeAnnotation.stringType(), DataTypes.StringType,
                            LogicalTypeAnnotation.dateType(), DataTypes.DateType)
                    .get(meaning);
        }
        return switch (type.getPrimitiveTypeName()) {
            case INT32 -> DataTypes.IntegerType;
            case INT64 -> DataTypes.LongType;
            case FLOAT -> DataTypes.FloatType;
            case DOUBLE -> DataTypes.DoubleType;
            case BINARY -> DataTypes.BinaryType;
            case BOOLEAN, INT96, FIXED_LEN_BYTE_ARRAY -> null;
        };
    }
}
