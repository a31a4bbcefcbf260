package org.apache.hudi.dataframe.parity.model;

import static org.apache.hudi.dataframe.reasons.Refusal.AMBIGUOUS_MATCH;
import static org.apache.hudi.dataframe.reasons.Refusal.IDENTITY_ASSIGNED;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** What a {@link Merge} means: SQL, with the manual's rules for a table that has a key and an ordering field. */
final class Merging {
    /** The row that a clause makes of a source row, or none for a delete. */
    private record Taken(Cells source, Optional<Cells> result) {}

    private final Merge merge;
    private final Model model;
    private final Settings settings;
    private final List<Cells> table;
    private final List<Cells> given;
    private final List<Cells> source;

    Merging(Merge merge, Model model) {
        this.merge = merge;
        this.model = model;
        this.settings = model.settings();
        this.table = model.rows();
        this.given = merge.source() == Merge.Source.KEYS_ALONE
                ? merge.rows().stream()
                        .map(row -> Cells.EMPTY.with(Schema.KEY, row.key()))
                        .toList()
                : merge.rows();
        this.source = hasVersions() && settings.ordered() ? latestVersions(given) : given;
    }

    void apply() {
        Set<String> causes = new TreeSet<>();
        for (Cells target : table) {
            if (isAmbiguous(target)) {
                causes.add(AMBIGUOUS_MATCH.tag());
            }
            if (taken(target).stream()
                    .flatMap(one -> one.result().stream())
                    .anyMatch(row -> !Objects.equals(row.key(), target.key()))) {
                causes.add(IDENTITY_ASSIGNED.tag());
            }
        }
        if (!causes.isEmpty()) {
            // SQL does not say which of two errors comes first.
            throw new Refusal(causes.size() == 1 ? causes.iterator().next() : "Nothing was written");
        }
        List<Cells> inserted = source.stream()
                .filter(row -> table.stream().noneMatch(target -> matches(target, row)))
                .flatMap(row -> firstClause(Clause.When.NOT_MATCHED, Cells.EMPTY, row).stream())
                .flatMap(one -> one.result().stream())
                .toList();
        model.change(this::fate, hasVersions() ? latestVersions(inserted) : inserted);
    }

    /** Whether several source rows of one key are versions of a row. */
    private boolean hasVersions() {
        boolean onlyInserts = merge.clauses().equals(merge.clauses(Clause.When.NOT_MATCHED));
        return merge.on().equates(Schema.KEY)
                && (settings.ordered() ? merge.source() != Merge.Source.KEYS_ALONE : !onlyInserts);
    }

    /** Each keeps its place in the source, which breaks ties. */
    private List<Cells> latestVersions(List<Cells> rows) {
        List<Cells> latest = new ArrayList<>();
        for (Cells row : rows) {
            if (latest.stream().noneMatch(other -> model.sameRecord(row, other) && model.isLate(row, other))) {
                latest.removeIf(other -> model.sameRecord(row, other));
                latest.add(row);
            }
        }
        return latest;
    }

    private boolean matches(Cells target, Cells row) {
        boolean byKeyAlone = settings.index().isGlobal() && merge.isUpsert(settings);
        return byKeyAlone ? model.sameRecord(target, row) : merge.on().holds(target, row, settings);
    }

    private List<Cells> matchesOf(Cells target) {
        return source.stream().filter(row -> matches(target, row)).toList();
    }

    private boolean isAmbiguous(Cells target) {
        List<Clause> matched = merge.clauses(Clause.When.MATCHED);
        return matchesOf(target).size() > 1
                && !hasVersions()
                && !matched.isEmpty()
                && !matched.equals(List.of(Clause.DELETE_ALL));
    }

    private List<Taken> taken(Cells target) {
        return matchesOf(target).stream()
                .flatMap(row -> firstClause(Clause.When.MATCHED, target, row).stream())
                .toList();
    }

    private Model.Fate fate(Cells target) {
        if (matchesOf(target).isEmpty()) {
            return firstClause(Clause.When.NOT_MATCHED_BY_SOURCE, target, Cells.EMPTY)
                    .map(Merging::fate)
                    .orElse(Model.Fate.STAYS);
        }
        return taken(target).stream()
                .reduce((earlier, later) ->
                        hasVersions() && model.isLate(later.source(), earlier.source()) ? earlier : later)
                .filter(one ->
                        one.result().filter(row -> model.isLate(row, target)).isEmpty())
                .map(Merging::fate)
                .orElse(Model.Fate.STAYS);
    }

    private static Model.Fate fate(Taken taken) {
        return taken.result().map(Model.Fate::becomes).orElse(Model.Fate.DELETED);
    }

    private Optional<Taken> firstClause(Clause.When when, Cells target, Cells row) {
        Cells subject = when == Clause.When.NOT_MATCHED ? row : target;
        return merge.clauses(when).stream()
                .filter(clause -> clause.guard().source().holds(row)
                        && clause.guard().target().holds(target)
                        && clause.guard().subquery().stream().allMatch(query -> query.holds(subject, table, given)))
                .findFirst()
                .map(clause -> new Taken(
                        row, clause.deletes() ? Optional.empty() : Optional.of(clause.result(target, row, settings))));
    }
}
