package org.apache.hudi.dataframe.dedup;

import java.io.Serializable;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hudi.dataframe.batch.BatchColumn;
import org.apache.hudi.dataframe.batch.KeyedRows;
import org.apache.hudi.dataframe.compat.Catalyst;
import org.apache.hudi.dataframe.plan.Count;
import org.apache.hudi.dataframe.plan.Counts;
import org.apache.hudi.dataframe.plan.RowIterator;
import org.apache.hudi.dataframe.plan.RowStage;
import org.apache.hudi.dataframe.plan.Tally;
import org.apache.hudi.dataframe.plan.WriteContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** Reduces the batch to one row for each record. Takes rows shuffled by key, and gives them sorted by key. */
public final class Dedup {
    private Dedup() {}

    public static SparkPlan apply(WriteContext write, SparkPlan rows) {
        List<Expression> identity = BatchColumn.identity(rows, write.settings().globalIndex());
        Attribute position = BatchColumn.INPUT_POSITION.in(rows);
        if (!write.settings().deduplicates()) {
            return sort(identity, List.of(Catalyst.ascending(position)), rows);
        }
        if (write.rules().folds() && !write.settings().deletes()) {
            SparkPlan inInputOrder = sort(identity, List.of(Catalyst.ascending(position)), rows);
            return new RowStage("HoodieFold", rows.output(), inInputOrder, new Fold(write, rows.schema()));
        }
        List<SortOrder> latestFirst =
                List.of(Catalyst.descending(BatchColumn.ORDERING.in(rows)), Catalyst.descending(position));
        SparkPlan sorted = sort(identity, latestFirst, rows);
        if (mayDeleteUnordered(write, rows)) {
            sorted = sinceUnorderedDelete(write, identity, sorted);
        }
        SparkPlan ranked = Catalyst.rowNumber("version", identity, latestFirst, sorted);
        int version = ranked.output().size() - 1;
        return keep("HoodieKeepLatest", write, ranked, row -> row.getInt(version) == 1);
    }

    private static boolean mayDeleteUnordered(WriteContext write, SparkPlan rows) {
        return !write.settings().deletes()
                && !write.rules().orderingFields().isEmpty()
                && BatchColumn.ORDERING.in(rows).nullable()
                && KeyedRows.mayDelete(write);
    }

    /** A delete without an ordering value beats every row before it and none after it, which no one order can say. */
    private static SparkPlan sinceUnorderedDelete(WriteContext write, List<Expression> identity, SparkPlan rows) {
        Expression unordered = new And(BatchColumn.IS_DELETE.in(rows), new IsNull(BatchColumn.ORDERING.in(rows)));
        Expression position =
                new If(unordered, BatchColumn.INPUT_POSITION.in(rows), new Literal(-1L, DataTypes.LongType));
        SparkPlan marked = Catalyst.groupMax("last_unordered_delete", position, identity, rows);
        int last = marked.output().size() - 1;
        return keep(
                "HoodieDropDeleted",
                write,
                marked,
                row -> row.getLong(BatchColumn.INPUT_POSITION.index()) >= row.getLong(last));
    }

    private static SparkPlan sort(List<Expression> identity, List<SortOrder> within, SparkPlan rows) {
        return Catalyst.sort(
                Stream.concat(identity.stream().map(Catalyst::ascending), within.stream())
                        .toList(),
                rows);
    }

    private interface RowTest extends Predicate<InternalRow>, Serializable {}

    /** A filter that accounts for the rows that it drops. */
    private static SparkPlan keep(String name, WriteContext write, SparkPlan rows, RowTest test) {
        Tally<Counts> tally = write.ledger().open();
        return new RowStage(name, rows.output(), rows, input -> new RowIterator<InternalRow>() {
            private final Counts counts = new Counts();

            @Override
            protected @Nullable InternalRow advance() {
                while (input.hasNext()) {
                    InternalRow row = input.next();
                    if (test.test(row)) {
                        return row;
                    }
                    counts.increment(Count.SUPERSEDED);
                }
                tally.add(counts);
                return null;
            }
        });
    }
}
