package org.apache.hudi.dataframe.stages.dedup;

import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import org.apache.hudi.dataframe.accounting.Count;
import org.apache.hudi.dataframe.accounting.Counts;
import org.apache.hudi.dataframe.accounting.Tally;
import org.apache.hudi.dataframe.rows.RowIterator;
import org.apache.hudi.dataframe.stages.RowStage;
import org.apache.hudi.dataframe.stages.input.BatchColumn;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** Reduces each run of rows of one record to a single row. It holds two rows at a time, however long the run is. */
record Reduction(List<BatchColumn> identity, Rule rule, Tally<Counts> tally) implements RowStage.Step {

    /** Makes, in each task, the function from an earlier and a later version to the row that stands for both. */
    interface Rule extends Supplier<BinaryOperator<InternalRow>>, Serializable {}

    @Override
    public Iterator<InternalRow> apply(Iterator<InternalRow> input) {
        RowIterator<InternalRow> rows = RowIterator.of(input);
        BinaryOperator<InternalRow> combine = rule.get();
        Counts counts = new Counts();
        return new RowIterator<InternalRow>() {
            @Override
            protected @Nullable InternalRow advance() {
                if (!rows.hasNext()) {
                    tally.add(counts);
                    return null;
                }
                InternalRow kept = rows.next().copy();
                while (rows.hasNext() && sameRecord(kept, rows.peek())) {
                    kept = combine.apply(kept, rows.next().copy());
                    counts.increment(Count.SUPERSEDED);
                }
                return kept;
            }
        };
    }

    private boolean sameRecord(InternalRow left, InternalRow right) {
        for (BatchColumn column : identity) {
            int at = column.index();
            boolean same = column == BatchColumn.KEY_HASH
                    ? left.getLong(at) == right.getLong(at)
                    : Objects.equals(left.getUTF8String(at), right.getUTF8String(at));
            if (!same) {
                return false;
            }
        }
        return true;
    }
}
