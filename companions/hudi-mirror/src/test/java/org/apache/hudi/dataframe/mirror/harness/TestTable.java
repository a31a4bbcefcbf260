package org.apache.hudi.dataframe.mirror.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.dataframe.mirror.Mirror;
import org.apache.hudi.dataframe.mirror.sync.Outcome;
import org.apache.hudi.hadoop.fs.HadoopFSUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** A Hudi table with the key {@code id}, the ordering field {@code ts} and the partition {@code p}, and its mirrors. */
public final class TestTable {
    public static final String ON = "hoodie.mirror.formats=iceberg,delta;hoodie.mirror.on.failure=fail";
    public static final String OFF = "hoodie.mirror.formats=";
    public static final String NATIVE =
            "hoodie.datasource.write.dataframe.path.enable=true;hoodie.datasource.write.dataframe.fallback=fail";
    public static final String LEGACY = "hoodie.datasource.write.dataframe.path.enable=false";
    public static final String MERGE_ON_READ =
            "hoodie.datasource.write.table.type=MERGE_ON_READ;hoodie.parquet.small.file.limit=0";
    public static final String BULK = "hoodie.datasource.write.operation=bulk_insert";

    /** For tests in which Hudi's metadata table plays no part, and would take most of the time. */
    public static final String QUICK =
            "hoodie.metadata.enable=false;hoodie.embed.timeline.server=false;hoodie.index.bloom.num_entries=100";

    private static final String AS_TEXT =
            "to_json(struct(*), map('timestampFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSS', 'timestampNTZFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSS'))";

    public final Path folder;
    public final String path;
    public final String name;
    private final SparkSession writer;
    private final SparkSession reader = Sessions.reader();
    private final Map<String, String> options;

    public TestTable(String... options) {
        this(Sessions.writer(), Sessions.newFolder(), options);
    }

    public TestTable(SparkSession writer, Path folder, String... options) {
        this.writer = writer;
        this.folder = folder;
        this.path = folder.toString();
        this.name = folder.getFileName().toString();
        this.options = options(
                "hoodie.table.name=" + name,
                "hoodie.datasource.write.recordkey.field=id;hoodie.datasource.write.partitionpath.field=p;hoodie.table.ordering.fields=ts",
                String.join(";", options));
    }

    /** Each is {@code key=value}, or several of those with semicolons. A later one wins. */
    public static Map<String, String> options(String... pairs) {
        Map<String, String> options = new HashMap<>();
        Arrays.stream(String.join(";", pairs).split(";", -1))
                .filter(pair -> !pair.isEmpty())
                .map(pair -> pair.split("=", 2))
                .forEach(pair -> options.put(pair[0], pair[1]));
        return options;
    }

    public SparkSession writer() {
        return Sessions.active(writer);
    }

    public SparkSession reader() {
        return Sessions.active(reader);
    }

    public Map<String, String> writeOptions(String... more) {
        Map<String, String> all = new HashMap<>(options);
        all.putAll(options(more));
        return all;
    }

    /** Writes plain rows. */
    public void write(int from, int to, int version, String... more) {
        write(Values.rows(writer(), Values.PLAIN, from, to, version), more);
    }

    public void write(Dataset<Row> rows, String... more) {
        writer();
        rows.write().format("hudi").options(writeOptions(more)).mode("append").save(path);
    }

    /** Makes the table known to SQL, with these settings in the session. */
    public void register(String... settings) {
        options(settings).forEach(writer().conf()::set);
        sql("DROP TABLE IF EXISTS %s");
        sql("CREATE TABLE %s USING hudi LOCATION '" + path + "'");
    }

    /** With {@code %s} for the table's name. */
    public List<Row> sql(String statement) {
        return writer().sql(statement.replace("%s", name)).collectAsList();
    }

    public List<Outcome> sync(String... options) {
        return Mirror.sync(writer(), path, options(options));
    }

    public HoodieTimeline commits() {
        return HoodieTableMetaClient.builder()
                .setConf(HadoopFSUtils.getStorageConf(writer.sparkContext().hadoopConfiguration()))
                .setBasePath(path)
                .build()
                .getCommitsTimeline()
                .filterCompletedInstants();
    }

    public Dataset<Row> hudi() {
        String query =
                Boolean.parseBoolean(options.get("hoodie.mirror.read.optimized")) ? "read_optimized" : "snapshot";
        return writer().read()
                .format("hudi")
                .option("hoodie.datasource.query.type", query)
                .load(path);
    }

    public Dataset<Row> read(String format) {
        return reader().read().format(format).load(path);
    }

    /** Both mirrors have Hudi's columns and rows, in full and under each filter. */
    public void assertMirrored(String... filters) {
        assertMirroredBy(List.of(() -> read("iceberg"), () -> read("delta")), filters);
    }

    public void assertMirroredBy(List<Supplier<Dataset<Row>>> mirrors, String... filters) {
        Dataset<Row> stored = hudi();
        List<Row> rows = stored.collectAsList();
        // Spark filters these itself, so that Hudi's own skipping of files plays no part.
        Dataset<Row> expected = reader().createDataFrame(rows, stored.schema().asNullable());
        for (Supplier<Dataset<Row>> source : mirrors) {
            Dataset<Row> mirror = source.get();
            String which = "mirror " + mirrors.indexOf(source);
            if (stored.columns().length == 0) {
                assertThat(mirror.count()).as(which).isZero();
                continue;
            }
            assertThat(types(mirror)).as(which).isEqualTo(types(expected));
            assertThat(text(mirror)).as(which).isEqualTo(text(expected));
            for (String filter : filters) {
                assertThat(text(mirror.where(filter)))
                        .as("%s where %s", which, filter)
                        .isEqualTo(text(expected.where(filter)));
            }
        }
    }

    private static List<String> types(Dataset<Row> rows) {
        return Arrays.stream(rows.schema().fields())
                .map(column -> column.name() + " " + column.dataType().catalogString())
                .sorted()
                .toList();
    }

    public static List<String> text(Dataset<Row> rows) {
        return rows
                .selectExpr(Arrays.stream(rows.columns()).sorted().toArray(String[]::new))
                .selectExpr(AS_TEXT)
                .collectAsList()
                .stream()
                .map(row -> row.getString(0))
                .sorted()
                .toList();
    }

    /** Relative to the table's folder, and without Hadoop's checksums. */
    public List<String> files(String pattern) {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.filter(Files::isRegularFile)
                    .map(file -> folder.relativize(file).toString())
                    .filter(file -> !file.endsWith(".crc") && file.matches(pattern))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
