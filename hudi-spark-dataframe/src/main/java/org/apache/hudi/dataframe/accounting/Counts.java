package org.apache.hudi.dataframe.accounting;

import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.XXH64;

/** One task's counts, or their sum. */
@SuppressWarnings("EnumOrdinal") // Counted for every row, and never stored.
public final class Counts implements Tally.Report<Counts> {
    private static final long serialVersionUID = 1L;

    private final long[] values = new long[Count.values().length];

    public void increment(Count count) {
        add(count, 1);
    }

    public void add(Count count, long amount) {
        values[count.ordinal()] += amount;
    }

    @Override
    public void add(Counts other) {
        Arrays.setAll(values, count -> values[count] + other.values[count]);
    }

    public long get(Count count) {
        return values[count.ordinal()];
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
