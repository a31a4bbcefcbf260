package org.apache.hudi.dataframe.parity.model;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Everything that histories leave out, and why: the faults of Hudi's own writer, services and reader. No comparison is
 * ever loosened for them.
 *
 * @param earlier the steps so far
 */
record KnownFaults(List<History.Event> earlier) {
    /** Hudi's files do not say which calendar they use, so Spark scans their old dates only with this CORRECTED. */
    static final String CALENDAR_IN_READ = "spark.sql.parquet.datetimeRebaseModeInRead";

    /** Hudi's bulk insert and services write old dates only with this CORRECTED. A native step is told only for an upgrade, which Hudi begins with a compaction. */
    static final String CALENDAR_IN_WRITE = "spark.sql.parquet.datetimeRebaseModeInWrite";

    private static final int LONGEST_TEXT_WITH_STATISTICS = 2000;
    private static final int CALENDAR_REFORM = 1582;
    private static final int STEPS_BEFORE_METADATA_COMPACTION = 5;

    /** Whether the step may come next. */
    boolean allows(History.Event event) {
        return !undefined(event)
                && !mayNeedCompaction(event)
                && !mayNeedABaseFile(event)
                && !fallsBack(event)
                && !readerThrows(event)
                && (earlier.isEmpty() || !strandsAFailedWrite(event.step()))
                && (event.actor() != Actor.LEGACY || !legacyIsWrong(event));
    }

    /** Whether a query may filter by this term now. Statements of the native writer may use any. */
    boolean allows(Condition.Term term) {
        // Hudi's reader takes LIKE 'x%' for = 'x' when it skips files by the bounds of Hudi's own writer.
        if (term.operator() == Condition.Operator.STARTS_WITH
                && !earlier.stream().allMatch(History.Event::isNative)) {
            return false;
        }
        // Hudi's writer records a log's own bounds, although a partial update has some of its values in another file.
        if (latest().settings().mergeOnRead()
                && latest().settings().has(Settings.Trait.PARTIAL_UPDATES)
                && earlier.stream()
                        .anyMatch(event ->
                                !event.isNative() && !event.step().rows().isEmpty())) {
            return false;
        }
        // From table version 9 it throws ClassCastException on the bounds of a binary column.
        if (latest().settings().version() >= 9 && latest().schema().types().get(term.column()) == Type.BINARY) {
            return false;
        }
        if (term.literal() instanceof Float || term.literal() instanceof Double) {
            double number = ((Number) term.literal()).doubleValue();
            // Parquet's dictionary filter tells the two zeros apart, which SQL does not.
            boolean zero = number == 0;
            // The reader cannot use NaN as a bound, so infinity stands for it, and the two cannot be told apart.
            boolean needsNan = Double.isNaN(number)
                    || (number == Double.POSITIVE_INFINITY
                            && Set.of(Condition.Operator.ABOVE, Condition.Operator.UNEQUAL)
                                    .contains(term.operator()));
            if (zero || needsNan) {
                return false;
            }
        }
        // In a table made before version 9, Hudi's reader throws on bounds that still have a promoted column's old
        // type.
        if (earlier.get(0).after().settings().version() < 9 && wasPromoted(term.column())) {
            return false;
        }
        // Spark hands a date to Parquet's filter in the Julian calendar, which lacks ten days of this year.
        if (term.literal() instanceof LocalDate day && day.getYear() == CALENDAR_REFORM) {
            return false;
        }
        // Hudi skips a file that has statistics for one column of a filter and none for another, which was added later.
        if (term.operator() == Condition.Operator.IS_NULL
                && !Schema.initial(latest().settings())
                        .names()
                        .contains(term.column().split("\\.", -1)[0])) {
            return false;
        }
        return !hasWrongStatistics(term.column());
    }

    boolean allowsIncrementalFrom(int step) {
        // Hudi's incremental query gives a partition's value as the folder spells it, and does not decode it.
        Model model = latest();
        if (model.settings().partitioned()
                && model.settings().has(Settings.Trait.URL_ENCODED)
                && model.rows().stream()
                        .anyMatch(row -> row.partition() instanceof String value && !value.matches("[\\w ü.]*"))) {
            return false;
        }
        // On merge-on-read it merges only the logs of its range, so a late row in them meets no stored row and is
        // returned.
        boolean logsLateRows = model.settings().mergeOnRead()
                && !Set.of(Settings.Index.GLOBAL_SIMPLE, Settings.Index.GLOBAL_BLOOM)
                        .contains(model.settings().index());
        if (logsLateRows
                && earlier.stream()
                        .skip(step - 1)
                        .anyMatch(event -> event.step().rows().stream().anyMatch(row -> isLate(event.before(), row)))) {
            return false;
        }
        // For the same reason it returns a partial update with its nulls.
        if (model.settings().mergeOnRead() && model.settings().has(Settings.Trait.PARTIAL_UPDATES)) {
            return false;
        }
        // It also needs the files of its commits, which cleaning deletes.
        return earlier.stream().skip(step).noneMatch(event -> event.step() instanceof Clean);
    }

