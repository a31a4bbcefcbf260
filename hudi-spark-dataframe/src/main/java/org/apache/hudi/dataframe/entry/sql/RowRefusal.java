package org.apache.hudi.dataframe.entry.sql;

import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.concat;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.raise_error;

import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.types.DataTypes;

/** The refusals of a statement that show only in its rows. */
final class RowRefusal {
    private RowRefusal() {}

    /** A value that fails the statement if it is evaluated, with a message that names the row. */
    static Column of(Refusal code, String before, Column row, String after) {
        return raise_error(concat(
                lit(before),
                coalesce(row.cast(DataTypes.StringType), lit("null")),
                lit(code.message(after + ". Nothing was written."))));
    }
}
