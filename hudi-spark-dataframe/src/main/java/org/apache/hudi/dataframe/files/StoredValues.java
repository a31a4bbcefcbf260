package org.apache.hudi.dataframe.files;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.util.collection.ClosableIterator;
import org.apache.hudi.common.util.collection.MappingIterator;
import org.apache.hudi.dataframe.files.pages.TaskHeap;
import org.apache.hudi.dataframe.plan.EventOrder;
import org.apache.hudi.dataframe.rows.schema.Columns;
import org.apache.hudi.dataframe.rows.schema.UnavailableValues;
import org.apache.hudi.dataframe.shim.RowSorter;
import org.apache.hudi.dataframe.shim.Schemas;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Puts the stored values in place of unavailable ones before changes reach Hudi, which misses them in binary columns
 * and, with a payload class, between two logs.
 */
record StoredValues(FileContext files, UnavailableValues unavailable) {

    StoredValues(FileContext files, String placeholder) {
        this(files, new UnavailableValues(placeholder, files.job().dataType()));
    }

    Iterator<Change> fillIn(FileSlice slice, Iterator<Change> changes) {
        TaskHeap heap = new TaskHeap(
                "the stored rows of file group " + slice.getFileId() + " whose values the batch leaves out",
                "write smaller batches");
        RowSorter held = Change.sorter();
        Set<UTF8String> incomplete = new HashSet<>();
        changes.forEachRemaining(change -> {
            held.add(change.row());
            if (!change.isDelete() && unavailable.anyIn(data(change))) {
                incomplete.add(change.key().copy());
            }
        });
        if (incomplete.isEmpty()) {
            return Change.sorted(held);
        }
        Map<UTF8String, InternalRow> latest = read(slice, incomplete, heap);
        Expression ordering = files.ordering();
        EventOrder order = new EventOrder(files.job().rules(), ordering.dataType());
        Change.Builder builder = new Change.Builder();
        return new MappingIterator<>(Change.sorted(held), change -> {
            InternalRow stored = latest.get(change.key());
            if (stored == null || change.isDelete()) {
                return change;
            }
            UnsafeRow filled = unavailable.filled(data(change), stored);
            if (!order.isBelow(ordering.eval(filled), ordering.eval(stored))) {
                latest.replace(change.key(), filled);
            }
            return builder.withData(change, filled);
        });
    }

    private Map<UTF8String, InternalRow> read(FileSlice slice, Set<UTF8String> keys, TaskHeap heap) {
        StructType type = Schemas.sparkRow(files.job().format().schema());
        Expression key = files.keys().keyOf(type);
        UnsafeProjection withoutMeta = Columns.projection(type, files.job().dataType());
        Map<UTF8String, InternalRow> stored = new HashMap<>();
        long bytes = 0;
        try (ClosableIterator<InternalRow> rows = files.keys().slices().read(slice)) {
            while (rows.hasNext()) {
                InternalRow row = rows.next();
                if (key.eval(row) instanceof UTF8String text && keys.contains(text)) {
                    UnsafeRow data = withoutMeta.apply(row).copy();
                    bytes += data.getSizeInBytes();
                    heap.require(bytes);
                    stored.put(text.copy(), data);
                }
            }
        }
        return stored;
    }

    private InternalRow data(Change change) {
        return Objects.requireNonNull(files.data(change));
    }
}
