package org.apache.hudi.dataframe.ingest.source.files;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.concat;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.monotonically_increasing_id;
import static org.apache.spark.sql.functions.raise_error;
import static org.apache.spark.sql.functions.when;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.dataframe.ingest.api.IngestException;
import org.apache.hudi.dataframe.ingest.api.SourceSettings;
import org.apache.hudi.dataframe.ingest.source.text.Malformed;
import org.apache.hudi.dataframe.ingest.source.text.MisreadTimes;
import org.apache.hudi.dataframe.ingest.source.text.TrailingJson;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Spark's reader for a folder's format, with defaults under which it misreads nothing in silence. */
final class FileParser {
    /** Spark's own would match columns by position alone, and keep both halves of a doubled quote. */
    private static final Map<String, String> CSV_DEFAULTS =
            Map.of("header", "true", "enforceSchema", "false", "escape", "\"", "unescapedQuoteHandling", "RAISE_ERROR");

    // A view has these two if its schema names them.
    private static final String FILE = "_hoodie_file";
    private static final String MODIFIED = "_hoodie_file_modified";
    private static final String POSITION = "_hoodie_file_position";

    /** Up to this size, one task sorts the files sooner than Spark samples and shuffles them. */
    private static final long ONE_TASK_BYTES = 4 << 20;

    private final SparkSession spark;
    private final Path folder;
    private final SourceSettings settings;
    private final Map<String, String> options;
    private final boolean strict;
    private final boolean assumesUtf8;

    FileParser(SparkSession spark, SourceSettings settings, Path folder) {
        this.spark = spark;
        this.folder = folder;
        this.settings = settings;
        this.options = settings.optionsWithout(
                "path", "paths", "basePath", "modifiedBefore", "modifiedAfter", "columnNameOfCorruptRecord");
        boolean text = !settings.type().equals("parquet");
        if (text && settings.schema().isEmpty()) {
            throw new IngestException(
                    settings.key("schema") + " is missing. List the columns, as in 'id long, name string'.");
        }
        this.strict = text && !Malformed.areDropped(settings);
        this.assumesUtf8 =
                settings.type().equals("csv") && !options.containsKey("encoding") && !options.containsKey("charset");
        if (settings.type().equals("csv")) {
            CSV_DEFAULTS.forEach(options::putIfAbsent);
        }
        options.putIfAbsent("mode", "FAILFAST");
        options.putIfAbsent("mergeSchema", "true");
        options.put("basePath", folder.toString());
    }

    Dataset<Row> read(List<ListedFile> files) {
        if (strict || settings.type().equals("parquet")) {
            return ownColumns(load(files, options, settings.schema()));
        }
        Dataset<Row> rows = withMalformed(files);
        int text = rows.schema().fieldIndex(Malformed.COLUMN);
        // A function needs every column. Spark would parse only those of the query, and miss a bad value in another.
        return ownColumns(rows.filter((FilterFunction<Row>) row -> row.isNullAt(text)));
    }

    /** As {@link #read}, but the oldest file comes first, and a malformed record's failure names its file and text. */
    Dataset<Row> checked(List<ListedFile> files) {
        Dataset<Row> rows =
                settings.type().equals("parquet") ? load(files, options, settings.schema()) : wellFormed(files);
        if (files.size() > 1) {
            // Of two rows with one key the later wins, and Spark scans the largest file first.
            rows = rows.withColumn(POSITION, monotonically_increasing_id());
            rows = files.stream().mapToLong(ListedFile::bytes).sum() <= ONE_TASK_BYTES
                    ? rows.coalesce(1).sortWithinPartitions(MODIFIED, FILE, POSITION)
                    : rows.sort(MODIFIED, FILE, POSITION);
        }
        return ownColumns(rows);
    }

    private Dataset<Row> withMalformed(List<ListedFile> files) {
        return load(
                files,
                Malformed.keptBy(options),
                settings.schema().map(schema -> schema.add(Malformed.COLUMN, DataTypes.StringType)));
    }

