package org.apache.hudi.dataframe.ingest.source.files;

import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.dataframe.ingest.api.IngestException;
import org.apache.hudi.dataframe.ingest.api.SnapshotSource;
import org.apache.hudi.dataframe.ingest.api.SourceSettings;
import org.apache.hudi.dataframe.ingest.config.Json;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The files that arrive in a folder, each read once. The limit counts files. */
public final class FolderSource implements SnapshotSource {
    private final Path folder;
    private final SourceSettings settings;
    private final Configuration conf;
    private final FileParser parser;
    /** A round sees one listing, whatever arrives meanwhile. */
    private List<ListedFile> listing = List.of();

    public FolderSource(SparkSession spark, SourceSettings settings, Path folder) {
        this.folder = folder;
        this.settings = settings;
        this.conf = hadoopConf(spark, settings);
        this.parser = new FileParser(spark, settings, folder);
    }

    /** With the source's options, as Spark's readers have it. */
    public static Configuration hadoopConf(SparkSession spark, SourceSettings settings) {
        Configuration conf = spark.sessionState().newHadoopConf();
        settings.options().forEach(conf::set);
        return conf;
    }

    @Override
    public String start(String wanted) {
        if (wanted.equals(EARLIEST)) {
            return Json.write(FilesRead.NONE);
        } else if (wanted.equals(LATEST)) {
            return Json.write(FilesRead.of(list(), file -> true));
        }
        try {
            long time = OffsetDateTime.parse(wanted).toInstant().toEpochMilli();
            return Json.write(FilesRead.of(list(), file -> file.modified() < time));
        } catch (DateTimeParseException e) {
            throw new IngestException(
                    "A folder starts at earliest, latest or a time such as 2026-01-31T00:00:00Z, not at '" + wanted
                            + "'.",
                    e);
        }
    }

    @Override
    public String latest(String from, long limit) {
        listing = list();
        FilesRead before = FilesRead.parse(from);
        before.objection(listing).ifPresent(cause -> {
            throw settings.cannotContinue(cause);
        });
        Predicate<ListedFile> isRead = before.isRead();
        Set<ListedFile> added =
                listing.stream().filter(isRead.negate()).limit(limit).collect(Collectors.toSet());
        return added.isEmpty() ? from : Json.write(FilesRead.of(listing, isRead.or(added::contains)));
    }

    @Override
    public Dataset<Row> read(String from, String to) {
        List<ListedFile> files = files(
                FilesRead.parse(to).isRead().and(FilesRead.parse(from).isRead().negate()));
        return files.isEmpty() ? parser.none(files(file -> true)) : parser.checked(files);
    }

    @Override
    public Dataset<Row> readAll(String to) {
        List<ListedFile> files = files(FilesRead.parse(to).isRead());
        return files.isEmpty() ? parser.none(files(file -> true)) : parser.read(files);
    }

    @Override
    public String describe(String position) {
        return FilesRead.parse(position).describe();
    }

    private List<ListedFile> list() {
        return ListedFile.in(folder, settings.optionsWithout().getOrDefault("pathGlobFilter", "*"), conf);
    }

    private List<ListedFile> files(Predicate<ListedFile> wanted) {
        return listing.stream().filter(wanted).toList();
    }
}
