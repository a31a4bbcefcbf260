package org.apache.hudi.dataframe.parity.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.apache.hudi.common.table.timeline.TimelineUtils;
import org.apache.hudi.dataframe.parity.harness.Difference.Kind;
import org.apache.hudi.dataframe.reasons.Fallback;
import org.apache.hudi.dataframe.reasons.Reason;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.exception.HoodieNotSupportedException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;

/**
 * Runs each step on two tables, one through the legacy writer and one through the native writer with {@code
 * fallback=fail}, and throws a {@link ParityError} if they differ afterwards.
 *
 * <pre>{@code
 * table(ORDERED)
 *         .write(rows("(1,'a',5,'stored')"))
 *         .write(rows("(1,'a',4,'late')"))
 *         .expect("id,v", "1,stored");
 * }</pre>
 */
public final class Parity {
    private static final AtomicInteger CASES = new AtomicInteger();
    /** Only so that a write that never ends fails its test. */
    private static final int STEP_LIMIT_MINUTES = 10;

    /** Something done once to each table. */
    public interface Step {
        void run(Table table) throws Exception;
    }

    private record Outcome(Throwable failure, State state, boolean byStockClient) {}

    /** What the methods that come before a step have said about it. */
    private static final class NextStep {
        Writer writer = Writer.NATIVE;
        Consumer<Throwable> refusal;
        Refusal code;
        boolean handedOver;
        Consumer<Outcome> legacyFault;
    }

    private final int number = CASES.incrementAndGet();
    private final Observer referenceObserver = new Observer();
    private final Observer candidateObserver = new Observer();
    private final List<String> filters = new ArrayList<>();
    private final List<String> stepStarts = new ArrayList<>();
    private String options;
    private NextStep next = new NextStep();
    private Reason unsupported;
    private boolean alternating;
    private boolean valuesOnly;
    private boolean referenceRetired;
    private State state = State.noTable();

    private Parity(String options) {
        this.options = options;
    }

    /** A table with the record key {@code id} and the partition field {@code p}, unless the options say otherwise. */
    public static Parity table(String... options) {
        return bareTable(Options.key("id"), Options.partition("p")).with(options);
    }

    /** A table with a name and these options alone. */
    public static Parity bareTable(String... options) {
        return new Parity(String.join(";", options));
    }

    // Settings for all later steps.

    public Parity with(String... more) {
        options += ";" + String.join(";", more);
        return this;
    }

    /** The legacy writer takes the odd steps on both tables, so each writer has to build on the other's files. */
    public Parity alternating() {
        alternating = true;
        return this;
    }

    /**
     * For late rows under a global index, where legacy writes the stored row again with a new commit time. Compares
     * the table config, the timeline and the snapshot's keys, paths and data, and still audits the metadata table.
     */
    public Parity comparingValuesOnly() {
        valuesOnly = true;
        return this;
    }

    /** Also compares this filter's rows, with data skipping on. */
    public Parity probing(String filter) {
        filters.add(filter);
        return this;
    }

    /** Each step must be refused under {@code fallback=fail}, with the code and the option, and then runs as a fallback. */
    public Parity fallingBackOn(Fallback code, String option) {
        unsupported = code.of(option);
        return this;
    }

    // Settings for the next step.

    public Parity byLegacy() {
        next.writer = Writer.LEGACY;
        return this;
    }

    /** With the flag on and {@code fallback=fail}, Hudi must run the step: none of its commits may be native. */
    public Parity handingOver() {
        next.handedOver = true;
        return this;
    }

    /** Both writers must fail alike, with this type and each fragment somewhere among the causes. */
    public Parity refusing(Class<? extends Throwable> type, String... fragments) {
        next.refusal = failure -> assertCausedBy(failure, type, fragments);
        return this;
    }

    /** The same for a refusal of the native writer's own, whose message must also have the code. */
    public Parity refusing(Refusal code, Class<? extends Throwable> type, String... fragments) {
        next.code = code;
        return refusing(type, fragments);
    }

    /** Legacy crashes on this valid step. From here on only the native table is written and checked. */
    public Parity whereLegacyThrows(Class<? extends Throwable> type, String... fragments) {
        next.legacyFault = legacy -> assertCausedBy(legacy.failure(), type, fragments);
        return this;
    }