    private Dataset<Row> wellFormed(List<ListedFile> files) {
        if (strict && settings.type().equals("json")) {
            refuseTrailingText(files);
        }
        StructType schema = settings.schema().orElseThrow();
        Dataset<Row> rows = withMalformed(files);
        Column file = col(FILE);
        Column text = col(Malformed.COLUMN);
        String advice = "If a record spans lines, set " + settings.key("option.multiLine") + "=true. ";
        Column isKept = when(text.isNotNull(), strict ? Malformed.failure(settings, file, text, advice) : lit(false));
        for (StructField field : schema.fields()) {
            Column value = column(field.name());
            if (assumesUtf8 && field.dataType().equals(DataTypes.StringType)) {
                // The CSV reader puts this character in place of bytes that it cannot decode.
                isKept = isKept.when(
                        value.contains("\uFFFD"),
                        misread(
                                file,
                                field,
                                "The file seems not to be UTF-8, so set " + settings.key("option.encoding") + "."));
            }
            for (Column isMisread :
                    MisreadTimes.in(value, field.dataType()).stream().toList()) {
                isKept = isKept.when(isMisread, misread(file, field, MisreadTimes.ADVICE));
            }
        }
        return rows.where(isKept.otherwise(true));
    }

    private void refuseTrailingText(List<ListedFile> files) {
        Column text = col("value");
        String advice = "A line holds one JSON value, and so does a whole file under "
                + settings.key("option.multiLine") + "=true. ";
        spark.read()
                .format("text")
                .options(options)
                .option("wholetext", options.getOrDefault("multiLine", "false"))
                // Takes no columns from the folders' names.
                .option("recursiveFileLookup", true)
                .load(patterns(files))
                .where(TrailingJson.in(text, options.getOrDefault("encoding", options.get("charset"))))
                .select(Malformed.failure(settings, col("_metadata.file_path"), text, advice))
                .collectAsList();
    }

    private static Column misread(Column file, StructField field, String advice) {
        return raise_error(concat(
                file,
                lit(" has a value of " + field.name() + " that reads as '"),
                column(field.name()).cast(DataTypes.StringType),
                lit("'. " + advice)));
    }

    /** No rows. Without a schema, the columns are those of the newest file. */
    Dataset<Row> none(List<ListedFile> listed) {
        StructType schema = settings.schema().orElseGet(() -> {
            if (listed.isEmpty()) {
                throw new IngestException(
                        "The folder has no file to take the columns from. Set " + settings.key("schema") + ".");
            }
            return read(listed.subList(listed.size() - 1, listed.size())).schema();
        });
        return spark.createDataFrame(List.<Row>of(), schema.asNullable());
    }

    /** In one scan with a file under {@code day=1}, Spark would pass over a file that is under no such folder. */
    private Dataset<Row> load(List<ListedFile> files, Map<String, String> readerOptions, Optional<StructType> schema) {
        return files.stream()
                .collect(Collectors.groupingBy(this::layout, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(alike -> scan(alike, readerOptions, schema))
                .reduce((some, others) -> some.unionByName(others, true))
                .orElseThrow();
    }

    /** The columns that its folders name, and the plain folders above those, in which one scan's files must agree too. */
    private List<String> layout(ListedFile file) {
        List<String> names = new ArrayList<>();
        for (Path parent = file.path().getParent(); parent.depth() > folder.depth(); parent = parent.getParent()) {
            int end = parent.getName().indexOf('=');
            if (end >= 0) {
                names.add(parent.getName().substring(0, end + 1));
            } else if (!names.isEmpty()) {
                names.add(parent.toString());
            }
        }
        return names;
    }

    private Dataset<Row> scan(List<ListedFile> files, Map<String, String> readerOptions, Optional<StructType> schema) {
        DataFrameReader reader = spark.read().format(settings.type()).options(readerOptions);
        schema.ifPresent(columns -> reader.schema(new StructType(Stream.of(columns.fields())
                .filter(field -> !FILE.equalsIgnoreCase(field.name()) && !MODIFIED.equalsIgnoreCase(field.name()))
                .toArray(StructField[]::new))));
        Dataset<Row> rows = reader.load(patterns(files));
        Column file = rows.metadataColumn("_metadata");
        return rows.select(
                col("*"),
                file.getField("file_path").as(FILE),
                file.getField("file_modification_time").as(MODIFIED));
    }

    /** Spark takes these characters for a pattern. */
    private static String[] patterns(List<ListedFile> files) {
        return files.stream()
                .map(file -> file.path().toString().replaceAll("[\\\\*?\\[\\]{}]", "\\\\$0"))
                .toArray(String[]::new);
    }

    /** In the schema's order, since Spark puts the columns that come from folder names last. */
    private Dataset<Row> ownColumns(Dataset<Row> rows) {
        return settings.schema()
                .map(schema -> rows.select(
                        Stream.of(schema.fieldNames()).map(FileParser::column).toArray(Column[]::new)))
                .orElseGet(() -> rows.drop(FILE, MODIFIED, POSITION));
    }

    private static Column column(String name) {
        return col(QuotingUtils.quoteIdentifier(name));
    }
}
