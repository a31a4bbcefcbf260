package org.apache.hudi.dataframe.ingest.source.hudi;

import static org.apache.spark.sql.functions.col;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.HoodieFileIndex;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.HoodieTableVersion;
import org.apache.hudi.dataframe.ingest.api.IngestException;
import org.apache.hudi.dataframe.ingest.api.SnapshotSource;
import org.apache.hudi.dataframe.ingest.api.SourceSettings;
import org.apache.hudi.dataframe.ingest.config.Json;
import org.apache.hudi.dataframe.ingest.timeline.Commits;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a Hudi table that writes have added or changed. The limit counts commits.
 *
 * <p>It reads the changed file slices of a snapshot. Hudi's incremental query merges only the logs of its range, and so
 * returns late rows that the table never held, and partial updates with their nulls.
 */
public sealed class HudiTableSource implements SnapshotSource permits HudiChangeSource {
    private static final String CATCH_UP = "hoodie.datasource.read.incr.fallback.fulltablescan.enable";
    private static final String QUERY_TYPE = "hoodie.datasource.query.type";
    private static final String AS_OF = "as.of.instant";

    private final SparkSession spark;
    final SourceSettings settings;
    private final HoodieTableMetaClient table;
    private final Map<String, String> options;
    /** A round sees one timeline, whatever is committed meanwhile. */
    private @Nullable SourceTimeline timeline;

    public HudiTableSource(SparkSession spark, SourceSettings settings, Path path) {
        this.spark = spark;
        this.settings = settings;
        if (settings.schema().isPresent()) {
            throw new IngestException("Remove " + settings.key("schema") + ": a Hudi table has its own.");
        } else if (settings.options().containsKey("hoodie.datasource.query.incremental.format")) {
            throw new IngestException("Remove " + settings.key("option.hoodie.datasource.query.incremental.format")
                    + ". For the change feed, set " + settings.key("type") + "=hudi_changes.");
        }
        this.options = settings.optionsWithout(
                "path",
                QUERY_TYPE,
                AS_OF,
                "hoodie.datasource.read.begin.instanttime",
                "hoodie.datasource.read.end.instanttime");
        options.put(QUERY_TYPE, "snapshot");
        options.put("hoodie.file.group.reader.enabled", "true");
        // Some filters miss rows under data skipping.
        options.putIfAbsent("hoodie.enable.data.skipping", "false");
        this.table = Commits.open(spark, path)
                .orElseThrow(() -> new IngestException("There is no Hudi table at " + path + "."));
        if (!table.getTableConfig().populateMetaFields()) {
            throw new IngestException(path + " has no meta fields, so its rows do not say when they were written.");
        }
    }

    @Override
    public String start(String wanted) {
        if (wanted.equals(EARLIEST)) {
            return Json.write(TablePosition.BEGINNING);
        } else if (wanted.equals(LATEST)) {
            return Json.write(
                    new SourceTimeline(table, TablePosition.BEGINNING).next(TablePosition.BEGINNING, Long.MAX_VALUE));
        } else if (!wanted.matches("\\d{8}(\\d{6}(\\d{3})?)?")) {
            throw new IngestException(
                    "A Hudi table starts at earliest, latest or an instant such as 20260131134500000, not at '" + wanted
                            + "'.");
        }
        return Json.write(new TablePosition(StringUtils.rightPad(wanted, 17, '0'), ""));
    }

    @Override
    public String latest(String from, long limit) {
        TablePosition start = TablePosition.parse(from);
        // The table may have been upgraded since the last round.
        table.reloadTableConfig();
        timeline = new SourceTimeline(table, start);
        if (!start.completed().isEmpty()) {
            if (!timeline.has(start.instant())) {
                throw settings.cannotContinue("The table no longer has commit " + start.instant()
                        + ", which was read last. It has been rolled back, restored or replaced.");
            }
            timeline.overtaken(start).ifPresent(write -> {
                throw settings.cannotContinue(
                        "Commit " + write + " has appeared before " + start.instant() + ", which was read last.");
            });
        }
        TablePosition end = timeline.next(start, limit);
        if (!start.equals(TablePosition.BEGINNING) && !end.equals(start)) {
            requireUncleaned(start.instant());
        }
        return Json.write(end);
    }

