package org.apache.hudi.dataframe.parity.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import org.apache.hudi.dataframe.parity.faults.Events.Event;
import org.apache.hudi.dataframe.parity.harness.Options;
import org.apache.hudi.dataframe.parity.harness.Wide;
import org.apache.hudi.dataframe.rehearsal.Writer;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A write returns if it has committed, and throws if it has not. */
class CompletionTest {
    private static final String COMPLETION = "timeline/[0-9]+_[0-9]+.commit";
    private static final String METADATA_COMPLETION = "metadata/.hoodie/timeline/[0-9]+_[0-9]+.deltacommit";
    private static final String CLEANS = "hoodie.clean.commits.retained=1;";

    private final Changes changes = Changes.fixed(3, 3, 0, 1);

    @ParameterizedTest
    @CsvSource({COMPLETION + ", upsert", METADATA_COMPLETION + ", bulk_insert"})
    void aRenameThatReturnsFalseFailsTheWrite(String file, String operation) throws Exception {
        Subject table = Subject.of(Layout.COPY_ON_WRITE, CLEANS);
        Upsert write = table.upsert(Writer.NATIVE, changes);
        write.options().put(Options.WRITE + "operation", operation);
        Moment moment = new Moment(renaming(file), 0);
        List<Event> cleaning = new CopyOnWriteArrayList<>();

        Optional<Throwable> failure = Events.listen(
                event -> {
                    if (event.path().contains(".clean")) {
                        cleaning.add(event);
                    }
                    throwing(moment, new FaultyDisk.Refusal()).at(event);
                },
                () -> write.run(FaultySpark.session()));

        assertThat(failure.orElseThrow()).hasStackTraceContaining("Storage refused to rename");
        assertThat(cleaning).isEmpty();
        table.expect(List.of());
        table.expectRecovery(Writer.NATIVE, 5);
    }

    @Wide
    @ParameterizedTest
    @CsvSource({
        "timeline/[0-9]+.inflight, upsert",
        "timeline/[0-9]+.replacecommit.requested, insert_overwrite",
        "metadata/.hoodie/timeline/[0-9]+.deltacommit.inflight, upsert",
        METADATA_COMPLETION + ", upsert",
        COMPLETION + ", bulk_insert"
    })
    void soDoesEveryOtherRenameOfItsInstant(String file, String operation) throws Exception {
        aRenameThatReturnsFalseFailsTheWrite(file, operation);
    }

    @Test
    void aStatementAndAStreamAreToldToo() throws Exception {
        Subject table = Subject.of(Layout.COPY_ON_WRITE, "");
        SparkSession spark = table.inNewSessionAs("refused");

        Optional<Throwable> failure = Events.listen(
                throwing(new Moment(renaming(COMPLETION), 0), new FaultyDisk.Refusal()),
                () -> spark.sql("DELETE FROM refused WHERE ts >= 0"));
        assertThat(failure.orElseThrow()).hasStackTraceContaining("Storage refused to rename");
        table.expect(List.of());

        // The sink tries the batch again.
        String source = FaultySpark.newFolder().resolve("rows").toString();
        changes.rows(spark).write().parquet(source);
        Map<String, String> options =
                new HashMap<>(table.upsert(Writer.NATIVE, changes).options());
        options.put("checkpointLocation", FaultySpark.newFolder().toString());
        options.put("hoodie.datasource.write.streaming.retry.interval.ms", "1");
        Moment moment = new Moment(renaming(COMPLETION), 0);
        assertThat(Events.listen(throwing(moment, new FaultyDisk.Refusal()), () -> {
                    StreamingQuery query = spark.readStream()
                            .schema(changes.rows(spark).schema())
                            .parquet(source)
                            .writeStream()
                            .format("hudi")
                            .options(options)
                            .start();
                    query.processAllAvailable();
                    query.stop();
                }))
                .isEmpty();
        assertThat(moment.hasCome()).isTrue();
        table.expect(List.of(changes));
    }

    /** A caller that was told of a failure would write the rows again. */
    @ParameterizedTest
    @ValueSource(strings = {COMPLETION, "timeline/[0-9]+.clean.requested"})
    void aFailureAfterTheCommitDoesNotFailTheWrite(String file) throws Exception {
        Subject table = Subject.of(Layout.COPY_ON_WRITE, CLEANS);
        Moment moment = new Moment(renaming(file), 0);
        IOException fault = file.equals(COMPLETION) ? new FaultyDisk.FailureAfterCopy() : new IOException("No clean");

        assertThat(Events.listen(
                        throwing(moment, fault),
                        () -> table.upsert(Writer.NATIVE, changes).run(FaultySpark.session())))
                .isEmpty();

        assertThat(moment.hasCome()).isTrue();
        table.expect(List.of(changes));
    }

    @Test
    void aWriteThatAsksToFailWithItsCleanSaysThatItIsCommitted() throws Exception {
        Subject table =
                Subject.of(Layout.COPY_ON_WRITE, CLEANS + "hoodie.write.can.ignore.post.commit.failures=false;");

        Optional<Throwable> failure = Events.listen(
                throwing(new Moment(renaming("timeline/[0-9]+.clean.requested"), 0), new FaultyDisk.Refusal()),
                () -> table.upsert(Writer.NATIVE, changes).run(FaultySpark.session()));

        assertThat(failure.orElseThrow()).hasStackTraceContaining("The rows are committed");
        table.expect(List.of(changes));
    }

    private static Predicate<Event> renaming(String file) {
        return event -> event.kind() == Events.Kind.RENAME && event.path().matches(".*[0-9]/.hoodie/" + file);
    }

    private static Events.Listener throwing(Moment moment, IOException fault) {
        return event -> {
            if (moment.is(event)) {
                throw fault;
            }
        };
    }
}
