package org.apache.hudi.dataframe.entry;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.hudi.dataframe.commit.Safeguards;
import org.apache.hudi.dataframe.commit.StockWriter;
import org.apache.hudi.dataframe.commit.WriteOutcome;
import org.apache.hudi.dataframe.entry.folder.Overwrite;
import org.apache.hudi.dataframe.files.statistics.StatisticsHook;
import org.apache.hudi.dataframe.planning.DataFrameOptions;
import org.apache.hudi.dataframe.planning.WriteRequest;
import org.apache.hudi.dataframe.shim.Redaction;
import org.apache.hudi.exception.HoodieNotSupportedException;
import org.apache.spark.sql.SparkSession;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends a write request down the native path or the legacy one. Every entry point ends here. */
public final class Writes {
    private static final Logger LOG = LoggerFactory.getLogger(Writes.class);
    private static final String WRITER = "org.apache.hudi.dataframe.HoodieDataFrameWriter";

    private Writes() {}

    /** For a request whose flag is on. */
    public static WriteOutcome write(WriteRequest request) {
        return keepingTheOldTable(request, next -> {
            NativeWriter.Choice choice = decide(next);
            return choice instanceof NativeWriter.Choice.HandedOver
                    ? writeHandedOver(next)
                    : writeIfNative(choice, next.dataFrameOptions())
                            .orElseGet(() ->
                                    StockWriter.write(next, Safeguards.addedTo(next.hudiOptions()), next.rows(), null));
        });
    }

    /** For a request whose flag is on, and which is Hudi's to run whatever the native writer could do. */
    public static WriteOutcome handOver(WriteRequest request) {
        return keepingTheOldTable(request, Writes::writeHandedOver);
    }

    /** For {@code operation=bootstrap} with the flag on. */
    public static WriteOutcome bootstrap(WriteRequest request) {
        return keepingTheOldTable(request, next -> StockWriter.bootstrap(next, Safeguards.addedTo(next.hudiOptions())));
    }

    /** The writer never gets a request for which Hudi would delete the folder. */
    private static WriteOutcome keepingTheOldTable(WriteRequest request, Function<WriteRequest, WriteOutcome> writer) {
        Overwrite.recover(request);
        return Overwrite.replacesTable(request) ? Overwrite.run(request, writer) : writer.apply(request);
    }

    private static WriteOutcome writeHandedOver(WriteRequest request) {
        return StockWriter.write(
                request, StatisticsHook.addedTo(Safeguards.addedTo(request.hudiOptions())), request.rows(), null);
    }

    /** Empty if the write is Hudi's to run. */
    public static Optional<WriteOutcome> writeIfNative(NativeWriter.Choice choice, DataFrameOptions options) {
        if (choice instanceof NativeWriter.Choice.Native accepted) {
            return Optional.of(accepted.write().get());
        }
        if (choice instanceof NativeWriter.Choice.Fallback fallback) {
            fallBack(options, fallback.reasons());
        }
        return Optional.empty();
    }

    /** Logs why a write is not native, or throws the same words. */
    private static void fallBack(DataFrameOptions options, List<String> reasons) {
        String message = Redaction.text(
                SparkSession.active(), "Cannot write on the DataFrame path with " + String.join("; ", reasons));
        if (options.fallback() == DataFrameOptions.Fallback.FAIL) {
            throw new HoodieNotSupportedException(
                    message + ". Nothing was written, as " + DataFrameOptions.FALLBACK + "=fail.");
        }
        LOG.warn("{}. Using the legacy writer.", message);
    }

    /** The way that a request would take with the flag on. Touches nothing. */
    public static NativeWriter.Choice choose(WriteRequest request) {
        NativeWriter.Choice choice = decide(request);
        if (!(choice instanceof NativeWriter.Choice.Native accepted)) {
            return choice;
        }
        return new NativeWriter.Choice.Native(
                () -> {
                    if (Overwrite.replacesTable(request)) {
                        return write(request);
                    }
                    Overwrite.recover(request);
                    return accepted.write().get();
                },
                accepted.plan());
    }

    private static NativeWriter.Choice decide(WriteRequest request) {
        try {
            return Class.forName(WRITER)
                    .asSubclass(NativeWriter.class)
                    .getConstructor()
                    .newInstance()
                    .choose(request);
        } catch (LinkageError | ReflectiveOperationException e) {
            return new NativeWriter.Choice.Fallback(
                    List.of("a build of Spark or Hudi that this jar does not link against (" + e + ")"));
        }
    }
}
