package org.apache.hudi.dataframe.parity.harness;

import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.spark.sql.SparkSession;

/** The two sides of every case work at the same time, each with a thread and a session of its own. */
enum Side {
    REFERENCE,
    CANDIDATE;

    @SuppressWarnings("ImmutableEnumChecker")
    private final SparkSession spark = SharedSpark.session().newSession();

    @SuppressWarnings("ImmutableEnumChecker")
    private final ExecutorService thread = Executors.newSingleThreadExecutor(task -> {
        Thread daemon = new Thread(task, name());
        daemon.setDaemon(true);
        return daemon;
    });

    SparkSession spark() {
        return spark;
    }

    <T> Future<T> submit(Callable<T> work) {
        return thread.submit(() -> {
            SparkSession.setActiveSession(spark);
            return work.call();
        });
    }
}
