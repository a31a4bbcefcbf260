package org.apache.hudi.dataframe.planning;

import java.util.Arrays;
import java.util.List;
import org.apache.hudi.DataSourceWriteOptions;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.spark.sql.SaveMode;

/** Decides between the native writer and the legacy one, before the table is touched. */
public final class Gate {
    private Gate() {}

    /** The way that a write takes. */
    public sealed interface Verdict {}

    /** It runs as a Catalyst plan. */
    public record Native(WriteSettings settings) implements Verdict {}

    /** It is Hudi's to run, at no loss: Hudi writes it from rows already, or it writes no rows. */
    public record HandedOver(String reason) implements Verdict {}

    /** It needs the legacy writer, for each of these reasons. */
    public record Fallback(List<String> reasons) implements Verdict {}

    public static Verdict decide(WriteRequest request) {
        WriteTarget target = new WriteTarget(request);
        if (target.exists() && (request.mode() == SaveMode.Ignore || request.mode() == SaveMode.ErrorIfExists)) {
            return new HandedOver("save mode " + request.mode() + " writes nothing to an existing table");
        }
        WriteOperationType operation = target.operation();
        String named = DataSourceWriteOptions.OPERATION().key() + "=" + operation.value();
        return switch (operation) {
            case BULK_INSERT, DELETE_PARTITION, BOOTSTRAP -> new HandedOver(named + " needs no RDD of records in Hudi");
            case UPSERT, INSERT, DELETE, INSERT_OVERWRITE, INSERT_OVERWRITE_TABLE ->
                checkLimits(WriteSettings.of(target));
            default -> new Fallback(List.of(named));
        };
    }

    private static Verdict checkLimits(WriteSettings settings) {
        List<String> reasons = Arrays.stream(Limit.values())
                .flatMap(limit -> limit.reason(settings).stream())
                .toList();
        return reasons.isEmpty() ? new Native(settings) : new Fallback(reasons);
    }
}
