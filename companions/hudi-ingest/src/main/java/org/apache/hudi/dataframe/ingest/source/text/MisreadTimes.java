package org.apache.hudi.dataframe.ingest.source.text;

import static org.apache.spark.sql.functions.date_sub;
import static org.apache.spark.sql.functions.exists;
import static org.apache.spark.sql.functions.map_values;
import static org.apache.spark.sql.functions.year;

import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;

/** Spark takes a spreadsheet's day number, such as 45352, for a year, and an epoch's milliseconds for seconds. */
public final class MisreadTimes {
    public static final String ADVICE =
            "Write a date as 2026-01-31, or declare a long for a number that is not an epoch's seconds. ";

    private MisreadTimes() {}

    /** True where the value holds a date or time of an unlikely year. Empty if its type holds none. */
    public static Optional<Column> in(Column value, DataType type) {
        if (type instanceof DatetimeType) {
            // The last moment of 9999, a usual open end, lies in the next year east of Greenwich.
            Column day = value.cast(DataTypes.DateType);
            return Optional.of(year(date_sub(day, 1)).gt(9999).or(year(day).lt(0)));
        } else if (type instanceof StructType struct) {
            return Stream.of(struct.fields())
                    .flatMap(field -> in(value.getField(field.name()), field.dataType()).stream())
                    .reduce(Column::or);
        } else if (type instanceof MapType map) {
            return in(map_values(value), DataTypes.createArrayType(map.valueType()));
        } else if (type instanceof ArrayType array) {
            DataType element = array.elementType();
            return in(value.getItem(0), element)
                    .map(first -> exists(value, each -> in(each, element).orElseThrow()));
        }
        return Optional.empty();
    }
}
