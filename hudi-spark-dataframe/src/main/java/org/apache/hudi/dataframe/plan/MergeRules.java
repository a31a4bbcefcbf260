package org.apache.hudi.dataframe.plan;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieTableType;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.util.collection.Pair;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.dataframe.rows.schema.Columns;
import org.apache.hudi.dataframe.shim.Catalyst;
import org.apache.hudi.dataframe.shim.HudiMerger;
import org.apache.hudi.exception.HoodieException;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * How two versions of a row combine, and what marks a row as a delete.
 *
 * @param orderingFields empty when the later write always wins
 * @param deleteMarker a column and the text in it that marks a delete, besides {@code _hoodie_is_deleted}
 * @param unavailableValue the text that stands in a row for a value that has not changed
 * @param hudi the same rules, for Hudi's own readers and mergers
 */
public record MergeRules(
        Mode mode,
        List<String> orderingFields,
        @Nullable Pair<String, String> deleteMarker,
        @Nullable String unavailableValue,
        HoodieTableType tableType,
        HudiMerger.Settings hudi)
        implements Serializable {

    public enum Mode {
        /** One version wins whole. */
        WHOLE_ROWS,
        /** Columns that the winner leaves out are taken from the loser. */
        PARTIAL_UPDATES,
        /** The same by a payload class, which works on Avro records only. */
        PARTIAL_PAYLOAD,
        /** Another payload class decides. These do not look at the ordering value of a delete. */
        OTHER_PAYLOAD
    }

    public boolean usesPayload() {
        return mode == Mode.PARTIAL_PAYLOAD || mode == Mode.OTHER_PAYLOAD;
    }

    /** Whether a delete with a lower ordering value is ignored. */
    public boolean ordersDeletes() {
        return mode != Mode.OTHER_PAYLOAD;
    }

    /** Whether versions are folded into one row, instead of one of them winning whole. */
    public boolean folds() {
        return mode != Mode.WHOLE_ROWS;
    }

    /** Whether a null in a new version is filled in from an older one. */
    public boolean fillsNulls() {
        return (mode == Mode.PARTIAL_UPDATES || mode == Mode.PARTIAL_PAYLOAD) && unavailableValue == null;
    }

    /** Whether versions can wait in logs, to be merged by a reader. */
    public boolean logs() {
        return tableType == HoodieTableType.MERGE_ON_READ;
    }

    /** A row's ordering value: one field, a struct of several, or null for none. */
    public Expression ordering(Function<String, Optional<Expression>> columns) {
        return ordering(orderingFields, columns);
    }

    public static Expression ordering(List<String> orderingFields, Function<String, Optional<Expression>> columns) {
        List<Expression> fields = new ArrayList<>();
        for (String field : orderingFields) {
            fields.add(Columns.path(columns, field)
                    .orElseThrow(() -> new HoodieException(Refusal.MISSING_COLUMN.message("Cannot order rows by "
                            + HoodieTableConfig.ORDERING_FIELDS.key() + "=" + String.join(",", orderingFields)
                            + ": field '" + field + "' is not in the schema"))));
        }
        if (fields.isEmpty()) {
            return new Literal(null, DataTypes.IntegerType);
        }
        return fields.size() == 1 ? fields.get(0) : Catalyst.struct(fields);
    }

    /** True for a row that asks for its key to be deleted; empty if no row of this schema can. */
    public Optional<Expression> isDelete(Function<String, Optional<Expression>> columns) {
        List<Expression> markers = new ArrayList<>();
        columns.apply(HoodieRecord.HOODIE_IS_DELETED_FIELD)
                .ifPresent(flag -> markers.add(new EqualNullSafe(flag, Literal.TrueLiteral())));
        if (deleteMarker != null) {
            Literal marker = Literal.create(deleteMarker.getRight(), DataTypes.StringType);
            Columns.path(columns, deleteMarker.getLeft())
                    .ifPresent(field -> markers.add(new EqualNullSafe(Catalyst.asString(field), marker)));
        }
        return markers.stream().reduce(Or::new);
    }
}
