package org.apache.hudi.dataframe.parquet;

import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.types.DataType;

/** Says what becomes of the values of a column that a file holds as another type than its next version will. */
public interface TypeChanges {
    TypeChanges NONE = (column, from, to) -> Optional.empty();

    /**
     * A function of Catalyst values; empty if the column cannot be converted by itself.
     *
     * @param column with dots between the names on the way to it, where a list has an {@code element} and a map a {@code value}
     */
    Optional<Function<Object, Object>> of(String column, DataType from, DataType to);
}
