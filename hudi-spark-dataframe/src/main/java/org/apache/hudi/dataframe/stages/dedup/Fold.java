package org.apache.hudi.dataframe.stages.dedup;

import java.util.Optional;
import java.util.function.BinaryOperator;
import org.apache.hudi.common.model.HoodieKey;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.plan.EventOrder;
import org.apache.hudi.dataframe.plan.MergeRules;
import org.apache.hudi.dataframe.rows.schema.Columns;
import org.apache.hudi.dataframe.rows.schema.UnavailableValues;
import org.apache.hudi.dataframe.shim.AvroRecords;
import org.apache.hudi.dataframe.shim.HudiMerger;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.hudi.dataframe.stages.input.BatchColumn;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.StructType;

/** Folds two versions of a key into one row with Hudi's own merger, for merge modes that combine columns. */
final class Fold implements BinaryOperator<InternalRow> {
    private final MergeRules rules;
    private final StructType rowType;
    private final AvroRecords records;
    private final HudiMerger merger;
    private final UnsafeProjection toUnsafe;
    private final Expression ordering;
    private final LatestWins latest;
    private final Optional<UnavailableValues> unavailable;

    Fold(HoodieWriteConfig config, MergeRules rules, StructType rowType) {
        this.rules = rules;
        this.rowType = rowType;
        this.records = new AvroRecords(config, rules.orderingFields(), AvroRecords.Kind.WRAPPED);
        this.merger = new HudiMerger(rules.hudi(), records);
        this.toUnsafe = UnsafeProjection.create(rowType);
        this.ordering = rules.ordering(Columns.of(records.type()));
        this.latest = LatestWins.of(rules, rowType);
        this.unavailable = Optional.ofNullable(rules.unavailableValue())
                .map(value -> new UnavailableValues(value, records.type()));
    }

    @Override
    public InternalRow apply(InternalRow earlier, InternalRow later) {
        if (isDelete(later) && EventOrder.looksUnordered(ordering.eval(data(later))) && rules.ordersDeletes()) {
            return latest.apply(earlier, later);
        }
        HudiMerger.Result merged = merger.merge(record(earlier), record(later));
        if (!(merged instanceof HudiMerger.Combined combined)) {
            return merged instanceof HudiMerger.Deleted && isDelete(later) ? later : earlier;
        }
        InternalRow data = combined.data();
        if (unavailable.isPresent() && !isDelete(earlier)) {
            // The payload class fills these in from a stored row, but not from another row of the batch.
            data = unavailable.get().filled(data, data(earlier));
        }
        Object[] values = Scala.list(later.toSeq(rowType)).toArray();
        values[BatchColumn.IS_DELETE.index()] = false;
        values[BatchColumn.ORDERING.index()] = ordering.eval(data);
        values[BatchColumn.DATA.index()] = data;
        return toUnsafe.apply(new GenericInternalRow(values)).copy();
    }

    private HoodieRecord<?> record(InternalRow row) {
        HoodieKey key =
                new HoodieKey(row.getString(BatchColumn.KEY.index()), row.getString(BatchColumn.PARTITION.index()));
        return records.toRecord(key, data(row), isDelete(row));
    }

    private InternalRow data(InternalRow row) {
        return row.getStruct(BatchColumn.DATA.index(), records.type().size());
    }

    private static boolean isDelete(InternalRow row) {
        return row.getBoolean(BatchColumn.IS_DELETE.index());
    }
}
