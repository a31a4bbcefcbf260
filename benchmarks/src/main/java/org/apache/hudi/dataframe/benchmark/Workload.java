package org.apache.hudi.dataframe.benchmark;

import java.util.List;
import java.util.Set;

/** One timed write: a table, its batches, and the engines for which the comparison means something. */
record Workload(
        String name,
        String description,
        Source source,
        List<Rows> batches,
        Operation operation,
        HudiSetup hudi,
        Set<Engine> engines) {
    Workload(
            String name,
            String description,
            Source source,
            Rows batch,
            Operation operation,
            HudiSetup hudi,
            Set<Engine> engines) {
        this(name, description, source, List.of(batch), operation, hudi, engines);
    }

    Workload by(Operation other) {
        return new Workload(name, description, source, batches, other, hudi, engines);
    }

    /** How many commits the timed call makes in a Hudi table. */
    int commits() {
        return operation == Operation.CYCLE ? batches.size() + 1 : 1;
    }

    /** Equal for workloads that run the same code in every engine, so that one of them warms the JVM for all. */
    List<Object> kind() {
        return List.of(source.layout(), operation, hudi);
    }
}
