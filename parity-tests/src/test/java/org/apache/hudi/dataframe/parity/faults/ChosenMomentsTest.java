package org.apache.hudi.dataframe.parity.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import org.apache.hudi.dataframe.parity.faults.Events.Event;
import org.apache.hudi.dataframe.parity.harness.Options;
import org.apache.hudi.dataframe.parity.harness.Wide;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.dataframe.rehearsal.Writer;
import org.apache.hudi.dataframe.shim.Datasets;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.hudi.exception.HoodieCommitException;
import org.apache.spark.MapOutputTrackerMaster;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF0;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Faults at the moments that matter most, each with the one outcome that is right. */
class ChosenMomentsTest {
    @ParameterizedTest
    @EnumSource(names = {"CREATE", "WRITE", "CLOSE"})
    void aTaskThatFailsAtItsFileIsRunAgain(Events.Kind step) throws Exception {
        Subject table = Subject.of(Layout.COPY_ON_WRITE, "");
        Changes changes = Changes.fixed(3, 3, 0, 1);

        assertThat(suffer(
                        table.upsert(Writer.NATIVE, changes),
                        event -> event.ofDataFile() && event.kind() == step,
                        Fault.TASK_FAILS))
                .isEmpty();

        table.expect(List.of(changes));
        table.expectNoStrayFile();
    }

    /** The stored rows that it reads were chosen by the first evaluation of its source. */
    @Test
    void aMergeWhoseSourceChangesBeforeItsWriteIsRefused() throws Exception {
        Subject table = Subject.of(Layout.COPY_ON_WRITE, "");
        SparkSession spark = table.inNewSessionAs("merged");
        new Changes(3, 0, Changes.Source.CHANGING, List.of(0, 1)).rows(spark).createTempView("s");
        Moment moment = new Moment(event -> event.path().startsWith("Hudi write: resolve and route"), 0);
        // As when an executor is lost. Other tasks wait until the source's blocks are gone.
        Events.Listener losingBlocks = event -> {
            synchronized (moment) {
                if (moment.is(event)) {
                    // Not by unpersist, which misses an executor that Spark has once taken for dead.
                    new JavaSparkContext(spark.sparkContext())
                            .getPersistentRDDs()
                            .keySet()
                            .forEach(SparkEnv.get().blockManager()::removeRdd);
                }
            }
        };

        Optional<Throwable> failure = Events.listen(
                losingBlocks,
                () -> spark.sql(
                        "MERGE INTO merged t USING s ON t.id = s.id AND t.p = s.p WHEN MATCHED THEN UPDATE SET ts = s.ts, v = concat(t.v, s.v) WHEN NOT MATCHED THEN INSERT *"));

        assertThat(failure.orElseThrow()).hasMessageContainingAll(Refusal.CHANGING_INPUT.tag(), "saw other rows");
        table.expect(List.of());
    }

    @Test
    void aBatchThatChangesWhenItIsReadAgainIsRefused() throws Exception {
        Subject table = Subject.of(Layout.COPY_ON_WRITE, "");
        Upsert write = table.upsert(Writer.NATIVE, new Changes(3, 0, Changes.Source.CHANGING, List.of(0, 1)));

        Optional<Throwable> failure = suffer(write, Event::ofDataFile, Fault.SHUFFLE_OUTPUT_IS_LOST, Fault.TASK_FAILS);

        assertThat(failure.orElseThrow())
                .isInstanceOf(HoodieCommitException.class)
                .hasMessageContainingAll(Refusal.CHANGING_INPUT.tag(), "saw other rows");
        table.expect(List.of());
    }

    @Test
    void aJobCancelledAtItsFilesCommitsNothing() throws Exception {
        Subject table = Subject.of(Layout.COPY_ON_WRITE, "");
        Upsert write = table.upsert(Writer.NATIVE, Changes.fixed(3, 3, 0, 1));

        assertThat(suffer(write, Event::ofDataFile, Fault.JOB_IS_CANCELLED)).isPresent();

        table.expect(List.of());
        table.expectRecovery(Writer.LEGACY, 5);
    }

