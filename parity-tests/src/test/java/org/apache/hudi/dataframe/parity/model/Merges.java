package org.apache.hudi.dataframe.parity.model;

import static org.apache.hudi.dataframe.reasons.Refusal.AMBIGUOUS_MATCH;
import static org.apache.hudi.dataframe.reasons.Refusal.DUPLICATE_KEY;
import static org.apache.hudi.dataframe.reasons.Refusal.IDENTITY_ASSIGNED;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hudi.dataframe.reasons.Code;

/** Makes the {@link Merge} steps. */
record Merges(Dice dice) {
    private static final int ATTEMPTS = 40;
    private static final List<Code> CAUSES =
            List.of(AMBIGUOUS_MATCH, AMBIGUOUS_MATCH, DUPLICATE_KEY, IDENTITY_ASSIGNED);
    private static final List<String> COMPARED =
            List.of(Schema.ORDERING, Schema.PARTITION, "n", "x", "Note", "date", "at", "d", "s.lo");

    /** A third of them match by key, with one clause at most to delete, to update and to insert. The others are of any form. */
    static Merge make(Dice dice, List<Cells> rows, int size) {
        Dice aside = dice.aside();
        Merge plain = new Merges(aside).withSupersededRows(new Merges(dice).plain(rows));
        Dice own = aside.aside();
        return own.oneIn(3) ? plain : new Merges(own).telling(size);
    }

    private Model model() {
        return dice.model();
    }

    private Merge plain(List<Cells> rows) {
        boolean onPartition = model().settings().partitioned()
                && !model().settings().index().isGlobal()
                && !dice.oneIn(3)
                && rows.stream().allMatch(row -> row.partition() != null);
        On on = onPartition ? On.equating(Schema.KEY, Schema.PARTITION) : On.equating(Schema.KEY);
        Merge.Source source = dice.oneIn(3) ? Merge.Source.REVERSED_FIELDS : Merge.Source.ALL_COLUMNS;
        if (dice.oneIn(3)) {
            return new Merge(rows, source, on, List.of(Clause.UPDATE_ALL, Clause.INSERT_ALL));
        }
        Optional<Clause.Guard> update = dice.oneIn(4)
                ? Optional.empty()
                : Optional.of(dice.oneIn(2) ? Clause.Guard.NONE : guardOfOneSide(rows));
        Optional<Clause.Guard> delete = dice.oneIn(2)
                ? Optional.empty()
                : Optional.of(update.isEmpty() && dice.oneIn(2) ? Clause.Guard.NONE : guardOfOneSide(rows));
        List<Assignment> assigned = dice.oneIn(2)
                ? List.of()
                : fromSource(
                        Schema.KEY, Schema.ORDERING, dice.pick(model().schema().payload()));
        List<Clause> clauses = new ArrayList<>();
        delete.ifPresent(guard -> clauses.add(new Clause(Clause.When.MATCHED, true, guard, List.of())));
        update.ifPresent(guard -> clauses.add(new Clause(Clause.When.MATCHED, false, guard, assigned)));
        if (dice.oneIn(2) || clauses.isEmpty()) {
            clauses.add(Clause.INSERT_ALL);
        }
        return new Merge(rows, source, on, clauses);
    }

    /** Without an ordering field, the last source row of a key that a clause takes counts. */
    private Merge withSupersededRows(Merge merge) {
        if (model().settings().ordered() || merge.clauses(Clause.When.MATCHED).isEmpty() || dice.oneIn(3)) {
            return merge;
        }
        Stream<Cells> superseded = dice.rows(model().schema(), 3).stream().map(row -> {
            Cells last = dice.pick(merge.rows());
            return row.with(Schema.KEY, last.key()).with(Schema.PARTITION, last.partition());
        });
        return new Merge(
                Stream.concat(superseded, merge.rows().stream()).toList(), merge.source(), merge.on(), merge.clauses());
    }

    /** Left to chance, most statements would be refused or change nothing, and the table would soon be empty. */
    private Merge telling(int size) {
        String cause = dice.pick(CAUSES).tag();
        Optional<Merge> refused = Stream.generate(() -> any(on(), size))
                .limit(dice.oneIn(5) ? ATTEMPTS : 0)
                .filter(merge -> isRefused(merge, cause))
                .findFirst();
        On on = on();
        boolean keysAlone = dice.oneIn(10);
        int fewest = keysAlone ? 1 : 1 + dice.below(3);
        return refused.or(() -> Stream.generate(() -> keysAlone ? deleteByKeys(size) : any(on, size))
                        .limit(ATTEMPTS)
                        .filter(merge -> changes(merge, fewest))
                        .findFirst())
                .orElseGet(() -> any(on, size));
    }

    private boolean isRefused(Merge merge, String cause) {
        try {
            merge.apply(model().next());
            return false;
        } catch (Refusal refused) {
            return refused.mentions().contains(cause);
        }
    }

    private boolean changes(Merge merge, int fewest) {
        Model trial = model().next();
        try {
            merge.apply(trial);
            return trial.counts().affected() >= fewest && trial.rows().size() > 2;
        } catch (Refusal refused) {
            return false;
        }
    }

    private Merge deleteByKeys(int size) {
        Clause.Guard guard = new Clause.Guard(
                Condition.ALWAYS, dice.oneIn(3) ? dice.condition(model().rows()) : Condition.ALWAYS, Optional.empty());
        return new Merge(
                dice.rows(model().schema(), size),
                Merge.Source.KEYS_ALONE,
                On.equating(Schema.KEY),
                List.of(new Clause(Clause.When.MATCHED, true, guard, List.of())));
    }

