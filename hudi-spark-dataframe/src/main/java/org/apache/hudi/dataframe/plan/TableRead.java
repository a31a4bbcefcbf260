package org.apache.hudi.dataframe.plan;

import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.hudi.common.table.timeline.HoodieTimeline;

/**
 * What a statement has read of its table, to make the rows that it writes.
 *
 * @param commits the table's at that time; empty if nothing was read before the write began
 * @param matched if the statement has matched rows: whether that was in any of some partitions, besides those it writes to
 */
public record TableRead(Optional<HoodieTimeline> commits, Optional<Predicate<Set<String>>> matched) {
    public static final TableRead NONE = new TableRead(Optional.empty(), Optional.empty());
}
