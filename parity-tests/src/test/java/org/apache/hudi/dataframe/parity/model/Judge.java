package org.apache.hudi.dataframe.parity.model;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.util.ClusteringUtils;
import org.apache.hudi.common.util.CompactionUtils;
import org.apache.hudi.dataframe.parity.harness.Commit;
import org.apache.hudi.dataframe.parity.harness.Options;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Replays a history on a real table, which must agree with the model after every step. */
final class Judge {
    private static final String COMMIT_TIME = "_hoodie_commit_time";
    private static final String SEQUENCE_NUMBER = "_hoodie_commit_seqno";
    private static final String RECORD_KEY = "_hoodie_record_key";
    private static final String SUMMARY = "hoodie.dataframe.write.summary";
    private static final Set<WriteOperationType> SERVICES =
            Set.of(WriteOperationType.COMPACT, WriteOperationType.CLUSTER);

    private final RealTable table;
    private final Set<WriteOperationType> nativeOperations = EnumSet.noneOf(WriteOperationType.class);
    private List<Cells> lastScan = List.of();

    private Judge(RealTable table) {
        this.table = table;
    }

    /** Returns the operations that were committed natively. */
    static Set<WriteOperationType> replay(History history) {
        try (RealTable table = new RealTable(history.settings())) {
            Judge judge = new Judge(table);
            for (History.Event event : history.events()) {
                try {
                    judge.take(event);
                } catch (Exception | AssertionError failure) {
                    throw new AssertionError("Step " + event.title() + "\n" + failure, failure);
                }
            }
            return judge.nativeOperations;
        }
    }

    private void take(History.Event event) throws Exception {
        Client client = table.begin(event.actor(), event.before(), event.tuning());
        if (event.refusal().isPresent()) {
            Throwable failure = catchThrowable(() -> event.step().run(client));
            for (String mention : event.refusal().get()) {
                assertThat(failure).as("the refusal").hasStackTraceContaining(mention);
            }
        } else {
            event.step().run(client);
            checkResult(event);
        }
        List<Commit> commits = table.commitsOf(event.after().step());
        checkCommits(event, commits);
        Dataset<Row> snapshot = table.reader().load(table.path());
        checkFullScan(event, snapshot);
        event.filters().forEach(filter -> checkFilter(event.after(), snapshot, filter));
        event.incrementalFrom().ifPresent(step -> checkIncremental(event.after(), step));
        if (event.queriesChanges() && !commits.isEmpty()) {
            CapturedChanges.check(table, event);
        }
        commits.stream().filter(Commit::isNative).map(Commit::operation).forEach(nativeOperations::add);
    }

    private void checkResult(History.Event event) {
        Step step = event.step();
        if (!event.isNative()
                || !(step instanceof Insert
                        || step instanceof Update
                        || step instanceof Delete
                        || step instanceof Merge)) {
            return;
        }
        Counts counts = event.after().counts();
        // An overwrite does not count the rows that it drops.
        Row expected = step instanceof Insert insert && insert.form() != Insert.Form.INTO
                ? RowFactory.create(counts.inserted(), 0L, null, counts.inserted())
                : RowFactory.create(counts.affected(), counts.updated(), counts.deleted(), counts.inserted());
        assertThat(table.lastResult())
                .as("the affected, updated, deleted and inserted rows")
                .containsExactly(expected);
    }

