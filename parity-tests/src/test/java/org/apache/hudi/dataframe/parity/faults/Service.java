package org.apache.hudi.dataframe.parity.faults;

import java.util.HashMap;
import java.util.Map;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.dataframe.parity.harness.Options;
import org.apache.hudi.dataframe.rehearsal.Writer;

/** The table services that faults are tried on. */
enum Service {
    COMPACTION("run_compaction", "hoodie.compact.inline.max.delta.commits=1"),
    JOINING_CLUSTERING("run_clustering", ""),
    SORTING_CLUSTERING("run_clustering", "hoodie.clustering.plan.strategy.sort.columns=v");

    private final String procedure;
    private final String options;

    Service(String procedure, String options) {
        this.procedure = procedure;
        this.options = options;
    }

    /** Plans the service and runs it. */
    Call run(Writer writer, Map<String, String> tableOptions) {
        return call("scheduleAndExecute", writer, tableOptions);
    }

    /** Runs the pending plans, after rolling back what an earlier attempt has left. */
    Call resume(Writer writer, Map<String, String> tableOptions) {
        return call("execute", writer, tableOptions);
    }

    WriteOperationType operation() {
        return this == COMPACTION ? WriteOperationType.COMPACT : WriteOperationType.CLUSTER;
    }

    /** Hudi does not cluster buckets. */
    boolean suits(Layout layout) {
        return this == COMPACTION ? layout.mergesOnRead() : layout != Layout.BUCKETS;
    }

    private Call call(String operation, Writer writer, Map<String, String> tableOptions) {
        Map<String, String> settings = Options.apply(new HashMap<>(tableOptions), options);
        settings.putAll(writer.options());
        return new Call(
                "CALL %s(op => '%s', path => '%s')".formatted(procedure, operation, settings.remove("path")), settings);
    }
}
