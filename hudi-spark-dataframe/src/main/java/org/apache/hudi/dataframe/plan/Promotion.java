package org.apache.hudi.dataframe.plan;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.dataframe.shim.Schemas;
import org.apache.hudi.exception.SchemaCompatibilityException;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;

/**
 * A stored column, or a field or element inside one, to which a write gives another type.
 *
 * @param column with dots between the names on the way to it
 */
public record Promotion(String column, DataType from, DataType to) implements Serializable {
    public static List<Promotion> between(Schema stored, Schema written) {
        return between("", Schemas.sparkRow(stored), Schemas.sparkRow(written)).toList();
    }

    private static Stream<Promotion> between(String path, DataType from, DataType to) {
        if (from instanceof StructType stored && to instanceof StructType written) {
            return Arrays.stream(written.fields())
                    .filter(field -> stored.getFieldIndex(field.name()).isDefined())
                    .flatMap(field -> between(
                            path.isEmpty() ? field.name() : path + "." + field.name(),
                            stored.apply(field.name()).dataType(),
                            field.dataType()));
        }
        if (from instanceof ArrayType stored && to instanceof ArrayType written) {
            return between(path + ".element", stored.elementType(), written.elementType());
        }
        if (from instanceof MapType stored && to instanceof MapType written) {
            return between(path + ".value", stored.valueType(), written.valueType());
        }
        return from.equals(to) ? Stream.empty() : Stream.of(new Promotion(path, from, to));
    }

    /**
     * Whether older files and their statistics are right under the new type, for every reader and writer. Otherwise a
     * value may not fit, the order may differ, or Hudi may keep a decimal's digits and move its point.
     */
    public boolean keepsFilesValid() {
        return addsDigits() || (from.equals(DataTypes.IntegerType) && to.equals(DataTypes.DoubleType));
    }

    /** Whether a value is printed as before, in a record key or a partition path. */
    public boolean keepsText() {
        return addsDigits()
                || (from.equals(DataTypes.FloatType) && to.equals(DataTypes.DoubleType))
                || (to.equals(DataTypes.StringType) && !from.equals(DataTypes.BinaryType));
    }

    private boolean addsDigits() {
        return (from.equals(DataTypes.IntegerType) && to.equals(DataTypes.LongType))
                || (from instanceof DecimalType stored
                        && to instanceof DecimalType written
                        && stored.scale() == written.scale()
                        && stored.precision() <= written.precision());
    }

    public SchemaCompatibilityException refusal(String because) {
        return new SchemaCompatibilityException(
                Refusal.TYPE_CHANGE.message("Cannot change column '" + column + "' from " + from.simpleString()
                        + " to " + to.simpleString() + ": " + because + ". Cast the column to " + from.simpleString()
                        + " in the batch, or overwrite the table."));
    }
}