    private void checkCommits(History.Event event, List<Commit> commits) {
        List<Commit> writes = commits.stream()
                .filter(commit -> !SERVICES.contains(commit.operation()))
                .toList();
        assertThat(writes)
                .as("commits")
                .hasSizeLessThanOrEqualTo(event.refusal().isPresent() || event.step() instanceof Service ? 0 : 1);
        // The compaction with which Hudi begins an upgrade is its own.
        for (Commit commit : event.step() instanceof Upgrade ? writes : commits) {
            assertThat(commit.isNative())
                    .as("the native summary of %s", commit.operation())
                    .isEqualTo(event.isNative());
            if (commit.isNative() && !event.after().settings().isBoundToLogs()) {
                assertThat(commit.metadata().getMetadata(SUMMARY))
                        .as("the summary")
                        .doesNotContain("hudiHandleReason");
            }
        }
        if (event.step() instanceof Service) {
            HoodieTableMetaClient meta = table.metaClient();
            assertThat(CompactionUtils.getAllPendingCompactionPlans(meta))
                    .as("pending compactions")
                    .isEmpty();
            assertThat(ClusteringUtils.getAllPendingClusteringPlans(meta))
                    .as("pending clusterings")
                    .isEmpty();
        }
        assertThat(table.metaClient().getTableConfig().getTableVersion().versionCode())
                .as("the table version")
                .isEqualTo(event.after().settings().version());
    }

    private void checkFullScan(History.Event event, Dataset<Row> snapshot) {
        Model model = event.after();
        assertThat(columns(snapshot.schema()))
                .as("the columns")
                .isEqualTo(columns(StructType.fromDDL(model.schema().ddl())));
        List<Cells> scan = SparkRows.collect(snapshot);
        compare("the full scan", scan, model, model.stored().stream());
        assertThat(scan.stream().map(row -> row.get(SEQUENCE_NUMBER)))
                .as("sequence numbers")
                .doesNotContainNull()
                .doesNotHaveDuplicates();
        scan.forEach(row -> assertThat(row.get(RECORD_KEY)).as("the record key").isEqualTo(String.valueOf(row.key())));
        if (event.refusal().isPresent()) {
            assertThat(scan).as("the rows and their meta columns").containsExactlyInAnyOrderElementsOf(lastScan);
        }
        lastScan = scan;
    }

    private void checkFilter(Model model, Dataset<Row> snapshot, Condition filter) {
        try {
            compare(
                    "the filter " + filter,
                    SparkRows.collect(snapshot.where(filter.toString())),
                    model,
                    model.stored().stream().filter(stored -> filter.holds(stored.row())));
        } catch (AssertionError | RuntimeException failure) {
            if (filter.terms().size() > 1) {
                // A term that fails alone names the column.
                filter.terms().forEach(term -> checkFilter(model, snapshot, Condition.of(term)));
            }
            throw failure;
        }
    }

    private void checkIncremental(Model model, int firstStep) {
        Dataset<Row> changes = table.reader()
                .option("hoodie.datasource.query.type", "incremental")
                .option(Options.READ + "begin.instanttime", table.startOf(firstStep))
                .load(table.path());
        compare(
                "the incremental query from step " + firstStep,
                SparkRows.collect(changes),
                model,
                model.stored().stream().filter(stored -> stored.step() >= firstStep));
    }

    /** Compares values, and each row's commit time with the step that wrote it. */
    private void compare(String query, List<Cells> actual, Model model, Stream<Model.Stored> expected) {
        List<Model.Stored> surplus = new ArrayList<>();
        for (Cells row : actual) {
            Map<String, Object> values = new HashMap<>(row.values());
            values.keySet().retainAll(model.schema().names());
            surplus.add(new Model.Stored(new Cells(values), table.stepAt(String.valueOf(row.get(COMMIT_TIME)))));
        }
        List<Model.Stored> missing =
                expected.filter(stored -> !surplus.remove(stored)).toList();
        if (!missing.isEmpty() || !surplus.isEmpty()) {
            throw new AssertionError(
                    query + " differs from the model" + lines("missing", missing) + lines("surplus", surplus));
        }
    }

    private static String lines(String label, List<Model.Stored> rows) {
        return rows.stream()
                .map(stored -> "\n  " + label + ", of step " + stored.step() + ": " + stored.row())
                .collect(joining());
    }

    private static Map<String, String> columns(StructType schema) {
        return Stream.of(schema.fields())
                .filter(field -> !HoodieRecord.HOODIE_META_COLUMNS.contains(field.name()))
                .collect(Collectors.toMap(
                        StructField::name, field -> field.dataType().catalogString()));
    }
}
