package org.apache.hudi.dataframe.accounting;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.exception.HoodieCommitException;
import org.apache.spark.SparkContext;

/** Accounts for every row of a write, from counts that each stage takes on its own. Lives on the driver. */
public final class Ledger {
    private final SparkContext spark;
    private final BooleanSupplier sourceChanged;
    private final List<Tally<Counts>> stages = new ArrayList<>();
    private final Set<String> partitions = new HashSet<>();
    private boolean mixedRuns;

    public Ledger(SparkContext spark, BooleanSupplier sourceChanged) {
        this.sourceChanged = sourceChanged;
        this.spark = spark;
    }

    /** A tally for one operator. */
    public Tally<Counts> open() {
        Tally<Counts> tally = Tally.register(spark, new Counts());
        stages.add(tally);
        return tally;
    }

    /** The input has a shuffle that is not deterministic, and Spark computed a part of one again. */
    public void noteMixedRuns() {
        mixedRuns = true;
    }

    /** The input has rows for these partitions, whether or not they change a file there. */
    public void notePartitions(Collection<String> paths) {
        partitions.addAll(paths);
    }

    /** As far as they were noted. */
    public Set<String> partitions() {
        return Collections.unmodifiableSet(partitions);
    }

    public long get(Count count) {
        return stages.stream().mapToLong(stage -> stage.value().get(count)).sum();
    }

    /** Throws unless each input row was written, merged, superseded or dropped for a reason, exactly once. */
    public void requireBalanced(String table) {
        if (sourceChanged.getAsBoolean() || stages.stream().anyMatch(Tally::diverged)) {
            throw refusal(
                    Refusal.CHANGING_INPUT,
                    table,
                    "a task that Spark ran again saw other rows than the first time. If the input is not deterministic"
                            + " (rand(), uuid(), a changing source), save or checkpoint it first");
        }
        if (mixedRuns) {
            throw refusal(
                    Refusal.CHANGING_INPUT,
                    table,
                    "Spark computed part of a shuffle again, and the input is not deterministic (rand(), uuid()), so rows"
                            + " may be lost or doubled. Write again, or save or checkpoint the input first");
        }
        long resolved = get(Count.SUPERSEDED)
                + get(Count.LATE)
                + get(Count.SKIPPED)
                + get(Count.ROUTED)
                - get(Count.FANNED_OUT);
        if (resolved != get(Count.INPUT)) {
            throw refusal(
                    Refusal.ROWS_UNACCOUNTED,
                    table,
                    get(Count.INPUT) + " rows came in but " + resolved + " are accounted for");
        }
        long arrived = get(Count.APPLIED)
                + get(Count.LATE_IN_FILE)
                + get(Count.SKIPPED_IN_FILE)
                - get(Count.FANNED_OUT_IN_FILE);
        if (arrived != get(Count.ROUTED)) {
            throw refusal(
                    Refusal.ROWS_UNACCOUNTED,
                    table,
                    get(Count.ROUTED) + " rows were routed but " + arrived + " reached a file");
        }
        if (get(Count.ROUTING_BALANCE) != 0) {
            throw refusal(
                    Refusal.ROWS_UNACCOUNTED, table, "the rows that reached a file are not those that were routed");
        }
    }

    private static HoodieCommitException refusal(Refusal code, String table, String problem) {
        return new HoodieCommitException(
                code.message("Cannot commit to " + table + ": " + problem + ". Nothing was committed."));
    }
}
