package org.apache.hudi.dataframe.rows.schema;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.hudi.dataframe.shim.Schemas;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;

/** Converts the values that a file holds in one column, which may be a field or element inside another. */
public final class StoredConversions {
    private static final List<DataType> WIDENING =
            List.of(DataTypes.IntegerType, DataTypes.LongType, DataTypes.FloatType, DataTypes.DoubleType);

    private StoredConversions() {}

    /** As a query reads a file that is older than its column's type. Empty where only Hudi's reader can tell. */
    public static Optional<Function<Object, Object>> asRead(String column, DataType from, DataType to) {
        boolean widens = (from instanceof DecimalType stored && to instanceof DecimalType wider)
                ? stored.scale() == wider.scale() && stored.precision() <= wider.precision()
                : WIDENING.contains(from) && WIDENING.indexOf(from) < WIDENING.indexOf(to);
        return widens || from.equals(to) ? Optional.of(convert(from, place(column, to, false))) : Optional.empty();
    }

    /** For a write that promotes the column. It refuses a value that the new type cannot keep as it is. */
    public static Function<Object, Object> exact(String column, DataType from, DataType to) {
        return convert(from, place(column, to, true));
    }

    private static Function<Object, Object> convert(DataType from, SchemaPlace to) {
        return ScalarConversion.between(from, to)
                .<Function<Object, Object>>map(conversion -> conversion)
                .orElse(Function.identity());
    }

    private static SchemaPlace place(String column, DataType type, boolean exact) {
        return new SchemaPlace(column, Schemas.avro(type, "value"), type, false, exact);
    }
}
