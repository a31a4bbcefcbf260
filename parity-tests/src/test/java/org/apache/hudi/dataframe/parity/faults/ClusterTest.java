package org.apache.hudi.dataframe.parity.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.hudi.dataframe.parity.harness.Options;
import org.apache.hudi.dataframe.rehearsal.Writer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The packaged jar on a standalone cluster, where classes and closures must travel and processes can die. */
class ClusterTest {
    /** The phases of a write, by the words in their jobs' descriptions. Any job after the files is the commit's. */
    enum Phase {
        READ("read input"),
        TAG("locate stored keys"),
        ROUTE("route rows"),
        WRITE("write files"),
        COMMIT("");

        private final String job;

        Phase(String job) {
            this.job = job;
        }

        /** Calls the action for the first task of this phase to end. */
        Consumer<DriverProcess.EndedTask> once(
                List<DriverProcess.EndedTask> struck, Consumer<DriverProcess.EndedTask> action) {
            AtomicBoolean written = new AtomicBoolean();
            return task -> {
                boolean writes = task.job().contains(WRITE.job);
                written.compareAndSet(false, writes);
                if (struck.isEmpty()
                        && (this == COMMIT
                                ? written.get() && !writes
                                : task.job().contains(job))) {
                    struck.add(task);
                    action.accept(task);
                }
            };
        }
    }

    private static SparkHome home;
    private static Cluster cluster;
    private static DriverProcess driver;

    @BeforeAll
    static void startCluster() throws IOException {
        home = new SparkHome();
        cluster = new Cluster(home);
        driver = new DriverProcess(
                home,
                "1g",
                "--master",
                cluster.url(),
                "--conf",
                "spark.scheduler.minRegisteredResourcesRatio=1",
                "--conf",
                "spark.scheduler.maxRegisteredResourcesWaitingTime=5m",
                "--conf",
                "spark.cores.max=2",
                "--conf",
                "spark.locality.wait=0");
    }

    @AfterAll
    static void stopCluster() {
        Optional.ofNullable(driver).ifPresent(DriverProcess::close);
        Optional.ofNullable(cluster).ifPresent(Cluster::close);
    }

    @ParameterizedTest
    @EnumSource(names = {"COPY_ON_WRITE", "MERGE_ON_READ_INDEXED"})
    void writesOnTwoExecutors(Layout layout) throws Exception {
        Subject table = Subject.of(layout, Options.TIMELINE_SERVER);
        Changes changes = Changes.fixed(3, 3, 0, 1, 2);
        Set<String> executors = new HashSet<>();

        driver.run(table.upsert(Writer.NATIVE, changes), task -> executors.add(task.executor()));

        assertThat(executors).hasSize(2).doesNotContain("driver");
        assertThat(table.lastCommitIsNative()).isTrue();
        table.expect(List.of(changes));
    }

    @Tag("long")
    @ParameterizedTest
    @CsvSource({
        "READ, COPY_ON_WRITE_INDEXED, CHANGING, LEGACY",
        "TAG, MERGE_ON_READ_INDEXED, FIXED, NATIVE",
        "ROUTE, COPY_ON_WRITE, RANDOM, LEGACY",
        "WRITE, MERGE_ON_READ, CHANGING, NATIVE",
        "WRITE, COPY_ON_WRITE_INDEXED, FIXED, NATIVE",
        "COMMIT, MERGE_ON_READ_INDEXED, RANDOM, LEGACY"
    })
    void anExecutorDiesWithItsShuffleOutput(Phase phase, Layout layout, Changes.Source source, Writer next)
            throws Exception {
        Subject table = Subject.of(layout, Options.TIMELINE_SERVER);
        Changes changes = new Changes(3, 3, source, List.of(0, 1, 2));
        List<DriverProcess.EndedTask> struck = new ArrayList<>();

        boolean committed = driver.tryToRun(
                table.upsert(Writer.NATIVE, changes),
                phase.once(struck, task -> cluster.killExecutor(task.executor())));

        System.out.println("Executor killed in " + phase + ", " + changes + ": committed " + committed);
        assertThat(struck).hasSize(1);
        assertThat(committed
                        || (changes.source() == Changes.Source.CHANGING
                                && driver.log().contains("saw other rows")))
                .as(driver.log().replace("%", "%%"))
                .isTrue();
        table.expect(committed ? List.of(changes) : List.of());
        table.expectRecovery(next, 5);
    }

    @Tag("long")
    @ParameterizedTest
    @CsvSource({
        "READ, COPY_ON_WRITE, LEGACY",
        "TAG, MERGE_ON_READ, NATIVE",
        "ROUTE, MERGE_ON_READ_INDEXED, LEGACY",
        "WRITE, COPY_ON_WRITE, NATIVE",
        "COMMIT, COPY_ON_WRITE_INDEXED, LEGACY"
    })
    void theDriverIsKilled(Phase phase, Layout layout, Writer next) throws Exception {
        Subject table = Subject.of(layout, "");
        Changes changes = Changes.fixed(3, 3, 0, 1, 2);
        List<DriverProcess.EndedTask> struck = new ArrayList<>();

        try (DriverProcess victim = new DriverProcess(home, "1g", "--master", "local[2]")) {
            assertThat(victim.tryToRun(table.upsert(Writer.NATIVE, changes), phase.once(struck, task -> victim.kill())))
                    .isFalse();
        }

        assertThat(struck).hasSize(1);
        System.out.println("Driver killed in " + phase + ": committed " + table.expectAllOrNothing(changes));
        table.expectRecovery(next, 5);
    }
}
