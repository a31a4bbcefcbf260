package org.apache.hudi.dataframe.config;

import java.util.Comparator;
import java.util.List;
import org.apache.hudi.dataframe.compat.Catalyst;
import org.apache.hudi.exception.HoodieException;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Decides, by ordering value, whether an incoming row replaces an earlier version. Used by one task. */
public final class EventOrder {
    /** The ordering value that Hudi gives a delete that has none. */
    public static final Integer UNORDERED = 0;

    private final List<String> fields;
    private final Comparator<Object> comparator;

    public EventOrder(MergeRules rules, DataType orderingType) {
        this.fields = rules.orderingFields();
        this.comparator = Catalyst.comparator(orderingType);
    }

    /** The incoming row wins a tie. It also wins against an earlier null, and as a delete without a value. */
    public boolean isLate(UTF8String key, @Nullable Object incoming, boolean delete, @Nullable Object earlier) {
        if (earlier == null || (delete && (incoming == null || UNORDERED.equals(incoming)))) {
            return false;
        }
        if (incoming == null) {
            throw new HoodieException("Cannot order the row with key " + key
                    + " against the stored one: its ordering field '" + String.join(",", fields) + "' is null");
        }
        return comparator.compare(incoming, earlier) < 0;
    }
}
