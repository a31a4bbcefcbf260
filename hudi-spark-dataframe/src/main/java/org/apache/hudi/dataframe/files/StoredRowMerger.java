package org.apache.hudi.dataframe.files;

import java.util.Optional;
import org.apache.hudi.common.model.HoodieKey;
import org.apache.hudi.dataframe.files.pages.FileSchema;
import org.apache.hudi.dataframe.plan.EventOrder;
import org.apache.hudi.dataframe.plan.FileJob;
import org.apache.hudi.dataframe.plan.MergeRules;
import org.apache.hudi.dataframe.rows.schema.UnavailableValues;
import org.apache.hudi.dataframe.shim.AvroRecords;
import org.apache.hudi.dataframe.shim.HudiMerger;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Combines a change with its stored row, in a table whose versions of a row are folded into one. Used by one task. */
final class StoredRowMerger {
    private final FileContext files;
    private final StructType type;
    private final Expression ordering;
    private final EventOrder order;
    private final @Nullable UnavailableValues unavailable;

    /** Null where a column is left out by a null or a placeholder alone, which needs no Avro record. */
    private final @Nullable ByHudi hudi;

    private record ByHudi(AvroRecords records, HudiMerger merger) {}

    private StoredRowMerger(FileContext files) {
        MergeRules rules = files.job().rules();
        this.files = files;
        this.type = files.job().dataType();
        this.ordering = files.ordering();
        this.order = new EventOrder(rules, ordering.dataType());
        this.unavailable =
                rules.unavailableValue() == null ? null : new UnavailableValues(rules.unavailableValue(), type);
        if (rules.usesPayload()
                || (unavailable == null && FileSchema.hasDefaults(files.job().schema()))) {
            AvroRecords records = new AvroRecords(
                    files.table().getConfig(),
                    rules.orderingFields(),
                    unavailable == null ? AvroRecords.Kind.WRAPPED : AvroRecords.Kind.BARE);
            this.hudi = new ByHudi(records, new HudiMerger(rules.hudi(), records));
        } else {
            this.hudi = null;
        }
    }

    /** Empty if each change replaces or deletes its row whole. */
    static Optional<StoredRowMerger> of(FileContext files) {
        FileJob job = files.job();
        return job.rules().folds() && !job.effect().isExact() && !job.effect().deletes()
                ? Optional.of(new StoredRowMerger(files))
                : Optional.empty();
    }

    /** A delete has been weighed against its row already, unless a payload class does that. */
    HudiMerger.Result merge(Change change, InternalRow stored) {
        InternalRow incoming = files.data(change);
        if (incoming == null || (change.isDelete() && !files.job().rules().usesPayload())) {
            return new HudiMerger.Deleted();
        }
        if (hudi == null) {
            boolean late = order.isLate(change.key(), ordering.eval(incoming), false, ordering.eval(stored));
            return late
                    ? completed(stored, incoming).orElseGet(HudiMerger.Earlier::new)
                    : completed(incoming, stored).orElseGet(() -> new HudiMerger.Combined(incoming));
        }
        HoodieKey key =
                new HoodieKey(change.key().toString(), change.partition().toString());
        // The payload class misses a placeholder in a binary column.
        InternalRow filled = unavailable == null || change.isDelete() ? incoming : unavailable.filled(incoming, stored);
        return hudi.merger()
                .update(
                        hudi.records().toRecord(key, stored, false),
                        hudi.records().toRecord(key, filled, change.isDelete()));
    }

    /** The winner with the loser's values where it has none; empty if it leaves no column out. */
    private Optional<HudiMerger.Result> completed(InternalRow winner, InternalRow loser) {
        StructField[] columns = type.fields();
        Object[] values = new Object[columns.length];
        boolean leavesOut = false;
        for (int i = 0; i < columns.length; i++) {
            boolean missing = unavailable == null ? winner.isNullAt(i) : unavailable.isUnavailable(winner, i);
            values[i] = (missing ? loser : winner).get(i, columns[i].dataType());
            leavesOut |= missing;
        }
        return leavesOut ? Optional.of(new HudiMerger.Combined(new GenericInternalRow(values))) : Optional.empty();
    }
}
