package org.apache.hudi.dataframe.parity.model;

import static java.util.Objects.requireNonNull;
import static org.apache.hudi.dataframe.reasons.Refusal.BAD_VALUE;
import static org.apache.hudi.dataframe.reasons.Refusal.DUPLICATE_KEY;
import static org.apache.hudi.dataframe.reasons.Refusal.UNREADABLE_PARTITION;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A table as a list of rows. It says what each change means, by SQL for a statement and by Hudi's documented rules for
 * an upsert, and knows nothing of files, Spark or Hudi's code.
 */
final class Model {
    /** A row, and the number of the step that last wrote it. */
    record Stored(Cells row, int step) {}

    /** What a statement does to a stored row. */
    record Fate(boolean stays, Optional<Cells> successor) {
        static final Fate STAYS = new Fate(true, Optional.empty());
        static final Fate DELETED = new Fate(false, Optional.empty());

        static Fate becomes(Cells row) {
            return new Fate(false, Optional.of(row));
        }
    }

    private Settings settings;
    private Schema schema;
    private List<Stored> stored = new ArrayList<>();
    private Set<Integer> streamsCommitted = new HashSet<>();
    private int step;
    private Counts counts = Counts.NONE;
    private @Nullable Model previous;

    Model(Settings settings) {
        this.settings = settings;
        this.schema = Schema.initial(settings);
    }

    /** A copy for the next step to change. */
    Model next() {
        Model next = new Model(settings);
        next.restore(this);
        next.step = step + 1;
        next.previous = this;
        return next;
    }

    Settings settings() {
        return settings;
    }

    Schema schema() {
        return schema;
    }

    int step() {
        return step;
    }

    /** Of this step's statement. */
    Counts counts() {
        return counts;
    }

    List<Stored> stored() {
        return List.copyOf(stored);
    }

    List<Cells> rows() {
        return stored.stream().map(Stored::row).toList();
    }

    /** The stored rows that the index finds for this row: one, unless the key was inserted twice. */
    List<Cells> copiesOf(Cells row) {
        return rows().stream().filter(copy -> sameRecord(copy, row)).toList();
    }

    boolean sameRecord(Cells left, Cells right) {
        return Objects.equals(left.key(), right.key()) && (settings.index().isGlobal() || samePartition(left, right));
    }

    boolean samePartition(Cells left, Cells right) {
        return !settings.partitioned() || Objects.equals(left.partition(), right.partition());
    }

    /** An incoming row wins a tie. */
    boolean isLate(Cells incoming, Cells earlier) {
        return settings.ordered() && incoming.ordering() < earlier.ordering();
    }

    /** What two versions of a record leave: the later one, under partial updates with the other's values for its nulls. */
    Cells combined(Cells earlier, Cells incoming) {
        boolean late = isLate(incoming, earlier);
        Cells winner = late ? earlier : incoming;
        Cells loser = late ? incoming : earlier;
        return settings.has(Settings.Trait.PARTIAL_UPDATES) && !winner.isDeleteMarker() && !loser.isDeleteMarker()
                ? winner.filledFrom(loser)
                : winner;
    }

    /** The one row of each record that counts in an upsert. */
    private List<Cells> latest(List<Cells> batch) {
        List<Cells> latest = new ArrayList<>();
        for (Cells row : batch) {
            Cells counting = latest.stream()
                    .filter(other -> sameRecord(row, other))
                    .findFirst()
                    .map(other -> combined(other, row))
                    .orElse(row);
            latest.removeIf(other -> sameRecord(row, other));
            latest.add(counting);
        }
        return latest;
    }

    /** An insert looks nothing up, so it can store a key twice. */
    void insert(List<Cells> batch) {
        for (Cells row : batch) {
            requireStorable(row);
            stored.add(new Stored(row, step));
        }
        counts = counts.plus(new Counts(0, 0, batch.size(), 0));
    }

    void insertUnknownKeys(List<Cells> batch) {
        insert(batch.stream().filter(row -> copiesOf(row).isEmpty()).toList());
    }

    void insertRefusingKnownKeys(List<Cells> batch) {
        if (batch.stream().anyMatch(row -> !copiesOf(row).isEmpty())) {
            throw new Refusal(DUPLICATE_KEY.tag());
        }
        insert(batch);
    }

