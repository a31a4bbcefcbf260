package org.apache.hudi.dataframe.files;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.hudi.common.model.DeleteRecord;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.dataframe.plan.EventOrder;
import org.apache.hudi.dataframe.shim.AvroRecords;
import org.apache.hudi.util.Lazy;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.unsafe.types.UTF8String;

/** The deletes with an ordering value in a slice's logs, which keep older rows out. The logs are read on first use. */
final class LoggedMarkers {
    private final Lazy<Map<UTF8String, List<DeleteRecord>>> markers;
    private final Lazy<AvroRecords> records;

    LoggedMarkers(FileContext files, FileSlice slice, Predicate<UTF8String> wanted) {
        this.markers = Lazy.lazily(() -> read(files, slice, wanted));
        this.records = Lazy.lazily(() -> new AvroRecords(
                files.table().getConfig(), files.job().rules().orderingFields(), AvroRecords.Kind.WRAPPED));
    }

    boolean keepOut(UTF8String key, InternalRow data) {
        return markers.get().getOrDefault(key, List.of()).stream()
                .anyMatch(marker -> records.get().losesTo(data, marker));
    }

    private static Map<UTF8String, List<DeleteRecord>> read(
            FileContext files, FileSlice slice, Predicate<UTF8String> wanted) {
        Map<UTF8String, List<DeleteRecord>> markers = new HashMap<>();
        files.keys().slices().forEachDelete(slice, delete -> {
            UTF8String key = UTF8String.fromString(delete.getRecordKey());
            if (EventOrder.looksUnordered(delete.getOrderingValue())) {
                // A delete by key voids the markers before it.
                markers.remove(key);
            } else if (wanted.test(key)) {
                markers.computeIfAbsent(key, first -> new ArrayList<>()).add(delete);
            }
        });
        return markers;
    }
}