    void requireUncleaned(String position) {
        if (!Boolean.parseBoolean(options.get(CATCH_UP))) {
            timeline().cleanedAfter(position).ifPresent(write -> {
                throw settings.cannotContinue(
                        "Files of commit " + write + " have been cleaned unread. To take the changed rows as they"
                                + " are now, without the versions in between, set " + settings.key("option." + CATCH_UP)
                                + "=true.");
            });
        }
    }

    @Override
    public Dataset<Row> read(String from, String to) {
        String after = TablePosition.parse(from).instant();
        return from.equals(to) ? none() : writtenAfter(after, snapshot(to, slice -> isNewer(slice, after)));
    }

    @Override
    public Dataset<Row> readAll(String to) {
        return snapshot(to, slice -> true);
    }

    @Override
    public String describe(String position) {
        TablePosition at = TablePosition.parse(position);
        return at.equals(TablePosition.BEGINNING) ? EARLIEST : at.instant();
    }

    SourceTimeline timeline() {
        return Objects.requireNonNull(timeline);
    }

    static Dataset<Row> writtenAfter(String instant, Dataset<Row> rows) {
        return rows.where(col(HoodieRecord.COMMIT_TIME_METADATA_FIELD).gt(instant));
    }

    /** Before table version 8, a log's name does not say when it was written. */
    boolean isNewer(FileSlice slice, String instant) {
        boolean logsHaveTimes = table.getTableConfig().getTableVersion().greaterThanOrEquals(HoodieTableVersion.EIGHT);
        return slice.getBaseInstantTime().compareTo(instant) > 0
                || slice.getLogFiles()
                        .anyMatch(log ->
                                !logsHaveTimes || log.getDeltaCommitTime().compareTo(instant) > 0);
    }

    /** The rows that some file slices hold at a position. */
    Dataset<Row> snapshot(String position, Predicate<FileSlice> wanted) {
        TablePosition at = TablePosition.parse(position);
        Optional<String> instant = timeline().snapshotAt(at.instant());
        if (at.equals(TablePosition.BEGINNING) || instant.isEmpty()) {
            return none();
        }
        Dataset<Row> whole = spark.read()
                .format("hudi")
                .options(options)
                .option(AS_OF, instant.get())
                .load(table.getBasePath().toString());
        if (!(whole.queryExecution().analyzed().collectLeaves().head() instanceof LogicalRelation leaf
                && leaf.relation() instanceof HadoopFsRelation files
                && files.location() instanceof HoodieFileIndex index)) {
            throw new IngestException("Hudi finds no files of the table as of " + instant.get() + ".");
        }
        SliceIndex narrowed = new SliceIndex(index, wanted, () -> requireKept(instant.get()));
        return spark.baseRelationToDataFrame(new HadoopFsRelation(
                narrowed,
                files.partitionSchema(),
                files.dataSchema(),
                files.bucketSpec(),
                files.fileFormat(),
                files.options(),
                spark));
    }

    /** A listing just lacks what a clean or a rollback has deleted, so it counts only if none has come in between. */
    private void requireKept(String instant) {
        SourceTimeline now = new SourceTimeline(table, TablePosition.BEGINNING);
        if (!now.keeps(instant) || !now.has(instant)) {
            throw new IngestException("The state of " + settings.name() + " as of " + instant
                    + " has just been cleaned or rolled back. Run again.");
        }
    }

    private Dataset<Row> none() {
        StructType columns = spark.read()
                .format("hudi")
                .options(options)
                .load(table.getBasePath().toString())
                .schema();
        return spark.createDataFrame(List.<Row>of(), columns);
    }
}
