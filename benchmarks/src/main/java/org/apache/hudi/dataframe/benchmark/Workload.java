package org.apache.hudi.dataframe.benchmark;

import java.util.Set;

/** One timed write: a table, a batch, and the engines for which the comparison means something. */
record Workload(
        String name,
        String description,
        Source source,
        Rows batch,
        Operation operation,
        HudiSetup hudi,
        Set<Engine> engines) {}
