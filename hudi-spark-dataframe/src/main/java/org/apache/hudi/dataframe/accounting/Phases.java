package org.apache.hudi.dataframe.accounting;

import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.spark.SparkContext;
import org.jspecify.annotations.Nullable;

/** Times the phases of a write, and names their jobs in the Spark UI. */
public final class Phases {
    public enum Phase {
        READ("read input and build keys"),
        TAG("locate stored keys"),
        ROUTE("resolve and route rows"),
        WRITE("write files");

        private final String description;

        Phase(String description) {
            this.description = description;
        }
    }

    private static final String JOB_DESCRIPTION = "spark.job.description";

    private final SparkContext spark;
    private final String table;
    private final Map<Phase, Long> millis = new EnumMap<>(Phase.class);

    private @Nullable Phase running;

    public Phases(SparkContext spark, String table) {
        this.spark = spark;
        this.table = table;
    }

    /** The time of a phase that starts inside this one is not counted twice. */
    public <T> T run(Phase phase, Supplier<T> work) {
        Phase around = running;
        running = phase;
        String outer = spark.getLocalProperty(JOB_DESCRIPTION);
        spark.setJobDescription("Hudi write: " + phase.description + ": " + table);
        long start = System.nanoTime();
        try {
            return work.get();
        } finally {
            long took = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
            millis.merge(phase, took, Long::sum);
            if (around != null) {
                millis.merge(around, -took, Long::sum);
            }
            running = around;
            spark.setJobDescription(outer);
        }
    }

    public long millis(Phase phase) {
        return millis.getOrDefault(phase, 0L);
    }
}
