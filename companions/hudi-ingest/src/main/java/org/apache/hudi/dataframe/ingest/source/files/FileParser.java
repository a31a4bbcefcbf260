package org.apache.hudi.dataframe.ingest.source.files;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.concat;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.raise_error;
import static org.apache.spark.sql.functions.when;
import static org.apache.spark.sql.functions.year;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.dataframe.ingest.api.IngestException;
import org.apache.hudi.dataframe.ingest.api.SourceSettings;
import org.apache.hudi.dataframe.ingest.source.text.Malformed;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Spark's reader for a folder's format, with defaults under which it misreads nothing in silence. */
final class FileParser {
    /** Spark's own would match columns by position alone, and keep both halves of a doubled quote. */
    private static final Map<String, String> CSV_DEFAULTS =
            Map.of("header", "true", "enforceSchema", "false", "escape", "\"", "unescapedQuoteHandling", "RAISE_ERROR");

    private final SparkSession spark;
    private final SourceSettings settings;
    private final Map<String, String> options;
    private final boolean strict;
    private final boolean assumesUtf8;

    FileParser(SparkSession spark, SourceSettings settings, Path folder) {
        this.spark = spark;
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

    Dataset<Row> read(List<Path> files) {
        return inOrder(load(files, options, settings.schema()));
    }

    /** As {@link #read}, but a malformed record's failure names its file and text. */
    Dataset<Row> checked(List<Path> files) {
        if (settings.type().equals("parquet")) {
            return read(files);
        }
        StructType schema = settings.schema().orElseThrow();
        Dataset<Row> rows =
                load(files, Malformed.keptBy(options), Optional.of(schema.add(Malformed.COLUMN, DataTypes.StringType)));
        Column file = col("_metadata.file_path");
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
            } else if (field.dataType() instanceof DatetimeType) {
                // Spark takes a spreadsheet's day number, such as 45352, for a year.
                isKept = isKept.when(
                        year(value).gt(9999), misread(file, field, "Write a date as 2026-01-31, not as a number."));
            }
        }
        return inOrder(rows.where(isKept.otherwise(true)));
    }

    private static Column misread(Column file, StructField field, String advice) {
        return raise_error(concat(
                file,
                lit(" has a value of " + field.name() + " that reads as '"),
                column(field.name()).cast(DataTypes.StringType),
                lit("'. " + advice)));
    }

    /** No rows. Without a schema, the columns are those of the newest file. */
    Dataset<Row> none(List<Path> listed) {
        StructType schema = settings.schema().orElseGet(() -> {
            if (listed.isEmpty()) {
                throw new IngestException(
                        "The folder has no file to take the columns from. Set " + settings.key("schema") + ".");
            }
            return read(listed.subList(listed.size() - 1, listed.size())).schema();
        });
        return spark.createDataFrame(List.<Row>of(), schema.asNullable());
    }

    private Dataset<Row> load(List<Path> files, Map<String, String> readerOptions, Optional<StructType> schema) {
        DataFrameReader reader = spark.read().format(settings.type()).options(readerOptions);
        schema.ifPresent(reader::schema);
        // Spark takes these characters for a pattern.
        return reader.load(files.stream()
                .map(file -> file.toString().replaceAll("[\\\\*?\\[\\]{}]", "\\\\$0"))
                .toArray(String[]::new));
    }

    /** Spark puts the columns that come from folder names last. */
    private Dataset<Row> inOrder(Dataset<Row> rows) {
        return settings.schema()
                .map(schema -> rows.select(
                        Stream.of(schema.fieldNames()).map(FileParser::column).toArray(Column[]::new)))
                .orElse(rows);
    }

    private static Column column(String name) {
        return col(QuotingUtils.quoteIdentifier(name));
    }
}
