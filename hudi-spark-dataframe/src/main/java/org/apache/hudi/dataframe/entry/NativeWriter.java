package org.apache.hudi.dataframe.entry;

import java.util.List;
import java.util.function.Supplier;
import org.apache.hudi.dataframe.commit.WriteOutcome;
import org.apache.hudi.dataframe.planning.WriteRequest;

/** The native writer as the entry points see it. They reach it by reflection, so that they load without it. */
public interface NativeWriter {
    /** Decides without touching the table. */
    Choice choose(WriteRequest request);

    /** The way that a write takes. */
    sealed interface Choice {
        /** It runs as a Catalyst plan, which {@code plan} prints without running it. */
        record Native(Supplier<WriteOutcome> write, Supplier<String> plan) implements Choice {}

        /** It is Hudi's to run, and that is no fallback. */
        record HandedOver(String reason) implements Choice {}

        /** It needs the legacy writer, for each of these reasons. */
        record Fallback(List<String> reasons) implements Choice {}
    }
}
