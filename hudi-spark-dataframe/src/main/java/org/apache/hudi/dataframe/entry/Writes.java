package org.apache.hudi.dataframe.entry;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.hudi.dataframe.HoodieDataFrameWriter;
import org.apache.hudi.dataframe.commit.FallbackNote;
import org.apache.hudi.dataframe.commit.LegacyWriter;
import org.apache.hudi.dataframe.commit.WriteMetrics;
import org.apache.hudi.dataframe.commit.WriteOutcome;
import org.apache.hudi.dataframe.entry.folder.Overwrite;
import org.apache.hudi.dataframe.planning.DataFrameOptions;
import org.apache.hudi.dataframe.planning.Decision;
import org.apache.hudi.dataframe.planning.OptionSources;
import org.apache.hudi.dataframe.planning.Planner;
import org.apache.hudi.dataframe.planning.Safeguards;
import org.apache.hudi.dataframe.planning.WriteRequest;
import org.apache.hudi.dataframe.reasons.Fallback;
import org.apache.hudi.dataframe.reasons.Handover;
import org.apache.hudi.dataframe.shim.BoundCall;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends a write request down the native path or the legacy one. Every entry point ends here. */
public final class Writes {
    private static final Logger LOG = LoggerFactory.getLogger(Writes.class);

    private Writes() {}

    /** The way that a request would take with the flag on. Touches nothing. */
    public static Decision decide(WriteRequest request) {
        try {
            BoundCall.bindAll();
            return Planner.decide(request);
        } catch (LinkageError e) {
            return otherBuild(e);
        }
    }

    /** Present if a call that is found at run time is missing. */
    public static Optional<Decision.FallsBack> unlinked() {
        try {
            BoundCall.bindAll();
            return Optional.empty();
        } catch (LinkageError e) {
            return Optional.of(otherBuild(e));
        }
    }

    private static Decision.FallsBack otherBuild(LinkageError cause) {
        return new Decision.FallsBack(List.of(Fallback.OTHER_BUILD.of(cause.toString())));
    }

    /** For a request whose flag is on. */
    public static WriteOutcome write(WriteRequest request) {
        return keepingTheOldTable(request, next -> {
            Decision decision = decide(next);
            return decision instanceof Decision.Native accepted ? natively(accepted) : byHudi(next, decision);
        });
    }

    /** For a write that has been decided already. */
    public static WriteOutcome write(Decision.Native accepted) {
        if (Overwrite.replacesTable(accepted.request())) {
            return write(accepted.request());
        }
        Overwrite.recover(accepted.request());
        return natively(accepted);
    }

    /**
     * Has Hudi write what is not native, unless {@code fallback=fail} forbids it.
     *
     * @param writer is given the options to add
     */
    public static WriteOutcome byHudi(
            SparkSession spark,
            Map<String, String> options,
            Decision way,
            Function<Map<String, String>, WriteOutcome> writer) {
        OptionSources sources = new OptionSources(spark, options);
        Map<String, String> parameters = Safeguards.withDefaults(sources.overTable());
        Map<String, String> note = Map.of();
        if (way instanceof Decision.FallsBack fallback) {
            admit(fallback, spark, DataFrameOptions.of(sources));
            note = FallbackNote.of(spark, fallback).options(parameters);
        }
        WriteOutcome outcome = writer.apply(note);
        if (outcome.succeeded()) {
            WriteCall.current().wrote(WriteMetrics.ofLegacy(spark, way, parameters));
        }
        return outcome;
    }

    /** For {@code operation=bootstrap} with the flag on. */
    public static WriteOutcome bootstrap(WriteRequest request) {
        return keepingTheOldTable(
                request,
                next -> byHudi(
                        next.spark(),
                        next.options(),
                        new Decision.HandedOver(Handover.NO_RECORD_RDD.of("bootstrap")),
                        none -> LegacyWriter.bootstrap(next, Safeguards.addedTo(next.hudiOptions()))));
    }

    /** Logs why a write goes to the legacy writer, or throws the same words. */
    public static void admit(Decision.FallsBack fallback, SparkSession spark, DataFrameOptions options) {
        LOG.warn(
                "{}. Using the legacy writer.",
                options.admit(FallbackNote.of(spark, fallback).reason()));
    }

    /** The writer never gets a request for which Hudi would delete the folder. */
    private static WriteOutcome keepingTheOldTable(WriteRequest request, Function<WriteRequest, WriteOutcome> writer) {
        Overwrite.recover(request);
        return Overwrite.replacesTable(request) ? Overwrite.run(request, writer) : writer.apply(request);
    }

    private static WriteOutcome natively(Decision.Native accepted) {
        WriteCall call = WriteCall.current();
        WriteOutcome outcome = HoodieDataFrameWriter.write(accepted, call.clock());
        if (outcome.succeeded()) {
            call.wrote(WriteMetrics.ofNative(accepted));
        }
        return outcome;
    }

    private static WriteOutcome byHudi(WriteRequest request, Decision way) {
        return byHudi(request.spark(), request.options(), way, note -> {
            Map<String, String> options = Safeguards.addedTo(request.hudiOptions());
            options.putAll(note);
            return LegacyWriter.write(request, options, guardedRows(request), null);
        });
    }

    private static Dataset<Row> guardedRows(WriteRequest request) {
        try {
            return Safeguards.rows(request);
        } catch (LinkageError otherBuild) {
            // The write has fallen back for the same reason.
            return request.rows();
        }
    }
}
