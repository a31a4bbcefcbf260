package org.apache.hudi.dataframe.accounting;

import java.util.EnumMap;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.expressions.XXH64;

/** One task's counts, or their sum. */
public final class Counts implements Tally.Report<Counts> {
    private static final long serialVersionUID = 1L;

    private final EnumMap<Count, long[]> values = new EnumMap<>(Count.class);

    public Counts() {
        for (Count count : Count.values()) {
            values.put(count, new long[1]);
        }
    }

    public void increment(Count count) {
        add(count, 1);
    }

    public void add(Count count, long amount) {
        cell(count)[0] += amount;
    }

    @Override
    public void add(Counts other) {
        other.values.forEach((count, cell) -> add(count, cell[0]));
    }

    public long get(Count count) {
        return cell(count)[0];
    }

    private long[] cell(Count count) {
        return Objects.requireNonNull(values.get(count));
    }

    @Override
    public long fingerprint() {
        long fingerprint = 0;
        for (Count count : List.of(
                Count.INPUT, Count.SUPERSEDED, Count.ROUTED, Count.ROUTING_BALANCE, Count.APPLIED, Count.CHECKSUM)) {
            fingerprint = XXH64.hashLong(get(count), fingerprint);
        }
        return fingerprint;
    }
}