    /** Whether a change capture query may ask for the last step. */
    boolean allowsChangeQuery() {
        History.Event last = earlier.get(earlier.size() - 1);
        Model before = last.before();
        Settings settings = before.settings();
        // Hudi's reader finds the images of a change by its key.
        if (settings.capture() == Settings.Capture.OFF
                || !last.isNative()
                || last.replacesTheTable()
                || holdsAKeyTwice(before)
                || holdsAKeyTwice(last.after())) {
            return false;
        }
        // It works out a log's changes itself. For that it needs a base file and a commit in Avro, which version 6
        // lacks. And it takes every logged delete for a change.
        return !settings.mergeOnRead()
                || (settings.index() != Settings.Index.BUCKET
                        && settings.version() > 6
                        && last.step().rows().stream().noneMatch(row -> isLate(before, row)));
    }

    /** Steps to which neither SQL nor Hudi's manual gives one meaning. */
    private boolean undefined(History.Event event) {
        Settings settings = event.before().settings();
        // A global index and a record index promise one place for a key, which an insert must not break.
        boolean onePlace = settings.index().isGlobal() || settings.index().isRecordIndex();
        // A bucket of a merge-on-read table takes inserts into its log, where they act as upserts.
        boolean logsInserts = settings.mergeOnRead() && settings.index() == Settings.Index.BUCKET;
        // Logs, and the files of bulk inserts and services, can hold a null in a list, where other files refuse it.
        boolean mayTakeNull = event.step() instanceof FailingWrite failing
                && failing.cause() == FailingWrite.Cause.NULL_IN_A_LIST
                && failing.write().operation() == Write.Operation.UPSERT
                && (settings.mergeOnRead()
                        || earlier.stream()
                                .anyMatch(other -> !other.isNative()
                                        || other.step().isBulkInsert()
                                        || other.step() instanceof Service
                                        || !other.tuning().equals(Tuning.NONE)));
        return mayTakeNull
                || (settings.has(Settings.Trait.PARTIAL_UPDATES) && foldsInNoSetWay(event))
                || ((onePlace || logsInserts) && holdsAKeyTwice(event.after()))
                || (settings.mergeOnRead()
                        && !joins(event)
                        && event.step().rows().stream().anyMatch(row -> dependsOnALoggedMarker(event, row)))
                || (event.step() instanceof OverwriteFromItself overwrite
                        && !overwrite.kept().terms().stream().allMatch(this::allows));
    }

    /**
     * Hudi folds the versions of a key in any order, which shows when there are three, as with a late row in a log. Its
     * mergers also differ on a late delete marker, and on whether a late row that fills no null gives a new commit time.
     */
    private static boolean foldsInNoSetWay(History.Event event) {
        Model before = event.before();
        List<Cells> rows = event.step().rows();
        return rows.stream().anyMatch(row -> {
            List<Cells> versions =
                    rows.stream().filter(other -> before.sameRecord(row, other)).toList();
            boolean marked = versions.stream().anyMatch(Cells::isDeleteMarker);
            return versions.size() > (marked ? 1 : 2)
                    || before.copiesOf(row).stream()
                            .anyMatch(copy -> before.isLate(row, copy)
                                    && (before.settings().mergeOnRead()
                                            || before.combined(copy, row).equals(copy)));
        });
    }

    /**
     * A delete marker in a log beats later rows with a lower ordering value, but only until it is compacted. Until then,
     * too, Hudi's writer lets a partial update that beats the marker be filled in from the deleted row.
     */
    private boolean dependsOnALoggedMarker(History.Event event, Cells row) {
        Model model = event.before();
        boolean fills = !event.isNative()
                && model.settings().has(Settings.Trait.PARTIAL_UPDATES)
                && model.settings().ordered()
                && model.copiesOf(row).isEmpty();
        return earlier.stream()
                .flatMap(other -> other.step().rows().stream())
                .anyMatch(marker -> marker.isDeleteMarker()
                        && model.sameRecord(marker, row)
                        && (fills || model.isLate(row, marker)));
    }

