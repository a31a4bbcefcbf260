package org.apache.hudi.dataframe.parity.results;

import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hudi.dataframe.parity.harness.Options;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;

/** Another writer, which commits, by default an upsert, at the moment that a statement first evaluates a function. */
final class Interloper implements AutoCloseable {
    /** Tasks get copies of the function, and find their interloper here. */
    private static final Map<String, Interloper> WAITING = new ConcurrentHashMap<>();

    private final String table;
    private final CompletableFuture<Boolean> called = new CompletableFuture<>();
    private final CompletableFuture<Void> committed;

    Interloper(UserTable target, String query) {
        this(target, () -> SqlFixture.upsert(target, query, Options.OPTIMISTIC));
    }

    Interloper(UserTable target, Runnable commit) {
        String name = target.name();
        this.table = name;
        // Started here, or its thread would inherit a task's context.
        this.committed = CompletableFuture.runAsync(
                () -> {
                    if (called.join()) {
                        commit.run();
                    }
                },
                work -> new Thread(work).start());
        WAITING.put(name, this);
        UDF1<Integer, Integer> pause = value -> {
            Interloper waiting = Objects.requireNonNull(WAITING.get(name));
            waiting.called.complete(true);
            waiting.committed.join();
            return value;
        };
        target.spark()
                .udf()
                .register(
                        "interloper",
                        functions.udf(pause, DataTypes.IntegerType).asNondeterministic());
    }

    /** SQL for this integer, which the interloper commits before. */
    String before(String value) {
        return "interloper(" + value + ")";
    }

    @Override
    public void close() {
        called.complete(false);
        committed.join();
        WAITING.remove(table);
    }
}
