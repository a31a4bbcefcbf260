package org.apache.hudi.dataframe.accounting;

import java.util.function.Supplier;
import org.apache.spark.SparkContext;

/** Times the phases of a write, and names their jobs in the Spark UI. */
public final class Phases {
    public enum Phase {
        PLAN("plan the write"),
        BEGIN("begin the commit"),
        READ("read input and build keys"),
        TAG("locate stored keys"),
        ROUTE("resolve and route rows"),
        WRITE("write files"),
        COMMIT("commit"),
        SERVICES("run table services"),
        FINISH("sync catalogs and close");

        private final String description;

        Phase(String description) {
            this.description = description;
        }
    }

    private static final String JOB_DESCRIPTION = "spark.job.description";

    private final SparkContext spark;
    private final String table;
    private final PhaseClock clock;

    public Phases(SparkContext spark, String table, PhaseClock clock) {
        this.spark = spark;
        this.table = table;
        this.clock = clock;
    }

    /** The time of a phase that starts inside this one is not counted twice. */
    public <T> T run(Phase phase, Supplier<T> work) {
        Phase around = clock.enter(phase);
        String outer = spark.getLocalProperty(JOB_DESCRIPTION);
        spark.setJobDescription("Hudi write: " + phase.description + ": " + table);

        try {
            return work.get();
        } finally {
            clock.enter(around);
            spark.setJobDescription(outer);
        }
    }

    public PhaseClock clock() {
        return clock;
    }
}
