package org.apache.hudi.dataframe.mirror.table;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hudi.exception.HoodieException;

/** The Hudi table at one position: its columns, and the files of the partitions that a mirror must look at. */
public final class Snapshot {
    private static final int ROUNDS = 10;

    private final Position position;
    private final Columns columns;
    private final ColumnHistory history;
    private final boolean whole;
    private final Map<String, Listing> listings;

    private Snapshot(HudiTable table, boolean whole, Map<String, Listing> listings)
            throws ReflectiveOperationException {
        this.position = table.position();
        this.columns = AvroColumns.of(table.meta());
        this.history = ColumnHistory.of(table.meta());
        this.whole = whole;
        this.listings = listings;
    }

    /** Lists what has changed since the past position, or everything if there is none. */
    public static Snapshot take(HudiTable opened, Optional<Position> past, Consumer<String> progress) {
        try {
            return settled(opened.reopened(), past, progress);
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new HoodieException("Cannot read the Hudi table: " + e, e);
        }
    }

    /** A clean may take files away while they are listed. It follows a commit, whose partitions are then listed again. */
    private static Snapshot settled(HudiTable first, Optional<Position> past, Consumer<String> progress)
            throws Exception {
        HudiTable table = first;
        Optional<Set<String>> changed = past.isPresent() ? table.changedSince(past.get()) : Optional.empty();
        Map<String, Listing> listings = new HashMap<>();
        boolean whole = false;
        for (int round = 0; round < ROUNDS; round++) {
            if (changed.isEmpty()) {
                whole = true;
                listings.clear();
            }
            progress.accept(changed.map(some -> "Listing the partitions that have changed: " + some.size())
                    .orElse("Listing all partitions"));
            listings.putAll(Listing.of(table, changed));
            Snapshot snapshot = new Snapshot(table, whole, listings);
            HudiTable now = table.reopened();
            if (now.standsLike(table)) {
                return snapshot;
            }
            changed = now.changedSince(snapshot.position);
            table = now;
        }
        throw new HoodieException("The Hudi table changes faster than it can be listed.");
    }

    public Position position() {
        return position;
    }

    public Columns columns() {
        return columns;
    }

    public ColumnHistory history() {
        return history;
    }

    /** Whether all partitions were listed. */
    public boolean whole() {
        return whole;
    }

    public Optional<String> anyLog() {
        return listings.values().stream()
                .flatMap(listing -> listing.anyLog().stream())
                .findAny();
    }

    /** All of the table's base files: those that were listed, and the mirror's in the other partitions. */
    public Set<String> appliedTo(Set<String> mirrored) {
        Stream<String> kept = whole
                ? Stream.empty()
                : mirrored.stream().filter(file -> !listings.containsKey(file.substring(0, file.lastIndexOf('/') + 1)));
        return Stream.concat(kept, listings.values().stream().flatMap(listing -> listing.baseFiles().stream()))
                .collect(Collectors.toSet());
    }
}
