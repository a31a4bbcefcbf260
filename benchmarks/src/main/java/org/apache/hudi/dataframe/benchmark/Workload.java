package org.apache.hudi.dataframe.benchmark;

import java.util.List;
import java.util.Set;

/** One timed write: a table, a batch, and the engines for which the comparison means something. */
record Workload(
        String name,
        String description,
        Source source,
        Rows batch,
        Operation operation,
        HudiSetup hudi,
        Set<Engine> engines) {
    /** Equal for workloads that run the same code in every engine, so that one of them warms the JVM for all. */
    List<Object> kind() {
        return List.of(source.layout(), operation, hudi);
    }
}