    private boolean legacyIsWrong(History.Event event) {
        Step step = event.step();
        Model before = event.before();
        Settings settings = before.settings();
        // It refuses to roll back a commit once the metadata table has compacted it.
        if (step instanceof Rollback) {
            long services = earlier.stream()
                    .filter(other -> other.tuning().inline().isPresent())
                    .count();
            return before.step() + services > STEPS_BEFORE_METADATA_COMPACTION;
        }
        if (step instanceof Clean || step instanceof AddColumn) {
            return false;
        }
        // Its overwrite deletes the table first, its sink ends the JVM on a failure, and its promotions change values.
        if (event.refusal().isPresent()
                || step instanceof OverwriteFromItself
                || step instanceof StreamBatch
                || (step instanceof Evolve evolve && before.schema().names().contains(evolve.column()))) {
            return true;
        }
        // On merge-on-read it brings a deleted row back in place of a new one with a lower ordering value.
        if (settings.mergeOnRead()
                && step.rows().stream()
                        .anyMatch(row -> before.copiesOf(row).isEmpty()
                                && earlier.stream().anyMatch(other -> isLate(other.after(), row)))) {
            return true;
        }
        // Its bulk insert gives a bucket a second file group, which stops every later write.
        if (settings.index() == Settings.Index.BUCKET && step.isBulkInsert()) {
            return true;
        }
        // Under partial updates it ignores a null that a statement assigns, and fills a row in from a deleted one in a
        // log.
        if (settings.has(Settings.Trait.PARTIAL_UPDATES)
                && (step instanceof Update
                        || (settings.mergeOnRead() && step.rows().stream().anyMatch(row -> returns(before, row))))) {
            return true;
        }
        // Its curves take rows through Java's calendar, which lacks ten days of this year.
        if (step instanceof Service service
                && service.kind().followsACurve()
                && before.rows().stream()
                        .flatMap(row -> row.values().values().stream())
                        .anyMatch(value -> value instanceof LocalDate day && day.getYear() == CALENDAR_REFORM)) {
            return true;
        }
        // It changes one copy of a key that is stored twice.
        if (holdsAKeyTwice(before)) {
            return true;
        }
        if (step instanceof Update update) {
            // It ignores an update that lowers the ordering value, assigns struct fields by position, and refuses to
            // assign one field or a partition column.
            return !update.where().terms().stream().allMatch(this::allows)
                    || Stream.of(Schema.ORDERING, Schema.PARTITION, "s", "s.lo", "ranges")
                            .anyMatch(update::assigns);
        }
        if (step instanceof Delete delete) {
            return !delete.where().terms().stream().allMatch(this::allows);
        }
        // Its MERGE departs from SQL in many ways, which the manual lists, unless it is a plain upsert.
        if (step instanceof Merge merge
                && (!merge.isUpsert(settings)
                        || merge.source() != Merge.Source.ALL_COLUMNS
                        || merge.on().links().stream().anyMatch(link -> link.comparison() != On.Comparison.EQUAL)
                        || (!settings.index().isGlobal()
                                && event.after().counts().moved() > 0)
                        || merge.rows().stream()
                                .anyMatch(row -> before.copiesOf(row).isEmpty()
                                        && !merge.on().equates(Schema.PARTITION)
                                        && before.rows().stream()
                                                .anyMatch(other -> Objects.equals(row.key(), other.key())))
                        || merge.rows().stream().map(Cells::key).distinct().count()
                                < merge.rows().size())) {
            return true;
        }
        // It throws on the policies for known keys under a global or record index, and misses the keys in a bucket's
        // log.
        if (step instanceof Write write
                && write.operation().name().endsWith("KNOWN_KEYS")
                && (settings.index().isGlobal()
                        || settings.index().isRecordIndex()
                        || (settings.mergeOnRead() && settings.index() == Settings.Index.BUCKET))) {
            return true;
        }
        List<Cells> rows = step.rows();
        return rows.stream()
                .anyMatch(row ->
                        // It takes the int 0 for "no ordering value", and lets such a delete marker win.
                        (row.isDeleteMarker() && Integer.valueOf(0).equals(row.get(Schema.ORDERING)))
                                // It gives a new commit time to a row that a late row fails to change.
                                || ((settings.index().isGlobal()
                                                || settings.index().isRecordIndex())
                                        && isLate(before, row))
                                // It merges one key of two partitions under the partitioned record index.
                                || (settings.index() == Settings.Index.RECORD_LEVEL_INDEX
                                        && rows.stream()
                                                .anyMatch(other -> Objects.equals(row.key(), other.key())
                                                        && !before.samePartition(row, other))));
    }

    /** Hudi's writer records a file with NaN or a long string as "all null", and its reader shifts the bounds of old dates and times to the Julian calendar. */
    private boolean hasWrongStatistics(String column) {
        return earlier.stream()
                .filter(event -> !event.isNative())
                .flatMap(event -> Stream.of(
                        event.before().rows(),
                        event.after().rows(),
                        event.step().rows()))
                .flatMap(List::stream)
                .map(row -> row.get(column))
                .anyMatch(value -> (value instanceof Number number && Double.isNaN(number.doubleValue()))
                        || (value instanceof String text && text.length() > LONGEST_TEXT_WITH_STATISTICS)
                        || (value instanceof LocalDate day && day.getYear() == CALENDAR_REFORM)
                        || (value instanceof Instant time
                                && time.atZone(ZoneOffset.UTC).getYear() <= CALENDAR_REFORM));
    }