    /** Each copy of a key is weighed by its own ordering value, against a delete marker too. */
    void upsert(List<Cells> batch) {
        for (Cells row : latest(batch)) {
            requireStorable(row);
            if (copiesOf(row).isEmpty() && !row.isDeleteMarker()) {
                insert(List.of(row));
            } else if (row.isDeleteMarker()) {
                delete(copy -> sameRecord(copy, row) && !isLate(row, copy));
            } else {
                update(
                        copy -> sameRecord(copy, row)
                                && (!isLate(row, copy) || !combined(copy, row).equals(copy)),
                        copy -> combined(copy, row));
            }
        }
    }

    /** Whatever the ordering values are. */
    void deleteKeys(List<Cells> batch) {
        delete(copy -> batch.stream().anyMatch(row -> sameRecord(copy, row)));
    }

    void deletePartitionsOf(List<Cells> batch) {
        delete(copy -> batch.stream().anyMatch(row -> samePartition(copy, row)));
    }

    void delete(Predicate<Cells> where) {
        change(row -> where.test(row) ? Fate.DELETED : Fate.STAYS, List.of());
    }

    private void update(Predicate<Cells> where, UnaryOperator<Cells> change) {
        stored.replaceAll(copy -> where.test(copy.row()) ? new Stored(change.apply(copy.row()), step) : copy);
    }

    /** Makes all changes of a statement at once. A row that is inserted or moved must then be the only one of its key. */
    void change(Function<Cells, Fate> fates, List<Cells> inserted) {
        List<Stored> next = new ArrayList<>();
        List<Cells> arrivals = new ArrayList<>(inserted);
        for (Stored copy : stored) {
            Fate fate = fates.apply(copy.row());
            if (fate.stays()) {
                next.add(copy);
            } else if (fate.successor().isEmpty()) {
                counts = counts.plus(new Counts(0, 1, 0, 0));
            } else {
                Cells row = fate.successor().get();
                boolean moves = !samePartition(row, copy.row());
                next.add(new Stored(row, step));
                counts = counts.plus(new Counts(1, 0, 0, moves ? 1 : 0));
                if (moves) {
                    arrivals.add(row);
                }
            }
        }
        stored = next;
        insert(inserted);
        Set<String> twice = arrivals.stream()
                .filter(row -> copiesOf(row).size() > 1)
                .map(row -> "key " + row.key() + " twice")
                .collect(Collectors.toSet());
        if (!twice.isEmpty()) {
            throw new Refusal(
                    DUPLICATE_KEY.tag(), twice.size() == 1 ? twice.iterator().next() : "twice");
        }
    }

    /** Adds a column, or promotes one. Stored rows keep their values, and count as no newer than before. */
    void evolve(String column, Type type) {
        schema = schema.with(column, type);
        stored.replaceAll(copy -> {
            Object value = copy.row().get(column);
            return value == null
                    ? copy
                    : new Stored(
                            copy.row()
                                    .with(
                                            column,
                                            type.holding(value)
                                                    .orElseThrow(() -> new Refusal(BAD_VALUE.tag(), column))),
                            copy.step());
        });
    }

    /** A new table in the old one's place. */
    void replace(List<Cells> batch) {
        stored.clear();
        streamsCommitted.clear();
        upsert(batch);
    }

    void upgrade(int version) {
        settings = settings.atVersion(version);
    }

    void commitStreamBatch(int query) {
        streamsCommitted.add(query);
    }

    /** Whether the table has the last batch of this query, so that a replay of it must change nothing. */
    boolean hasLastBatchOf(int query) {
        return streamsCommitted.contains(query);
    }

    /** Undoes the step before this one. */
    void rollBack() {
        restore(requireNonNull(requireNonNull(previous).previous));
        streamsCommitted.clear();
    }

    private void restore(Model earlier) {
        schema = earlier.schema;
        stored = new ArrayList<>(earlier.stored);
        streamsCommitted = new HashSet<>(earlier.streamsCommitted);
    }

    /** A partition value is a folder's name, which must lie inside the table and read back as that value. */
    private void requireStorable(Cells row) {
        if (!settings.partitioned() || !(row.partition() instanceof String value)) {
            return;
        }
        boolean prefixed = settings.has(Settings.Trait.HIVE_STYLE);
        String path = (prefixed ? "p=" : "")
                + (settings.has(Settings.Trait.URL_ENCODED) ? value.replaceAll("[/:=%]", "_") : value);
        List<String> folders = List.of(path.split("/", -1));
        boolean leavesTheTable = path.startsWith("/") || folders.contains(".") || folders.contains("..");
        boolean misread = path.matches(".*(:|%\\p{XDigit}{2}).*") || (!prefixed && path.contains("="));
        if (leavesTheTable || misread) {
            throw new Refusal(UNREADABLE_PARTITION.tag(), "urlencode");
        }
    }
}
