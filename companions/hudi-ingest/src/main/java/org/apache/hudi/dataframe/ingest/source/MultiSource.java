package org.apache.hudi.dataframe.ingest.source;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hudi.dataframe.ingest.api.IngestException;
import org.apache.hudi.dataframe.ingest.api.SourceSettings;
import org.apache.hudi.dataframe.ingest.config.IngestConfig;
import org.apache.spark.sql.SparkSession;

/** Composes single sources by name. It knows nothing of what their positions mean. */
public final class MultiSource implements AutoCloseable {
    /** The reset that keeps the checkpoint's position for a source that has moved or been renamed. */
    private static final String STORED = "stored";

    private final Map<String, NamedSource> sources = new LinkedHashMap<>();

    public MultiSource(SparkSession spark, IngestConfig config) {
        try {
            for (SourceSettings settings : config.sources()) {
                sources.put(
                        settings.name(),
                        NamedSource.naming(settings.name(), () -> SourceKinds.open(spark, config, settings)));
            }
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    public Set<String> names() {
        return Collections.unmodifiableSet(sources.keySet());
    }

    /** What the round after the stored positions reads. */
    public Map<String, Range> next(Map<String, StoredPosition> stored, Map<String, String> resets) {
        Map<String, Range> ranges = new LinkedHashMap<>();
        sources.forEach((name, named) -> ranges.put(name, named.ask(source -> {
            String from = from(named, stored, Optional.ofNullable(resets.get(name)));
            return new Range(from, source.latest(from, named.settings().limit()));
        })));
        return ranges;
    }

    private String from(NamedSource named, Map<String, StoredPosition> stored, Optional<String> reset) {
        Optional<StoredPosition> own = Optional.ofNullable(stored.get(named.name()));
        List<String> formerNames = formerNames(named, stored);
        if (reset.equals(Optional.of(STORED))) {
            return Objects.requireNonNull(stored.get(keptEntry(named, stored))).position();
        } else if (reset.isPresent()) {
            return named.source().start(reset.get());
        }
        String keep = " run once with --reset " + named.name() + "=" + STORED + " to keep its position.";
        if (own.isPresent() && !named.owns(own.get())) {
            throw named.settings()
                    .cannotContinue("Its position is for " + own.get().type() + " "
                            + own.get().path() + ". If that is the same source," + keep);
        } else if (own.isEmpty() && !formerNames.isEmpty()) {
            throw named.settings()
                    .cannotContinue("The checkpoint has such a source as '" + String.join("' and '", formerNames)
                            + "'. If you have renamed it," + keep);
        }
        return own.map(StoredPosition::position)
                .orElseGet(() -> named.source().start(named.settings().start()));
    }

    private List<String> formerNames(NamedSource named, Map<String, StoredPosition> stored) {
        return stored.entrySet().stream()
                .filter(entry -> !sources.containsKey(entry.getKey()) && named.owns(entry.getValue()))
                .map(Map.Entry::getKey)
                .toList();
    }

    /** The name of the entry that {@link #STORED} stands for. */
    private String keptEntry(NamedSource named, Map<String, StoredPosition> stored) {
        StoredPosition own = stored.get(named.name());
        if (own != null && named.owns(own)) {
            return named.name();
        }
        List<String> names = new ArrayList<>(formerNames(named, stored));
        if (own != null) {
            names.add(named.name());
        }
        if (names.isEmpty()) {
            throw new IngestException("The checkpoint has no position to keep for it.");
        } else if (names.size() > 1) {
            throw new IngestException("Each of the checkpoint's entries " + names
                    + " could be its position. Give it the name that it had last, or reset it to a position.");
        }
        return names.get(0);
    }

    /**
     * A source that is no longer listed keeps its entry, and goes on from there if it comes back. A renamed one takes its
     * entry along, since rows would be read again from a copy that stayed behind.
     */
    public Map<String, StoredPosition> positionsAfter(
            Map<String, StoredPosition> stored, Map<String, String> resets, Map<String, Range> ranges) {
        Map<String, StoredPosition> positions = new TreeMap<>(stored);
        resets.forEach((name, reset) -> {
            if (reset.equals(STORED)) {
                positions.remove(keptEntry(named(name), stored));
            }
        });
        ranges.forEach((name, range) -> positions.put(name, named(name).at(range.to())));
        return positions;
    }

    /** Reads the ranges that {@link #next} has just returned. */
    public Inputs read(Map<String, Range> ranges) {
        Inputs inputs = new Inputs();
        try {
            ranges.forEach((name, range) -> inputs.add(named(name), range));
            inputs.await();
            return inputs;
        } catch (RuntimeException e) {
            inputs.close();
            throw e;
        }
    }

    public String describe(String name, String position) {
        return named(name).ask(source -> source.describe(position));
    }

    private NamedSource named(String name) {
        return Objects.requireNonNull(sources.get(name));
    }

    @Override
    public void close() {
        sources.values().forEach(named -> named.source().close());
    }
}
