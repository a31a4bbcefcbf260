package org.apache.hudi.dataframe.plan;

import java.util.Comparator;
import java.util.List;
import org.apache.hudi.common.util.OrderingValues;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.dataframe.shim.Catalyst;
import org.apache.hudi.exception.HoodieException;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Decides, by ordering value, whether an incoming row replaces an earlier version. Used by one task. */
public final class EventOrder {
    private final List<String> fields;
    private final Comparator<Object> comparator;

    public EventOrder(MergeRules rules, DataType orderingType) {
        this.fields = rules.orderingFields();
        this.comparator = Catalyst.comparator(orderingType);
    }

    /** The incoming row wins a tie. It also wins against an earlier null, and as a delete without a value. */
    public boolean isLate(UTF8String key, @Nullable Object incoming, boolean delete, @Nullable Object earlier) {
        if (earlier == null || (delete && incoming == null)) {
            return false;
        }
        if (incoming == null) {
            throw new HoodieException(Refusal.NULL_ORDERING_VALUE.message("Cannot order the row with key " + key
                    + " against the stored one: its ordering field '" + String.join(",", fields) + "' is null"));
        }
        return isBelow(incoming, earlier);
    }

    /** Null is below every value. */
    public boolean isBelow(@Nullable Object value, @Nullable Object other) {
        return other != null && (value == null || comparator.compare(value, other) < 0);
    }

    /** Hudi gives the {@code int} 0 to a delete without an ordering value, and so lets every delete with it win. */
    public static boolean looksUnordered(@Nullable Object value) {
        return value instanceof Comparable<?> ordering && OrderingValues.isDefault(ordering);
    }
}