    private On on() {
        List<On.Link> links = new ArrayList<>();
        int form = dice.below(10);
        if (form < 7) {
            links.add(equality(Schema.KEY));
        }
        if (form < 3) {
            links.add(equality(Schema.PARTITION));
        }
        if (form == 7 || form == 8 || (form >= 3 && form < 7 && dice.oneIn(3))) {
            links.add(new On.Link(dice.pick(COMPARED), dice.pick(List.of(On.Comparison.values()))));
        }
        if (form == 8) {
            links.add(new On.Link(Schema.KEY, dice.pick(List.of(On.Comparison.BELOW, On.Comparison.AT_MOST))));
        }
        return new On(
                links,
                dice.oneIn(3) ? targetTerm() : Condition.ALWAYS,
                dice.oneIn(10) ? dice.condition(model().rows()) : Condition.ALWAYS);
    }

    private On.Link equality(String column) {
        return new On.Link(column, dice.oneIn(3) ? On.Comparison.NULL_SAFE : On.Comparison.EQUAL);
    }

    /** Mostly one by which partitions or files can be skipped. */
    private Condition targetTerm() {
        return dice.oneIn(3)
                ? dice.condition(model().rows())
                : Condition.of(dice.term(dice.pick(List.of(Schema.PARTITION, "date", "at"))));
    }

    private Merge any(On on, int size) {
        List<Cells> rows = dice.rows(model().schema(), size + 1);
        List<Clause> clauses = new ArrayList<>();
        if (on.equates(Schema.KEY) && dice.oneIn(6)) {
            clauses.addAll(List.of(Clause.UPDATE_ALL, Clause.INSERT_ALL));
        }
        while (clauses.isEmpty()) {
            clauses.addAll(clauses(Clause.When.MATCHED, dice.below(4), on, rows));
            clauses.addAll(clauses(Clause.When.NOT_MATCHED, dice.below(3), on, rows));
            clauses.addAll(clauses(Clause.When.NOT_MATCHED_BY_SOURCE, dice.oneIn(2) ? 0 : 1 + dice.below(2), on, rows));
        }
        return new Merge(rows, dice.oneIn(4) ? Merge.Source.REVERSED_FIELDS : Merge.Source.ALL_COLUMNS, on, clauses);
    }

    /** SQL lets only the last clause of a kind go without a condition. */
    private List<Clause> clauses(Clause.When when, int count, On on, List<Cells> rows) {
        List<Clause> clauses = new ArrayList<>();
        for (int i = 1; i <= count; i++) {
            Clause.Guard guard = i == count && dice.oneIn(2) ? Clause.Guard.NONE : guard(when, rows);
            boolean deletes = when != Clause.When.NOT_MATCHED && dice.below(5) < 2;
            clauses.add(new Clause(when, deletes, guard, deletes ? List.of() : assignments(when, on)));
        }
        return clauses;
    }

    private Clause.Guard guard(Clause.When when, List<Cells> rows) {
        if (dice.oneIn(4)) {
            boolean ofTable = dice.oneIn(2);
            Subquery query = new Subquery(
                    dice.pick(List.of(Subquery.Form.values())),
                    ofTable,
                    dice.condition(ofTable ? model().rows() : rows));
            return new Clause.Guard(Condition.ALWAYS, Condition.ALWAYS, Optional.of(query));
        }
        return switch (when) {
            case MATCHED -> guardOfOneSide(rows);
            case NOT_MATCHED -> new Clause.Guard(dice.condition(rows), Condition.ALWAYS, Optional.empty());
            case NOT_MATCHED_BY_SOURCE -> new Clause.Guard(Condition.ALWAYS, targetTerm(), Optional.empty());
        };
    }

    private Clause.Guard guardOfOneSide(List<Cells> rows) {
        return dice.oneIn(2)
                ? new Clause.Guard(dice.condition(rows), Condition.ALWAYS, Optional.empty())
                : new Clause.Guard(Condition.ALWAYS, dice.condition(model().rows()), Optional.empty());
    }

    private List<Assignment> assignments(Clause.When when, On on) {
        String column = dice.pick(model().schema().payload());
        if (when == Clause.When.NOT_MATCHED) {
            return dice.oneIn(3) ? fromSource(Schema.KEY, Schema.ORDERING, Schema.PARTITION, column) : List.of();
        }
        if (when == Clause.When.NOT_MATCHED_BY_SOURCE) {
            List<Assignment> constants = new ArrayList<>(List.of(
                    new Assignment.Constant(column, dice.value(model().schema().type(column)))));
            if (dice.oneIn(3)) {
                constants.add(new Assignment.Constant(Schema.ORDERING, dice.orderingValue()));
            }
            return Updates.varied(dice, constants);
        }
        if (dice.oneIn(4)) {
            // No rule says whether a late update that would change a key is ignored or refused.
            return on.equates(Schema.KEY) ? List.of() : fromSource(Schema.KEY, column);
        }
        List<Assignment> assignments = new ArrayList<>(fromSource(dice.oneIn(4) ? "s.hi" : column));
        if (!column.equals("Note") && dice.oneIn(2)) {
            assignments.add(new Assignment.FillIn("Note"));
        }
        if (dice.oneIn(3)) {
            assignments.addAll(fromSource(Schema.ORDERING));
        }
        if (dice.oneIn(3)) {
            assignments.addAll(fromSource(Schema.PARTITION));
            return assignments;
        }
        return Updates.varied(dice, assignments);
    }

    private static List<Assignment> fromSource(String... columns) {
        return Stream.of(columns).<Assignment>map(Assignment.FromSource::new).toList();
    }
}
