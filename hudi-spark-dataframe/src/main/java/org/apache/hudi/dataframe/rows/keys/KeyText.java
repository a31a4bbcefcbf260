package org.apache.hudi.dataframe.rows.keys;

import java.util.Set;
import org.apache.hudi.dataframe.rows.schema.RowFunction;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.OctetLength;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

/** One field's value as it appears in a record key. */
final class KeyText {
    private static final Set<DataType> CAST_LIKE_JAVA = Set.of(
            DataTypes.NullType,
            DataTypes.BooleanType,
            DataTypes.ByteType,
            DataTypes.ShortType,
            DataTypes.IntegerType,
            DataTypes.LongType,
            DataTypes.FloatType,
            DataTypes.DoubleType);

    private KeyText() {}

    /** Null when the value is. */
    static Expression of(Expression value, FieldReader reader) {
        DataType type = value.dataType();
        if (CAST_LIKE_JAVA.contains(type)) {
            return Exprs.castToText(value);
        }
        if (type.equals(DataTypes.DateType)) {
            return CachedText.of(value, new Printed(reader));
        }
        RowFunction text = type.equals(DataTypes.StringType) ? new WellFormed() : new Printed(reader);
        return text.call(value, DataTypes.StringType);
    }

    /** Whether the text is null or empty, without computing it. */
    static Expression isBlank(Expression value) {
        DataType type = value.dataType();
        return type.equals(DataTypes.StringType) || type.equals(DataTypes.BinaryType)
                ? new Or(new IsNull(value), new EqualTo(new OctetLength(value), new Literal(0, DataTypes.IntegerType)))
                : new IsNull(value);
    }

    private record Printed(FieldReader reader) implements RowFunction, CachedText.Format {
        @Override
        public String text(Object value) {
            return reader.text(value);
        }

        @Override
        public UTF8String apply(Object value) {
            return UTF8String.fromString(text(value));
        }
    }

    /** Hudi's keys pass through Java strings, which replace malformed UTF-8. ASCII needs no such trip. */
    private record WellFormed() implements RowFunction {
        @Override
        public UTF8String apply(Object value) {
            UTF8String text = (UTF8String) value;
            Object base = text.getBaseObject();
            long offset = text.getBaseOffset();
            int bits = 0;
            for (int i = 0; i < text.numBytes(); i++) {
                bits |= Platform.getByte(base, offset + i);
            }
            return bits >= 0 ? text : UTF8String.fromString(text.toString());
        }
    }
}