    /** Hudi cannot roll back a write that failed among its files once a procedure has committed after it. */
    private boolean strandsAFailedWrite(Step next) {
        History.Event last = earlier.get(earlier.size() - 1);
        boolean wroteFiles = last.step() instanceof Evolve
                || (last.step() instanceof FailingWrite failing
                        && Set.of(FailingWrite.Cause.NULL_IN_A_LIST, FailingWrite.Cause.VETO_BEFORE_THE_COMMIT)
                                .contains(failing.cause()));
        return last.refusal().isPresent()
                && wroteFiles
                && (next instanceof Service || next instanceof Clean || next instanceof AddColumn);
    }

    /** At version 6 Hudi derives the record index from base files, so whether these are refused depends on the logs. */
    private boolean mayNeedCompaction(History.Event event) {
        Settings settings = event.before().settings();
        return settings.version() == 6
                && settings.mergeOnRead()
                && settings.index().isRecordIndex()
                && ((event.step() instanceof Evolve evolve
                                && event.before().schema().names().contains(evolve.column()))
                        || (event.step() instanceof Update update && update.assigns(Schema.ORDERING))
                        || goesBackInOrder(event));
    }

    /** The manual has these refused on a table that is bound to its logs, if they meet a stored file. */
    private boolean mayNeedABaseFile(History.Event event) {
        Model before = event.before();
        Step step = event.step();
        return before.settings().isBoundToLogs()
                && (holdsAKeyTwice(event.after())
                        || (step instanceof Evolve evolve
                                && before.schema().names().contains(evolve.column()))
                        || (step instanceof Update update
                                && (before.settings().has(Settings.Trait.PARTIAL_UPDATES)
                                        || update.assigns(Schema.ORDERING)))
                        || goesBackInOrder(event)
                        || step.rows().stream().anyMatch(row -> returns(before, row)));
    }

    /** Under a payload class, a query of some columns throws on a key that only a log holds, as in a bucket. So does Hudi's compaction, if it captures changes. */
    private static boolean readerThrows(History.Event event) {
        Settings settings = event.before().settings();
        Step step = event.step();
        return settings.mergeOnRead()
                && settings.index() == Settings.Index.BUCKET
                && settings.has(Settings.Trait.PARTIAL_UPDATES)
                && settings.version() < 9
                && (step instanceof Update
                        || step instanceof Delete
                        || step instanceof OverwriteFromItself
                        || (settings.capture() != Settings.Capture.OFF
                                && (step instanceof Upgrade || event.actor() == Actor.LEGACY)));
    }

    private static boolean fallsBack(History.Event event) {
        return event.step() instanceof Merge && event.before().settings().has(Settings.Trait.PARTIAL_UPDATES);
    }

    private static boolean joins(History.Event event) {
        return event.step() instanceof Merge merge
                && !merge.isUpsert(event.before().settings());
    }

    /** Whether a statement gives a key a lower ordering value than a row or a delete marker of that key has had. A log cannot say that. */
    private boolean goesBackInOrder(History.Event event) {
        Model after = event.after();
        List<Cells> known = earlier.stream()
                .flatMap(other -> Stream.concat(
                        other.after().rows().stream(),
                        other.step().rows().stream().filter(Cells::isDeleteMarker)))
                .toList();
        return (event.step() instanceof Merge
                        || (event.step() instanceof Update update && update.assigns(Schema.PARTITION)))
                && after.stored().stream()
                        .filter(copy -> copy.step() == after.step())
                        .map(Model.Stored::row)
                        .anyMatch(row ->
                                known.stream().anyMatch(old -> after.sameRecord(row, old) && after.isLate(row, old)));
    }

    /** Whether the row's key was stored once, and is not now. */
    private boolean returns(Model before, Cells row) {
        return before.copiesOf(row).isEmpty()
                && earlier.stream()
                        .anyMatch(other -> !other.after().copiesOf(row).isEmpty());
    }

    private boolean wasPromoted(String column) {
        return earlier.stream()
                        .map(event -> event.after().schema().types().get(column))
                        .filter(Objects::nonNull)
                        .distinct()
                        .count()
                > 1;
    }

    private Model latest() {
        return earlier.get(earlier.size() - 1).after();
    }

    private static boolean isLate(Model model, Cells row) {
        return model.copiesOf(row).stream().anyMatch(copy -> model.isLate(row, copy));
    }

    private static boolean holdsAKeyTwice(Model model) {
        return model.rows().stream().anyMatch(row -> model.copiesOf(row).size() > 1);
    }
}
