package org.apache.hudi.dataframe.rehearsal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Reads a user's Parquet, CSV or JSON file, which it tells apart by content. */
public final class BatchFile {
    private final SparkSession spark;
    private final StructType table;

    /** Text columns that the table has take its names, order and types; the types of others are inferred. */
    public BatchFile(SparkSession spark, StructType table) {
        this.spark = spark;
        this.table = table;
    }

    /** Refuses a file that could be misread, with an {@link IllegalArgumentException} that names the place and the cause. */
    public Dataset<Row> read(String location) throws IOException {
        Configuration conf = spark.sessionState().newHadoopConf();
        Path path = new Path(location);
        if (SavedText.status(path, conf).isDirectory() || isParquet(path, conf)) {
            // Spark takes these characters for a pattern.
            return spark.read().parquet(location.replaceAll("[\\\\*?\\[\\]{}]", "\\\\$0"));
        }
        SavedText saved = SavedText.read(path, conf);
        String start = saved.text().stripLeading();
        boolean json = path.getName().toLowerCase(Locale.ROOT).matches(".*\\.(json|jsonl|ndjson)")
                || start.startsWith("{")
                || start.startsWith("[");
        return json ? json(saved) : csv(saved);
    }

    private static boolean isParquet(Path path, Configuration conf) throws IOException {
        try (InputStream file = path.getFileSystem(conf).open(path)) {
            String magic = new String(file.readNBytes(4), StandardCharsets.ISO_8859_1);
            if (magic.equals("PK\3\4") || magic.startsWith("\u001F\u008B")) {
                throw new IllegalArgumentException("Cannot read " + path
                        + ": it is a spreadsheet or an archive. Save or unpack it as CSV, JSON or Parquet.");
            }
            return magic.equals("PAR1");
        }
    }

    private Dataset<Row> csv(SavedText saved) {
        CsvText csv = CsvText.parse(saved);
        StructType asText = new StructType();
        StructType typed = new StructType();
        List<List<String>> columns = new ArrayList<>();
        for (String name : csv.header()) {
            TextColumn column = new TextColumn(name, csv.column(columns.size()));
            DataType type = tableType(name).orElseGet(column::inferredType);
            columns.add(column.spelledFor(type, saved));
            asText = asText.add(name, DataTypes.StringType);
            typed = typed.add(name, type);
        }
        List<Row> rows = IntStream.range(0, csv.rows().size())
                .mapToObj(row -> RowFactory.create(columns.stream()
                        .map(cells -> cells.get(row).isEmpty() ? null : cells.get(row))
                        .toArray()))
                .toList();
        return conform(
                spark.createDataFrame(
                        JavaSparkContext.fromSparkContext(spark.sparkContext()).parallelize(rows), asText),
                typed);
    }

    private Dataset<Row> json(SavedText saved) throws IOException {
        List<ObjectNode> rows = JsonText.parse(saved);
        StructType asRead = new StructType();
        StructType typed = new StructType();
        for (StructField field : spark.read().json(lines(rows)).schema().fields()) {
            Optional<DataType> tableType = tableType(field.name());
            DataType type = tableType.orElse(field.dataType());
            // Spark's JSON reader would take a number for seconds since 1970, and round decimals.
            boolean viaText = tableType.isPresent() && (type instanceof NumericType || type instanceof DatetimeType);
            if (viaText) {
                respell(rows, field.name(), type, saved);
            }
            asRead = asRead.add(field.name(), viaText ? DataTypes.StringType : type);
            typed = typed.add(field.name(), type);
        }
        return conform(spark.read().schema(asRead).option("mode", "FAILFAST").json(lines(rows)), typed);
    }

    private static void respell(List<ObjectNode> rows, String name, DataType type, SavedText saved) {
        List<String> cells = rows.stream()
                .map(row -> row.path(name))
                .map(value -> value.isContainerNode() ? value.toString() : value.asText(""))
                .toList();
        List<String> spelled = new TextColumn(name, cells).spelledFor(type, saved);
        for (int row = 0; row < rows.size(); row++) {
            rows.get(row).put(name, spelled.get(row).isEmpty() ? null : spelled.get(row));
        }
    }

    private Dataset<String> lines(List<ObjectNode> rows) {
        return spark.createDataset(rows.stream().map(JsonNode::toString).toList(), Encoders.STRING());
    }

    private Dataset<Row> conform(Dataset<Row> rows, StructType typed) {
        return rows.select(Arrays.stream(typed.fields())
                .sorted(Comparator.comparingInt(field -> tableField(field.name())
                        .map(known -> table.fieldIndex(known.name()))
                        .orElse(table.size())))
                .map(field -> new Column(UnresolvedAttribute.quoted(field.name()))
                        .cast(field.dataType())
                        .as(tableField(field.name()).orElse(field).name()))
                .toArray(Column[]::new));
    }

    private Optional<DataType> tableType(String name) {
        return tableField(name).map(StructField::dataType);
    }

    private Optional<StructField> tableField(String name) {
        return Arrays.stream(table.fields())
                .filter(field -> field.name().equalsIgnoreCase(SavedText.trim(name)))
                .findFirst();
    }
}