    /** The metadata table has committed by then. */
    @Wide
    @ParameterizedTest
    @EnumSource(names = {"COPY_ON_WRITE_INDEXED", "MERGE_ON_READ_INDEXED"})
    void aDriverThatDiesAtTheLastRenameCommitsNothing(Layout layout) throws Exception {
        Subject table = Subject.of(layout, "");
        Upsert write = table.upsert(Writer.NATIVE, Changes.fixed(3, 3, 0, 1));
        Predicate<Event> completion = event -> event.kind() == Events.Kind.RENAME
                && event.path().contains(table.path() + "/.hoodie/timeline/")
                && event.path().endsWith("commit");

        assertThat(suffer(write, completion, Fault.DRIVER_DIES)).isPresent();

        table.expect(List.of());
        table.expectRecovery(Writer.NATIVE, 5);
    }

    /** Hudi renames such a file into place, where readers or the next rollback would fail on it. */
    @Wide
    @ParameterizedTest
    @CsvSource({
        "COPY_ON_WRITE, timeline/[0-9]+.inflight",
        "COPY_ON_WRITE, timeline/[0-9_]+.commit",
        "MERGE_ON_READ, timeline/[0-9_]+.deltacommit",
        "COPY_ON_WRITE, metadata/.hoodie/timeline/[0-9]+.deltacommit.inflight",
        "COPY_ON_WRITE_INDEXED, metadata/.hoodie/timeline/[0-9]+.deltacommit.inflight",
        "COPY_ON_WRITE_INDEXED, metadata/.hoodie/timeline/[0-9_]+.deltacommit"
    })
    void anInstantThatStorageTearsCommitsNothing(Layout layout, String file) throws Exception {
        // Without markers, a rollback reads the pending instant.
        Subject table = Subject.of(layout, "hoodie.rollback.using.markers=false;");
        Upsert write = table.upsert(Writer.NATIVE, Changes.fixed(3, 3, 0, 1));
        Predicate<Event> instant = event ->
                event.kind() == Events.Kind.WRITE && event.path().matches(".*[0-9]/.hoodie/" + file + ".[-0-9a-f]{36}");

        assertThat(suffer(write, instant, Fault.STORAGE_FAILS_ONCE)).isPresent();

        table.expect(List.of());
        table.expectRecovery(Writer.LEGACY, 5);
    }

    @Test
    void anInstantThatCannotBeClosedCommitsNothing() throws Exception {
        Subject table = Subject.of(Layout.COPY_ON_WRITE, "");
        Changes changes = Changes.fixed(3, 3, 0, 1);
        Predicate<Event> completion = event -> event.kind() == Events.Kind.CLOSE
                && event.path().contains(table.path() + "/.hoodie/timeline/")
                && event.path().matches(".*\\.commit\\.[-0-9a-f]{36}");

        assertThat(suffer(table.upsert(Writer.NATIVE, changes), completion, Fault.STORAGE_FAILS_ONCE))
                .isPresent();

        table.expect(List.of());
        table.expectRecovery(Writer.LEGACY, 5);
    }

    /** These run the input in the routing stage, and the first has keys that depend on the task. */
    @ParameterizedTest
    @ValueSource(strings = {Options.INSERT + Options.NO_KEY, Options.INSERT_OVERWRITE})
    void anInsertOutlivesItsShuffleOutput(String options) throws Exception {
        Upsert write = newTable(
                new Upsert.Query("SELECT /*+ REPARTITION(3) */ id, string(id % 3) p FROM range(300)"), options);

        assertThat(suffer(write, Event::ofDataFile, Fault.SHUFFLE_OUTPUT_IS_LOST, Fault.TASK_FAILS))
                .isEmpty();

        assertThat(FaultySpark.session()
                        .read()
                        .format("hudi")
                        .load(write.options().get("path"))
                        .selectExpr("count(*)", "count(DISTINCT id)", "count(DISTINCT _hoodie_record_key)")
                        .first())
                .isEqualTo(RowFactory.create(300L, 300L, 300L));
    }

