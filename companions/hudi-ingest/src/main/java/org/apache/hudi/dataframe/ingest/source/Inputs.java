package org.apache.hudi.dataframe.ingest.source;

import java.util.AbstractMap;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.apache.hudi.dataframe.ingest.api.IncrementalSource;
import org.apache.hudi.dataframe.ingest.api.SnapshotSource;
import org.apache.hudi.dataframe.ingest.config.IngestConfig;
import org.apache.hudi.dataframe.ingest.source.hudi.HudiChangeSource;
import org.apache.spark.api.java.function.ForeachPartitionFunction;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.util.LongAccumulator;
import org.jspecify.annotations.Nullable;

/**
 * A round's rows by name. The new rows are read once and whole, and cached until the round ends. That finds a malformed
 * record before the write begins, even one that the transformer would have skipped.
 */
public final class Inputs implements AutoCloseable {
    private record Increment(Dataset<Row> rows, long count) {}

    private final Map<String, CompletableFuture<Increment>> increments = new LinkedHashMap<>();
    private final Map<String, Supplier<Dataset<Row>>> snapshots = new LinkedHashMap<>();
    private final Set<String> changeFeeds = new HashSet<>();

    private final List<Dataset<Row>> cached = new CopyOnWriteArrayList<>();

    Inputs() {}

    /** Starts to read, beside the other sources. */
    void add(NamedSource named, Range range) {
        // A new thread inherits the caller's job group and scheduler pool.
        increments.put(
                named.name(),
                CompletableFuture.supplyAsync(
                        () -> read(named.source(), range), job -> new Thread(job, "ingest-" + named.name()).start()));
        if (!range.isEmpty() && named.source() instanceof HudiChangeSource) {
            changeFeeds.add(named.name());
        }
        if (named.source() instanceof SnapshotSource whole) {
            snapshots.put(
                    named.name() + IngestConfig.ALL,
                    () -> NamedSource.naming(named.name(), () -> whole.readAll(range.to())));
        }
    }

    private Increment read(IncrementalSource source, Range range) {
        Dataset<Row> rows = source.read(range.from(), range.to());
        if (range.isEmpty()) {
            return new Increment(rows.limit(0), 0);
        }
        cached.add(rows.persist());
        return new Increment(rows, count(rows));
    }

    /** In one job, where {@code count()} would take three. */
    private static long count(Dataset<Row> rows) {
        LongAccumulator count = rows.sparkSession().sparkContext().longAccumulator();
        rows.select(new Column[0])
                .foreachPartition((ForeachPartitionFunction<Row>) part -> part.forEachRemaining(row -> count.add(1L)));
        return count.sum();
    }

    /** Waits until every source has been read. */
    void await() {
        increments.keySet().forEach(this::increment);
    }

    public long rows(String source) {
        return increment(source).count();
    }

    private Increment increment(String source) {
        return NamedSource.naming(source, Objects.requireNonNull(increments.get(source))::join);
    }

    /** The names of those that have something new. */
    public Set<String> changeFeeds() {
        return Collections.unmodifiableSet(changeFeeds);
    }

    /** Opens a source's {@code _all} only when it is asked for. */
    public Map<String, Dataset<Row>> byName() {
        return byName((name, rows) -> rows);
    }

    /** The same, with only a part of each source's new rows. */
    public Map<String, Dataset<Row>> byName(BiFunction<String, Dataset<Row>, Dataset<Row>> part) {
        Map<String, Supplier<Dataset<Row>>> views = new LinkedHashMap<>();
        increments
                .keySet()
                .forEach(name ->
                        views.put(name, () -> part.apply(name, increment(name).rows())));
        views.putAll(snapshots);
        return new AbstractMap<>() {
            @Override
            public @Nullable Dataset<Row> get(Object name) {
                Supplier<Dataset<Row>> view = views.get(name);
                return view == null ? null : view.get();
            }

            @Override
            public Set<Entry<String, Dataset<Row>>> entrySet() {
                Map<String, Dataset<Row>> opened = new LinkedHashMap<>();
                views.forEach((name, view) -> opened.put(name, view.get()));
                return opened.entrySet();
            }

            @Override
            public Set<String> keySet() {
                return Collections.unmodifiableSet(views.keySet());
            }
        };
    }

    @Override
    public void close() {
        // After one source's failure, the others' jobs would go on filling the cache.
        increments
                .values()
                .forEach(
                        reading -> reading.handle((increment, reported) -> true).join());
        cached.forEach(Dataset::unpersist);
    }
}