    /** Legacy leaves these wrong rows. From here on only the native table is written and checked. */
    public Parity whereLegacyLeaves(String columns, String... rows) {
        NextStep plan = next;
        plan.legacyFault = legacy -> {
            assertThat(legacy.failure() != null)
                    .as("legacy failed with %s", legacy.failure())
                    .isEqualTo(plan.refusal != null);
            assertThat(legacy.state().snapshot().text(columns)).as("legacy").containsExactlyInAnyOrder(rows);
        };
        return this;
    }

    /** Legacy's metadata table misses this entry. From here on only the native table is written and checked. */
    public Parity whereLegacyIndexLacks(String entry) {
        next.legacyFault =
                legacy -> assertThat(legacy.state().faults.toString()).contains(entry + ": the table has");
        return this;
    }

    /** On a release that is free of the fault just named, the two tables must agree. */
    public Parity unless(boolean mended) {
        if (mended) {
            next.legacyFault = null;
        }
        return this;
    }

    /** Legacy cannot even be tried. From here on only the native table is written and checked. */
    public Parity withoutLegacy() {
        referenceRetired = true;
        return this;
    }

    // Steps.

    public Parity write(Batch batch, String... more) {
        return step(table -> table.write(batch, more));
    }

    public Parity overwrite(Batch batch, String... more) {
        return step(table -> table.writer(batch, more).mode(SaveMode.Overwrite).save());
    }

    /** See {@link Table#sql}. */
    public Parity sql(String... statements) {
        return step(table -> List.of(statements).forEach(table::sql));
    }

    public Parity step(Step step) {
        NextStep plan = next;
        next = new NextStep();
        stepStarts.add(now());
        Writer writer = alternating && stepStarts.size() % 2 == 1 ? Writer.LEGACY : plan.writer;
        if (writer == Writer.NATIVE && unsupported != null) {
            Throwable failure = await(Side.CANDIDATE.submit(() -> attempt(step, candidate())));
            assertCausedBy(
                    failure,
                    HoodieNotSupportedException.class,
                    unsupported.code().tag(),
                    unsupported.subject());
            writer = Writer.FALLBACK;
            UpstreamClaim.noteHandOver();
        }

        Future<Outcome> reference =
                referenceRetired ? null : start(Side.REFERENCE, Writer.LEGACY, referenceObserver, step);
        Future<Outcome> candidate = start(Side.CANDIDATE, writer, candidateObserver, step);
        Outcome legacy = reference == null ? null : await(reference);
        Outcome ours = await(candidate);
        state = ours.state();
        if (plan.legacyFault != null) {
            plan.legacyFault.accept(legacy);
            referenceRetired = true;
        }

        List<Difference> differences = new ArrayList<>(state.faults);
        differences.addAll(wrongWriters(writer == Writer.NATIVE, plan.handedOver || ours.byStockClient()));
        if (!referenceRetired) {
            List<Difference> failures = Comparison.failures(legacy.failure(), ours.failure());
            differences.addAll(failures);
            if (failures.isEmpty()) {
                differences.addAll(
                        valuesOnly
                                ? Comparison.values(legacy.state(), state)
                                : Comparison.states(legacy.state(), state));
            }
        }
        if (!differences.isEmpty()) {
            Throwable cause = ours.failure() == null && legacy != null ? legacy.failure() : ours.failure();
            throw new ParityError(stepStarts.size(), differences, cause);
        }
        if (plan.refusal != null) {
            plan.refusal.accept(legacy.failure());
            plan.refusal.accept(ours.failure());
            if (plan.code != null) {
                assertCausedBy(ours.failure(), Throwable.class, plan.code.tag());
            }
            assertThat(state.timeline.fresh()).as("commits of a refused step").isEmpty();
        } else if (ours.failure() != null) {
            throw new AssertionError("Step " + stepStarts.size() + " failed", ours.failure());
        }
        return this;
    }

    // Expectations. The tables were found equal, so these look at the native one.

    /** The snapshot, in any order; see {@link Rows#text}. */
    public Parity expect(String columns, String... rows) {
        assertThat(state.snapshot().text(columns)).as(afterStep(columns)).containsExactlyInAnyOrder(rows);
        return this;
    }

    public Parity expectCount(int rows) {
        assertThat(state.snapshot().rows().size()).as(afterStep("rows")).isEqualTo(rows);
        return this;
    }

    /** See {@link Rows#counts}. */
    public Parity expectCounts(String columns, String counts) {
        return expectCounts(Kind.SNAPSHOT, columns, counts);
    }

