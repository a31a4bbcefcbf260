package org.apache.hudi.dataframe.ingest.harness;

import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.dataframe.ingest.Ingest;
import org.apache.hudi.dataframe.ingest.Round;
import org.apache.hudi.dataframe.ingest.api.IngestException;
import org.apache.hudi.dataframe.ingest.timeline.Commits;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.Utils;

/** A folder with a properties file, its sources and its target. */
public final class Pipeline {
    private static final String WAREHOUSE = Utils.createTempDir(System.getProperty("java.io.tmpdir"), "warehouse")
            .toString();

    private final Path folder;
    private final Map<String, String> properties = new LinkedHashMap<>();

    public Pipeline(Path folder) {
        this.folder = folder;
        set("hoodie.ingest.target", "target");
        set("hoodie.ingest.sql.file", "query.sql");
        set("hoodie.table.name", "target");
        set("hoodie.datasource.write.recordkey.field", "id");
        set("hoodie.datasource.write.dataframe.fallback", "fail");
    }

    public static SparkSession spark() {
        return SparkSession.builder()
                .master("local[2]")
                .config("spark.ui.enabled", "false")
                .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
                .config("spark.kryo.registrator", "org.apache.spark.HoodieSparkKryoRegistrar")
                .config(
                        "spark.sql.extensions",
                        "org.apache.spark.sql.hudi.HoodieSparkSessionExtension,org.apache.hudi.dataframe.HoodieDataFrameExtension")
                .config("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.hudi.catalog.HoodieCatalog")
                .config("spark.sql.shuffle.partitions", "2")
                .config("spark.sql.warehouse.dir", WAREHOUSE)
                .getOrCreate();
    }

    /** A null value removes the key. */
    public Pipeline set(String key, String value) {
        properties.compute(key, (same, old) -> value);
        return this;
    }

    /** Adds a source, or changes its settings, which are given as {@code key=value}. */
    public Pipeline source(String name, String... settings) {
        properties.merge(
                "hoodie.ingest.sources",
                name,
                (old, added) -> List.of(old.split(",", -1)).contains(name) ? old : old + "," + name);
        pairs(settings).forEach((key, value) -> set("hoodie.ingest.source." + name + "." + key, value));
        return this;
    }

    /** A folder of JSON files under the source's name. */
    public Pipeline json(String name, String schema) {
        file(name + "/_created", "");
        return source(name, "type=json", "path=" + name, "schema=" + schema);
    }

    /** Inserts, under which a row that is written twice is stored twice. */
    public Pipeline appending() {
        return set("hoodie.datasource.write.operation", "insert");
    }

    public Pipeline sql(String query) {
        file("query.sql", query);
        return this;
    }

    public String path(String name) {
        return folder.resolve(name).toString();
    }

    public Path file(String name, String text) {
        return file(name, text.getBytes(StandardCharsets.UTF_8));
    }

    public Path file(String name, byte[] content) {
        try {
            Files.createDirectories(folder.resolve(name).getParent());
            return Files.write(folder.resolve(name), content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Saves the properties, and returns their path. */
    public String save() {
        return file(
                        "ingest.properties",
                        properties.entrySet().stream()
                                .map(entry -> entry.getKey() + "=" + entry.getValue() + "\n")
                                .collect(Collectors.joining()))
                .toString();
    }

    public Round run(String... resets) {
        return Ingest.runOnce(spark(), save(), pairs(resets));
    }

    /** The message of a round that must fail. */
    public String failure(String... resets) {
        IngestException failure = catchThrowableOfType(IngestException.class, () -> run(resets));
        return Objects.requireNonNull(failure, "The round has not failed").getMessage();
    }

    /** Upserts a query's rows by {@code id}, unless the options say otherwise. */
    public void write(String table, String query, String... options) {
        write(table, spark().sql(query), options);
    }

    public void write(String table, Dataset<Row> rows, String... options) {
        rows.write()
                .format("hudi")
                .option("hoodie.table.name", table)
                .option("hoodie.datasource.write.recordkey.field", "id")
                .option("hoodie.datasource.write.dataframe.path.enable", "true")
                .options(pairs(options))
                .mode("append")
                .save(path(table));
    }

    public Dataset<Row> read(String table) {
        return spark().read()
                .format("hudi")
                .load(path(table))
                .drop(HoodieRecord.HOODIE_META_COLUMNS.toArray(String[]::new));
    }

    public List<String> rows() {
        return text(read("target"));
    }

    /** Sorted, each with its values joined by spaces. */
    public static List<String> text(Dataset<Row> rows) {
        return rows.collectAsList().stream()
                .map(row -> row.mkString(" "))
                .sorted()
                .toList();
    }

    public HoodieTableMetaClient table(String name) {
        return Commits.open(spark(), new org.apache.hadoop.fs.Path(path(name))).orElseThrow();
    }

    private static Map<String, String> pairs(String... pairs) {
        return Stream.of(pairs)
                .map(pair -> pair.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1], (first, last) -> last));
    }
}
