package org.apache.hudi.dataframe.parity.model;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Tuple;

/**
 * Generates histories. jqwik chooses the settings and a list of drafts, which mean something for any table, so that it
 * can shrink them. The model then turns each draft into a step that suits the table as it is by then.
 */
final class Histories {
    private record Draft(StepKind kind, Actor actor, int size, long seed) {}

    /** With the first, enough for the metadata table to be compacted. */
    private static final int STEPS = 9;

    private static final int ATTEMPTS = 20;
    private static final List<List<String>> PARTITIONS = List.of(
            List.of("a", "b"),
            List.of("a", "c d"),
            List.of("ü", "__x"),
            List.of("50%", "it's"),
            List.of("2024/01/02", "2024/01/03"),
            List.of("a", "A", "b#?"));

    private Histories() {}

    /** One history for each seed, in turn. */
    static Arbitrary<History> of(List<Long> seeds) {
        Iterator<Long> remaining = seeds.iterator();
        return Arbitraries.fromGenerator(unused -> {
            long seed = remaining.next();
            // The first draws of Random are alike for seeds that are close.
            return histories(seed).generator(1000, false).next(new Random(new SplittableRandom(seed).nextLong()));
        });
    }

    /** The drafts come first, so that shrinking drops steps before it tries other settings. */
    private static Arbitrary<History> histories(long seed) {
        Arbitrary<List<Draft>> longest =
                drafts().list().ofMaxSize(STEPS).withSizeDistribution((size, fewest, most, center) -> random -> most);
        return Combinators.combine(longest, settings(), Arbitraries.frequency(Tuple.of(2, false), Tuple.of(1, true)))
                .as((drafts, settings, locks) ->
                        plan(seed, locks ? settings.with(Settings.Trait.LOCKS) : settings, drafts));
    }

    private static Arbitrary<Settings> settings() {
        List<Arbitrary<Optional<Settings.Trait>>> traits = Stream.of(Settings.Trait.values())
                .filter(trait -> trait != Settings.Trait.LOCKS)
                .map(trait -> Arbitraries.frequency(
                        Tuple.of(trait == Settings.Trait.UNPARTITIONED ? 6 : 2, Optional.<Settings.Trait>empty()),
                        Tuple.of(1, Optional.of(trait))))
                .toList();
        return Combinators.combine(
                        Arbitraries.of(false, true),
                        Arbitraries.frequency(Stream.of(Settings.Index.values())
                                .map(index -> Tuple.of(index == Settings.Index.SIMPLE ? 3 : 1, index))
                                .toList()),
                        Arbitraries.frequency(Tuple.of(2, 9), Tuple.of(1, 8), Tuple.of(1, 6)),
                        Arbitraries.of(Settings.Ordering.class),
                        Arbitraries.of(Type.INT, Type.STRING),
                        Arbitraries.of(PARTITIONS),
                        Combinators.combine(traits)
                                .as(chosen -> chosen.stream()
                                        .flatMap(Optional::stream)
                                        .collect(toSet())),
                        Arbitraries.frequency(Stream.of(Settings.Capture.values())
                                .map(capture -> Tuple.of(capture == Settings.Capture.OFF ? 5 : 1, capture))
                                .toList()))
                .as(Settings::new);
    }

    private static Arbitrary<Draft> drafts() {
        return Combinators.combine(
                        Arbitraries.frequency(Stream.of(StepKind.values())
                                .map(kind -> Tuple.of(kind.weight(), kind))
                                .toList()),
                        Arbitraries.frequency(
                                Tuple.of(4, Actor.NATIVE),
                                Tuple.of(1, Actor.SECOND_SESSION),
                                Tuple.of(1, Actor.LEGACY)),
                        Arbitraries.of(1, 2, 3, 4, 5),
                        Arbitraries.randomValue(Random::nextLong))
                .as(Draft::new);
    }

