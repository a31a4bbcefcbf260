package org.apache.hudi.dataframe.services;

import java.util.function.Supplier;
import org.apache.hudi.dataframe.accounting.Counts;
import org.apache.hudi.dataframe.reasons.Reason;
import org.jspecify.annotations.Nullable;

/** Who writes the files of one compaction or clustering, and what its tasks have counted. */
public sealed interface ServiceWork {
    /** Hudi's own handle or strategy writes them. */
    record ByHudi(Reason reason) implements ServiceWork {}

    /**
     * The page engine writes them.
     *
     * @param counts asked once the tasks have run
     * @param history under schema-on-read, the ids of the columns that the files have, as JSON
     */
    record ByPages(Supplier<Counts> counts, @Nullable String history) implements ServiceWork {}
}