    @Test
    void aPartitionThatChangesIsRefusedThoughTheFilesLackIt() throws Exception {
        Upsert write = newTable(
                spark -> spark.range(0, 3, 1, 1)
                        .withColumn(
                                "p",
                                functions
                                        .udf(
                                                (UDF0<String>)
                                                        () -> UUID.randomUUID().toString(),
                                                DataTypes.StringType)
                                        .asNondeterministic()
                                        .apply()),
                Options.DROP_PARTITION_COLUMNS + Options.UPSERT);

        Optional<Throwable> failure =
                suffer(write, event -> event.path().contains("route rows"), Fault.SHUFFLE_OUTPUT_IS_LOST);

        assertThat(failure.orElseThrow()).hasMessageContainingAll(Refusal.CHANGING_INPUT.tag(), "saw other rows");
    }

    /** No task of the write runs twice to its end: the early ones read one run of the shuffle, and the last another. */
    @ParameterizedTest
    @CsvSource({"rand(), as it is", "rand(), planned", "id, as it is"})
    void aShuffleOfTheInputThatIsRunAgainIsRefusedIfItDealsByChance(String dealer, String form) throws Exception {
        Subject table = Subject.of(Layout.COPY_ON_WRITE, "");
        Changes changes = Changes.fixed(3, 3, 0, 1);
        Upsert write = new Upsert(
                spark -> {
                    Dataset<Row> rows = changes.rows(spark)
                            .repartition(2)
                            .withColumn("dealer", functions.expr(dealer))
                            .repartition(8, functions.col("dealer"))
                            .drop("dealer");
                    // As the streaming sink and MERGE INTO hand their rows over.
                    return form.equals("planned") ? Datasets.planned(rows) : rows;
                },
                table.upsert(Writer.NATIVE, changes).options());
        Moment moment =
                new Moment(event -> event.path().contains("read input") && TaskContext.getPartitionId() == 7, 0);

        Optional<Throwable> failure = Events.listen(
                event -> {
                    if (moment.is(event)) {
                        forgetFinishedShuffles();
                    }
                },
                () -> write.run(FaultySpark.session()));

        assertThat(moment.hasCome()).isTrue();
        if (dealer.equals("id")) {
            assertThat(failure).isEmpty();
            table.expect(List.of(changes));
        } else {
            assertThat(failure.orElseThrow())
                    .hasMessageContainingAll(Refusal.CHANGING_INPUT.tag(), "computed part of a shuffle again");
            table.expect(List.of());
        }
    }

    private static void forgetFinishedShuffles() {
        MapOutputTrackerMaster tracker = (MapOutputTrackerMaster) SparkEnv.get().mapOutputTracker();
        Scala.javaMap(tracker.shuffleStatuses()).forEach((id, status) -> {
            if (status.findMissingPartitions().isEmpty()) {
                tracker.unregisterAllMapAndMergeOutput((Integer) id);
            }
        });
    }

    private static Upsert newTable(Upsert.Input input, String options) throws Exception {
        Map<String, String> all = Options.apply(
                new HashMap<>(Writer.NATIVE.options()),
                Options.key("id"),
                Options.partition("p"),
                "hoodie.table.name=t",
                options);
        all.put("path", FaultySpark.newFolder().toString());
        return new Upsert(input, all);
    }

    /** Strikes at the first event of this sort. */
    private static Optional<Throwable> suffer(Upsert write, Predicate<Event> sort, Fault... faults) throws Exception {
        Moment moment = new Moment(sort, 0);
        Optional<Throwable> failure = Events.listen(moment.striking(faults), () -> write.run(FaultySpark.session()));
        assertThat(moment.hasCome()).as("the fault struck").isTrue();
        return failure;
    }
}
