package org.apache.hudi.dataframe.stages.dedup;

import java.util.function.BinaryOperator;
import org.apache.hudi.dataframe.plan.EventOrder;
import org.apache.hudi.dataframe.plan.MergeRules;
import org.apache.hudi.dataframe.stages.input.BatchColumn;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/**
 * Picks the version with the higher ordering value, and the later one of a tie. A row without a value loses to any that
 * has one, but a delete without a value beats every row before it.
 */
record LatestWins(DataType orderingType, EventOrder order) implements BinaryOperator<InternalRow> {
    static LatestWins of(MergeRules rules, StructType rowType) {
        DataType orderingType = rowType.apply(BatchColumn.ORDERING.index()).dataType();
        return new LatestWins(orderingType, new EventOrder(rules, orderingType));
    }

    /** Picks the earlier row of a tie. */
    BinaryOperator<InternalRow> reversed() {
        return (earlier, later) -> apply(later, earlier);
    }

    @Override
    public InternalRow apply(InternalRow earlier, InternalRow later) {
        Object value = later.get(BatchColumn.ORDERING.index(), orderingType);
        boolean unorderedDelete = value == null && later.getBoolean(BatchColumn.IS_DELETE.index());
        return !unorderedDelete && order.isBelow(value, earlier.get(BatchColumn.ORDERING.index(), orderingType))
                ? earlier
                : later;
    }
}