    private static History plan(long seed, Settings settings, List<Draft> drafts) {
        List<History.Event> events = new ArrayList<>();
        Dice first = new Dice(seed, new Model(settings));
        events.add(event(events, Actor.NATIVE, StepKind.creation(first, 9), first));
        for (Draft draft : drafts) {
            Dice dice = new Dice(draft.seed(), events.get(events.size() - 1).after());
            // Where legacy may not take the step the native writer does, and where nobody may, an upsert stands in.
            attempt(events, draft.actor(), draft.kind(), draft.size(), dice)
                    .or(() -> attempt(events, Actor.NATIVE, draft.kind(), draft.size(), dice))
                    .or(() -> attempt(events, Actor.NATIVE, StepKind.UPSERT, draft.size(), dice))
                    .ifPresent(events::add);
        }
        return new History(seed, settings, events);
    }

    private static Optional<History.Event> attempt(
            List<History.Event> earlier, Actor actor, StepKind kind, int size, Dice dice) {
        for (int i = 0; i < ATTEMPTS; i++) {
            Dice own = dice.split();
            Optional<History.Event> event = kind.make(own, size)
                    .filter(step -> !(step instanceof Rollback) || canRollBack(earlier))
                    .map(step -> event(earlier, step.isHandedOver() ? Actor.LEGACY : actor, step, own))
                    .filter(new KnownFaults(earlier)::allows);
            if (event.isPresent()) {
                return event;
            }
        }
        return Optional.empty();
    }

    /** A rollback undoes a commit. It brings back no replaced table, and no table version. */
    private static boolean canRollBack(List<History.Event> earlier) {
        History.Event last = earlier.get(earlier.size() - 1);
        return last.refusal().isEmpty()
                && !last.replacesTheTable()
                && !(last.step() instanceof Upgrade
                        || last.step() instanceof Rollback
                        || last.step() instanceof Service
                        || last.step() instanceof Clean);
    }

    private static History.Event event(List<History.Event> earlier, Actor actor, Step step, Dice dice) {
        Model before = dice.model();
        Model after = before.next();
        Optional<List<String>> refusal = Optional.empty();
        try {
            step.apply(after);
        } catch (Refusal refused) {
            after = before.next();
            refusal = Optional.of(refused.mentions());
        }
        Tuning tuning = actor == Actor.LEGACY ? Tuning.NONE : Tuning.of(step, dice.aside());
        History.Event unchecked =
                new History.Event(actor, step, tuning, before, after, refusal, List.of(), Optional.empty(), false);
        KnownFaults faults = new KnownFaults(
                Stream.concat(earlier.stream(), Stream.of(unchecked)).toList());
        Dice checks = dice.on(after);
        int from = Math.max(1, after.step() - checks.below(3));
        return new History.Event(
                actor,
                step,
                tuning,
                before,
                after,
                refusal,
                filters(checks, faults),
                Optional.of(from).filter(faults::allowsIncrementalFrom),
                faults.allowsChangeQuery());
    }

    /**
     * One filter describes a stored row in every column, so that one wrong statistic of its file hides it. Another has
     * one term, and so also shows a row that comes back from an older file.
     */
    private static List<Condition> filters(Dice dice, KnownFaults faults) {
        List<Condition> filters = new ArrayList<>();
        List<Model.Stored> stored = dice.model().stored();
        if (!stored.isEmpty()) {
            int newest = stored.stream().mapToInt(Model.Stored::step).max().orElseThrow();
            Cells row = dice.pick(
                            dice.oneIn(3)
                                    ? stored
                                    : stored.stream()
                                            .filter(copy -> copy.step() == newest)
                                            .toList())
                    .row();
            // With the key in a filter, Hudi may ask the record index or the buckets in place of the statistics.
            boolean byKey = dice.oneIn(4);
            filters.add(new Condition(dice.filterColumns().stream()
                    .filter(column -> byKey || !column.equals(Schema.KEY))
                    .map(column -> dice.termFor(row, column))
                    .filter(faults::allows)
                    .toList()));
        }
        Stream.generate(() -> dice.condition(dice.model().rows()))
                .limit(ATTEMPTS)
                .filter(filter -> filter.terms().stream().allMatch(faults::allows))
                .findFirst()
                .ifPresent(filters::add);
        return filters;
    }
}
