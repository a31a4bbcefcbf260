package org.apache.hudi.dataframe.entry.sql;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.dataframe.plan.Input;
import org.apache.hudi.dataframe.rows.schema.Columns;
import org.apache.hudi.dataframe.shim.Catalyst;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * The columns of rows that each insert, update or delete one row: the table's own, the place of the stored row, which is
 * null for an insert, and two flags.
 */
final class Effects {
    static final String KEY = HoodieRecord.RECORD_KEY_METADATA_FIELD;
    static final String PATH = HoodieRecord.PARTITION_PATH_METADATA_FIELD;
    static final String FILE = HoodieRecord.FILENAME_METADATA_FIELD;
    static final String SEQUENCE_NUMBER = HoodieRecord.COMMIT_SEQNO_METADATA_FIELD;

    /** Together these name one stored row. */
    static final List<String> PLACE = List.of(KEY, PATH, FILE, SEQUENCE_NUMBER);

    /** True for an update that may give its row another partition value. */
    static final String MAY_MOVE = "_hoodie_merge_may_move";

    private Effects() {}

    static Column key() {
        return col(KEY);
    }

    static Column inserts() {
        return key().isNull();
    }

    static Column deletes() {
        return col(Input.DELETE_COLUMN);
    }

    static Dataset<Row> none(Target target) {
        return asTheyAre(target.table().spark().createDataFrame(List.<Row>of(), type(target)));
    }

    private static StructType type(Target target) {
        StructType type = target.rowType();
        for (String name : PLACE) {
            type = type.add(name, DataTypes.StringType);
        }
        return type.add(Input.DELETE_COLUMN, DataTypes.BooleanType, false).add(MAY_MOVE, DataTypes.BooleanType, false);
    }

    /** Without any other columns, and in the table's types. */
    static Dataset<Row> only(Target target, Dataset<Row> rows) {
        StructType type = type(target);
        Function<String, Optional<Expression>> columns = Columns.of(Catalyst.output(rows));
        return Retyping.to(
                type,
                rows.select(Arrays.stream(type.fieldNames())
                        .map(name -> Catalyst.column(columns.apply(name).orElseThrow()))
                        .toArray(Column[]::new)));
    }

    /** As rows of {@link RowForm#MERGED}, where no row moves and no key is inserted twice. */
    static Dataset<Row> asTheyAre(Dataset<Row> effects) {
        return effects.drop(MAY_MOVE).withColumn(Input.MOVES_OUT_COLUMN, lit(false));
    }
}