    public Parity expectCounts(Kind query, String columns, String counts) {
        assertThat(state.result(query).counts(columns))
                .as(afterStep(query + " by " + columns))
                .isEqualTo(counts);
        return this;
    }

    /** How many rows a query of its own finds. */
    public Parity expectMatches(int rows, String filter, String... readOptions) {
        assertThat(read(readOptions).where(filter).collectAsList().size())
                .as(afterStep(filter + " " + String.join(";", readOptions)))
                .isEqualTo(rows);
        return this;
    }

    public Parity expectProperty(String key, String value) {
        assertThat(state.properties().get(key)).as(afterStep(key)).isEqualTo(value);
        return this;
    }

    /** See {@link State#actions}. */
    public Parity expectActions(String... actions) {
        assertThat(state.actions()).containsExactly(actions);
        return this;
    }

    /** A figure in the summary of the timeline's last commit; see {@link Commit#figure}. */
    public Parity expectFigure(String name, long value) {
        assertThat(state.lastCommit().figure(name)).as(afterStep(name)).isEqualTo(value);
        return this;
    }

    public Parity check(Consumer<State> assertions) {
        assertions.accept(state);
        return this;
    }

    public State state() {
        return state;
    }

    /** The native writer's table. */
    public Table candidate() {
        return table(Side.CANDIDATE, Writer.NATIVE);
    }

    public Dataset<Row> read(String... readOptions) {
        return candidate().read(readOptions);
    }

    /** Read options for the changes of the steps from the first to the last, both included and counted from 1. */
    public String changes(int first, int last) {
        String end = last < stepStarts.size() ? stepStarts.get(last) : now();
        return Queries.incremental(stepStarts.get(first - 1)) + Options.READ + "end.instanttime=" + end + ";";
    }

    private Table table(Side side, Writer writer) {
        return new Table(side, side.name().toLowerCase(Locale.ROOT) + "_" + number, options, writer);
    }

    private Future<Outcome> start(Side side, Writer writer, Observer observer, Step step) {
        Table table = table(side, writer);
        int count = stepStarts.size();
        return side.submit(() -> {
            Throwable failure = attempt(step, table);
            return new Outcome(
                    failure,
                    observer.observe(table, count, stepStarts.get(count - 1), failure != null, filters),
                    table.gaveStockClient());
        });
    }

    private List<Difference> wrongWriters(boolean flagOn, boolean leftToHudi) {
        List<Difference> wrong = new ArrayList<>();
        for (Commit commit : state.timeline.fresh()) {
            if (commit.isNative() != (flagOn && !leftToHudi && commit.canBeNative())) {
                wrong.add(new Difference(
                        Kind.WRITER, commit.operation() + (commit.isNative() ? " was" : " was not") + " native"));
            } else if (commit.isNative() && commit.tookHudisHandleWithoutReason()) {
                wrong.add(new Difference(Kind.WRITER, commit.operation() + " took Hudi's handle without a reason"));
            } else if (commit.isNative() && commit.writesRows()) {
                UpstreamClaim.noteNativeCommit();
            } else if (flagOn && commit.writesRows()) {
                UpstreamClaim.noteHandOver();
            }
        }
        return wrong;
    }

    private String afterStep(String subject) {
        return subject.replace("%", "%%") + " after step " + stepStarts.size();
    }

    private static Throwable attempt(Step step, Table table) {
        try {
            step.run(table);
            return null;
        } catch (Exception | LinkageError failure) {
            return failure;
        }
    }

    private static void assertCausedBy(Throwable failure, Class<? extends Throwable> type, String... fragments) {
        if (failure == null) {
            throw new AssertionError("The step should have failed with " + type.getSimpleName());
        }
        List<Throwable> chain = Comparison.chain(failure);
        if (chain.stream().noneMatch(type::isInstance)
                || !List.of(fragments).stream().allMatch(chain.toString()::contains)) {
            throw new AssertionError("Expected " + type.getSimpleName() + " with " + List.of(fragments), failure);
        }
    }

    private static <T> T await(Future<T> work) {
        try {
            return work.get(STEP_LIMIT_MINUTES, TimeUnit.MINUTES);
        } catch (ExecutionException e) {
            throw new AssertionError("Cannot check the table after the step", e.getCause());
        } catch (InterruptedException | TimeoutException e) {
            work.cancel(true);
            throw new AssertionError("The step did not end", e);
        }
    }

    @SuppressWarnings("JavaUtilDate")
    private static String now() {
        return TimelineUtils.formatDate(new Date());
    }
}
