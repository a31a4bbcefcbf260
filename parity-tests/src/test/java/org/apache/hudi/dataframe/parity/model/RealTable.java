package org.apache.hudi.dataframe.parity.model;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieInstantTimeGenerator;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.table.timeline.TimelineUtils;
import org.apache.hudi.dataframe.parity.harness.Commit;
import org.apache.hudi.dataframe.parity.harness.Options;
import org.apache.hudi.dataframe.parity.harness.SharedSpark;
import org.apache.hudi.hadoop.fs.HadoopFSUtils;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** The Hudi table of one history, with a session for each actor. */
final class RealTable implements AutoCloseable {
    private static final AtomicInteger TABLES = new AtomicInteger();

    private final String name = "model_" + TABLES.incrementAndGet();
    private final Path home = SharedSpark.folder(name);
    private final Map<Actor, SparkSession> sessions = new EnumMap<>(Actor.class);
    private final List<String> stepStarts = new ArrayList<>();
    private List<Row> lastResult = List.of();
    private Tuning inSession = Tuning.NONE;
    private @Nullable Schema inCatalog;

    RealTable(Settings settings) {
        for (Actor actor : Actor.values()) {
            SparkSession session = SharedSpark.session().newSession();
            session.conf().set(Options.WRITE + "dataframe.path.enable", actor != Actor.LEGACY);
            session.conf().set(Options.WRITE + "dataframe.fallback", "fail");
            session.conf().set("spark.sql.ansi.enabled", settings.has(Settings.Trait.ANSI));
            session.conf()
                    .set(
                            "spark.sql.session.timeZone",
                            settings.has(Settings.Trait.PACIFIC_TIME) ? "America/Los_Angeles" : "UTC");
            sessions.put(actor, session);
        }
        session(Actor.LEGACY).conf().set(KnownFaults.CALENDAR_IN_READ, "CORRECTED");
        session(Actor.LEGACY).conf().set(KnownFaults.CALENDAR_IN_WRITE, "CORRECTED");
        if (settings.has(Settings.Trait.CACHED_DATAFRAME)) {
            session(Actor.NATIVE).range(3).cache().count();
        }
    }

    String name() {
        return name;
    }

    String path() {
        return folder("table").toString();
    }

    Path folder(String child) {
        return home.resolve(child);
    }

    SparkSession session(Actor actor) {
        SparkSession session = sessions.get(actor);
        SparkSession.setActiveSession(session);
        return session;
    }

    /** A reader with the flag off. */
    DataFrameReader reader() {
        return session(Actor.LEGACY).read().format("hudi");
    }

    /** Begins the next step, on a table that the model describes. */
    Client begin(Actor actor, Model before, Tuning tuning) {
        sessions.values().forEach(session -> inSession.options().keySet().forEach(session.conf()::unset));
        inSession = tuning;
        if (actor == Actor.SECOND_SESSION) {
            register(before.schema());
            // The first session now remembers these files, unless it knows older ones, which may have been cleaned.
            session(Actor.NATIVE).table(name).inputFiles();
        }
        stepStarts.add(HoodieInstantTimeGenerator.getCurrentInstantTimeStr());
        SparkSession session = session(actor);
        before.settings().writerOptions().forEach(session.conf()::set);
        tuning.options().forEach(session.conf()::set);
        if (actor != Actor.LEGACY) {
            session.conf().unset(KnownFaults.CALENDAR_IN_READ);
            session.conf().unset(KnownFaults.CALENDAR_IN_WRITE);
        } else if (inCatalog != null) {
            // Legacy's statements act on the files that their session remembers.
            session.catalog().refreshTable(name);
        }
        return new Client(this, actor, session, before.settings(), before.schema(), tuning);
    }

    /** Makes the catalog show these columns. A write to the path does not tell it of new ones. */
    void register(Schema schema) {
        if (!schema.equals(inCatalog)) {
            SparkSession active = SparkSession.active();
            SparkSession session = session(Actor.NATIVE);
            session.sql("DROP TABLE IF EXISTS " + name);
            session.sql("CREATE TABLE " + name + " USING hudi LOCATION '" + path() + "'");
            sessions.values().forEach(other -> other.catalog().refreshTable(name));
            SparkSession.setActiveSession(active);
            inCatalog = schema;
        }
    }

    /** Whether the catalog lacks only columns that the statement does not name. */
    boolean catalogSuffices(Schema schema, String statement) {
        return inCatalog != null
                && schema.types().entrySet().containsAll(inCatalog.types().entrySet())
                && schema.names().stream()
                        .filter(name -> !inCatalog.names().contains(name))
                        .noneMatch(name -> statement.contains(name) || statement.contains("*"));
    }

    void returned(List<Row> result) {
        lastResult = result;
    }

    /** What the last statement returned. */
    List<Row> lastResult() {
        return lastResult;
    }

    void registered(Schema schema) {
        inCatalog = schema;
    }

    /** An instant time before all of this step's, and after those of the earlier steps. The first step is 1. */
    String startOf(int step) {
        return stepStarts.get(step - 1);
    }

    int stepAt(String instantTime) {
        return (int) stepStarts.stream()
                .filter(start -> start.compareTo(instantTime) <= 0)
                .count();
    }

    List<HoodieInstant> instantsOfPreviousStep() {
        return commitsOf(stepStarts.size() - 1).stream().map(Commit::instant).toList();
    }

    List<Commit> commitsOf(int step) {
        HoodieTimeline timeline = metaClient().getCommitsTimeline().filterCompletedInstants();
        List<Commit> commits = new ArrayList<>();
        for (HoodieInstant instant : timeline.getInstants()) {
            if (stepAt(instant.requestedTime()) == step) {
                try {
                    commits.add(new Commit(step, instant, TimelineUtils.getCommitMetadata(instant, timeline)));
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        }
        return commits;
    }

    HoodieTableMetaClient metaClient() {
        return HoodieTableMetaClient.builder()
                .setConf(HadoopFSUtils.getStorageConfWithCopy(
                        SharedSpark.session().sparkContext().hadoopConfiguration()))
                .setBasePath(path())
                .build();
    }

    @Override
    public void close() {
        session(Actor.NATIVE).catalog().clearCache();
        SparkSession.setActiveSession(SharedSpark.session());
    }
}
