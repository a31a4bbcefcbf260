package org.apache.hudi.dataframe.sql;

import java.util.Optional;
import org.apache.hudi.dataframe.config.DataFrameOptions;
import org.apache.hudi.dataframe.config.WriteOutcome;
import org.apache.hudi.dataframe.entry.NativeWriter;
import org.apache.hudi.dataframe.entry.Writes;

/** One of Hudi's writing commands, for a table or session that has the flag on. */
interface Statement {
    /** The way that the statement would take. Runs no job and changes nothing. */
    NativeWriter.Choice preview();

    void run();

    /** Writes natively if that is the choice. Otherwise runs the stock command, and is empty. */
    static Optional<WriteOutcome> writeOr(NativeWriter.Choice choice, DataFrameOptions options, Runnable stock) {
        if (choice instanceof NativeWriter.Choice.Native accepted) {
            return Optional.of(accepted.write().get());
        }
        if (choice instanceof NativeWriter.Choice.Fallback fallback) {
            Writes.fallBack(options, fallback.reasons());
        }
        stock.run();
        return Optional.empty();
    }
}
