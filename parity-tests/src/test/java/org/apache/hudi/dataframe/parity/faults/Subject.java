package org.apache.hudi.dataframe.parity.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.hudi.DataSourceUtils;
import org.apache.hudi.client.SparkRDDWriteClient;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.table.timeline.TimelineUtils;
import org.apache.hudi.dataframe.parity.harness.MetadataAudit;
import org.apache.hudi.dataframe.parity.harness.Options;
import org.apache.hudi.dataframe.parity.harness.Rows;
import org.apache.hudi.dataframe.planning.WriteTarget;
import org.apache.hudi.dataframe.rehearsal.Writer;
import org.apache.hudi.dataframe.shim.Schemas;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** A table that a fault is tried on, with the rows that it must hold. */
final class Subject {
    private static final Map<Layout, Subject> ORIGINALS = new EnumMap<>(Layout.class);

    private final SparkSession spark = FaultySpark.session();
    private final Path folder = FaultySpark.newFolder();
    private final MetadataAudit audit = new MetadataAudit();
    private final Layout layout;
    private final String options;
    private Map<String, String> rows = Map.of();

    private Subject(Layout layout, String options) throws IOException {
        this.layout = layout;
        this.options = options;
    }

    /** A table with one commit by each writer. */
    static Subject of(Layout layout, String options) throws Exception {
        if (!ORIGINALS.containsKey(layout)) {
            Subject original = new Subject(layout, "");
            Changes first = Changes.fixed(1, 1, 0, 1, 2);
            Upsert creation = original.upsert(Writer.LEGACY, first);
            // Legacy leaves out of a secondary index the rows of the write that creates it.
            creation.options().remove("hoodie.metadata.index.secondary.column");
            creation.run(original.spark);
            original.expect(List.of(first));
            original.writeAndCheck(Writer.NATIVE, Changes.fixed(2, 2, 0, 1, 2));
            ORIGINALS.put(layout, original);
        }
        Subject copy = new Subject(layout, options);
        FileUtils.copyDirectory(ORIGINALS.get(layout).folder.toFile(), copy.folder.toFile());
        copy.rows = ORIGINALS.get(layout).rows;
        return copy;
    }

    static boolean isDataFile(String path) {
        return !path.contains("/.hoodie") && !path.endsWith(".crc");
    }

    Upsert upsert(Writer writer, Changes changes) {
        Map<String, String> all = options(changes.options());
        all.putAll(writer.options());
        return new Upsert(changes, all);
    }

    /** A session with the flag on, in whose catalog the table has this name. */
    SparkSession inNewSessionAs(String name) {
        SparkSession session = spark.newSession();
        session.conf().set("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.hudi.catalog.HoodieCatalog");
        Writer.NATIVE.options().forEach(session.conf()::set);
        session.sql("CREATE TABLE " + name + " USING hudi LOCATION '" + folder + "'");
        return session;
    }

    /** A stock client, for table services. The caller closes it. */
    SparkRDDWriteClient<?> client(String more) throws Exception {
        return DataSourceUtils.createHoodieClient(
                JavaSparkContext.fromSparkContext(spark.sparkContext()),
                Schemas.latest(metaClient()).orElseThrow().toString(),
                folder.toString(),
                "t",
                options(more));
    }

    /** Checks that the table has all of these changes and no other. */
    void expect(List<Changes> committed) throws Exception {
        accept(read(), committed);
    }

    /** The same without the audit, whose listing of storage a loser's files mislead until they are rolled back. */
    void expectRows(List<Changes> committed) {
        acceptRows(read(), committed);
    }

    /** Checks that the table has all of a failed write or none of it, and says which. */
    boolean expectAllOrNothing(Changes changes) throws Exception {
        Rows snapshot = read();
        boolean changed = !valuesByKey(snapshot).equals(rows);
        accept(snapshot, changed ? List.of(changes) : List.of());
        return changed;
    }

    /** Checks that the next write succeeds, and that its rollback leaves no stray file. */
    void expectRecovery(Writer writer, long seed) throws Exception {
        // With several writers, a failed write is rolled back once its heartbeat is too old or gone.
        FileUtils.deleteDirectory(folder.resolve(".hoodie/.heartbeat").toFile());
        writeAndCheck(writer, Changes.fixed(9, seed, 0, 2));
        expectNoStrayFile();
    }

    void expectNoStrayFile() throws IOException {
        HoodieTimeline commits = metaClient().getCommitsTimeline().filterCompletedInstants();
        Set<String> committed = new HashSet<>();
        for (HoodieInstant commit : commits.getInstants()) {
            TimelineUtils.getCommitMetadata(commit, commits).getWriteStats().forEach(file -> {
                committed.add(file.getPath());
                committed.addAll(Objects.requireNonNullElse(file.getCdcStats(), Map.<String, Long>of())
                        .keySet());
            });
        }
        try (Stream<Path> files = Files.walk(folder)) {
            assertThat(files.filter(file -> Files.isRegularFile(file) && isDataFile(file.toString()))
                            .map(file -> folder.relativize(file).toString()))
                    .as("data files")
                    .isSubsetOf(committed);
        }
    }

    Map<String, String> options(String more) {
        return Options.apply(new HashMap<>(Map.of("path", folder.toString())), layout.options(), options, more);
    }

    WriteOperationType lastOperation() throws IOException {
        HoodieTimeline commits = metaClient().getCommitsTimeline().filterCompletedInstants();
        return TimelineUtils.getCommitMetadata(commits.lastInstant().get(), commits)
                .getOperationType();
    }

    String path() {
        return folder.toString();
    }

    boolean lastCommitIsNative() {
        return Writer.lastSummary(spark, folder.toString()).isPresent();
    }

    private void writeAndCheck(Writer writer, Changes changes) throws Exception {
        upsert(writer, changes).run(spark);
        expect(List.of(changes));
    }

    private void accept(Rows snapshot, List<Changes> committed) throws Exception {
        acceptRows(snapshot, committed);
        assertThat(audit.check(metaClient(), snapshot))
                .as("faults of the metadata table")
                .isEmpty();
    }

    private void acceptRows(Rows snapshot, List<Changes> committed) {
        Map<String, String> seen = valuesByKey(snapshot);
        for (Changes changes : committed) {
            rows = changes.after(rows, seen);
        }
        assertThat(seen).as("rows").isEqualTo(rows);
    }

    private Rows read() {
        Dataset<Row> table = spark.read().format("hudi").load(folder.toString());
        return new Rows(table.schema(), table.collectAsList());
    }

    private static Map<String, String> valuesByKey(Rows snapshot) {
        assertThat(snapshot.text("id")).doesNotHaveDuplicates();
        assertThat(snapshot.text("_key,_path")).isEqualTo(snapshot.text("id,p"));
        assertThat(snapshot.rows()).allMatch(row -> row.<String>getAs("v").startsWith(row.getAs("ts") + " "));
        Map<String, String> values = new TreeMap<>();
        snapshot.rows().forEach(row -> values.put(row.getAs("id"), row.getAs("v")));
        return values;
    }

    private HoodieTableMetaClient metaClient() {
        return WriteTarget.openTable(spark, folder.toString()).orElseThrow();
    }
}
