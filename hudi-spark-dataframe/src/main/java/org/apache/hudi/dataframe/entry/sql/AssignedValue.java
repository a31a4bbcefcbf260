package org.apache.hudi.dataframe.entry.sql;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.dataframe.shim.Catalyst;
import org.apache.hudi.dataframe.shim.LogicalPlans;
import org.apache.hudi.exception.HoodieException;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;

/** Gives an assigned value its column's type. Struct fields go by name at every depth, where a cast goes by position. */
record AssignedValue(SQLConf conf, String column, DataType columnType) {
    /** The result may allow nulls where the column does not; {@link Retyping} refuses them. */
    Expression of(Expression assigned) {
        Expression value = arranged(LogicalPlans.asWritten(assigned), columnType);
        return DataType.equalsIgnoreNullability(value.dataType(), columnType)
                ? value
                : LogicalPlans.strictCast(value, columnType.asNullable(), conf.sessionLocalTimeZone());
    }

    /** The same instance if every field is in its place. */
    private Expression arranged(Expression value, DataType type) {
        if (inPlace(value.dataType(), type)) {
            return value;
        }
        if (type instanceof ArrayType list) {
            return LogicalPlans.mapElements(value, element -> arranged(element, list.elementType()));
        }
        if (type instanceof MapType map) {
            return LogicalPlans.mapValues(
                    LogicalPlans.mapKeys(value, key -> arranged(key, map.keyType())),
                    entry -> arranged(entry, map.valueType()));
        }
        StructType struct = (StructType) type;
        List<Integer> places = places((StructType) value.dataType(), struct);
        Expression fields = Catalyst.struct(IntStream.range(0, struct.size())
                .mapToObj(i -> arranged(
                        Catalyst.field(value, places.get(i)), struct.apply(i).dataType()))
                .toList());
        return new If(new IsNull(value), new Literal(null, fields.dataType()), fields);
    }

    private boolean inPlace(DataType given, DataType wanted) {
        if (given instanceof ArrayType from && wanted instanceof ArrayType to) {
            return inPlace(from.elementType(), to.elementType());
        }
        if (given instanceof MapType from && wanted instanceof MapType to) {
            return inPlace(from.keyType(), to.keyType()) && inPlace(from.valueType(), to.valueType());
        }
        if (given instanceof StructType from && wanted instanceof StructType to) {
            List<Integer> places = places(from, to);
            return IntStream.range(0, to.size())
                    .allMatch(i -> places.get(i) == i
                            && inPlace(from.apply(i).dataType(), to.apply(i).dataType()));
        }
        return true;
    }

    /** For each wanted field, the position of the given one that it takes. */
    private List<Integer> places(StructType given, StructType wanted) {
        List<Integer> byName = Arrays.stream(wanted.fieldNames())
                .map(name -> IntStream.range(0, given.size())
                        .filter(i ->
                                (Boolean) conf.resolver().apply(given.apply(i).name(), name))
                        .findFirst()
                        .orElse(-1))
                .toList();
        if (given.size() == wanted.size()) {
            if (!byName.contains(-1)) {
                return byName;
            }
            // Spark calls the third field col3 if it has no name, as in struct(lo, hi, 1).
            if (byName.stream().allMatch(place -> place < 0)
                    || IntStream.range(0, given.size())
                            .allMatch(i -> byName.get(i) == i
                                    || (byName.get(i) < 0
                                            && given.apply(i).name().equals("col" + (i + 1))))) {
                return IntStream.range(0, given.size()).boxed().toList();
            }
        }
        throw new HoodieException(Refusal.STRUCT_FIELDS.message(
                "Cannot assign the fields " + List.of(given.fieldNames()) + " to the fields "
                        + List.of(wanted.fieldNames()) + " of column " + column
                        + ". Give each field by its name, as named_struct does. Nothing was written."));
    }
}
