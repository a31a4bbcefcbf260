package org.apache.hudi.dataframe.rehearsal;

import static org.apache.hudi.dataframe.rehearsal.TextFile.require;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.dataframe.shim.Catalyst;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.FractionalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/** Reads a Parquet, CSV or JSON batch. Text takes the table's names, order and types, unless it has no columns. */
public record BatchFile(SparkSession spark, StructType table) {
    public Dataset<Row> read(String location) throws IOException {
        Configuration conf = spark.sessionState().newHadoopConf();
        Path path = new Path(location);
        if (path.getFileSystem(conf).getFileStatus(path).isDirectory() || isParquet(path, conf)) {
            // Spark takes these characters for a pattern.
            return spark.read().parquet(location.replaceAll("[\\\\*?\\[\\]{}]", "\\\\$0"));
        }
        TextFile file = TextFile.read(path, conf);
        boolean json =
                location.matches("(?i).*\\.(json|jsonl|ndjson)") || file.text().matches("(?s)\\s*[{\\[].*");
        List<ObjectNode> rows = json ? file.jsonRows() : file.csvRows();
        require(!rows.stream().allMatch(ObjectNode::isEmpty), path, "it needs column names and at least one row.");
        StructType types =
                table.isEmpty() && json ? spark.read().json(lines(rows)).schema() : table;
        Set<String> names = new LinkedHashSet<>();
        rows.forEach(row -> row.fieldNames().forEachRemaining(names::add));
        List<String> known = List.copyOf(table.isEmpty() ? names : List.of(table.fieldNames()));
        StructType asRead = new StructType();
        Map<Integer, Column> columns = new TreeMap<>();
        for (String name : names) {
            int position = known.stream().map(name::equalsIgnoreCase).toList().indexOf(true);
            require(position >= 0, path, "the table has no column '%s', only %s.", name, known);
            require(!columns.containsKey(position), path, "two columns are named '%s'.", name);
            DataType type = table.isEmpty() && !json
                    ? inferredType(rows, name)
                    : types.apply(known.get(position)).dataType();
            // Spark's JSON reader would take a number for seconds since 1970, and round decimals.
            boolean viaText = !json
                    || (!table.isEmpty()
                            && type instanceof AtomicType
                            && !List.of("string", "binary").contains(type.typeName()));
            if (viaText) {
                respell(rows, name, type, path);
            }
            asRead = asRead.add(name, viaText ? DataTypes.StringType : type);
            Column given = Catalyst.column(UnresolvedAttribute.quoted(name));
            columns.put(position, given.cast(type).as(known.get(position)));
        }
        Dataset<Row> read =
                spark.read().schema(asRead).option("mode", "FAILFAST").json(lines(rows));
        return read.select(columns.values().toArray(Column[]::new));
    }

    private static boolean isParquet(Path path, Configuration conf) throws IOException {
        try (InputStream file = path.getFileSystem(conf).open(path)) {
            return Arrays.equals(file.readNBytes(4), new byte[] {'P', 'A', 'R', '1'});
        }
    }

    private Dataset<String> lines(List<ObjectNode> rows) {
        return spark.createDataset(rows.stream().map(JsonNode::toString).toList(), Encoders.STRING());
    }

    /** A number with leading zeros stays text, or 007 and 7 would be one key. */
    private static DataType inferredType(List<ObjectNode> rows, String name) {
        String whole = "-?(0|[1-9]\\d{0,17})";
        if (all(rows, name, whole)) {
            return all(rows, name, "") ? DataTypes.StringType : DataTypes.LongType;
        } else if (all(rows, name, whole + "(\\.\\d+)?([eE][-+]?\\d+)?") || hasDecimalCommas(rows, name)) {
            return DataTypes.DoubleType;
        }
        return all(rows, name, "(?i)true|false") ? DataTypes.BooleanType : DataTypes.StringType;
    }

    /** 1,500 may be thousands, unless the column also has a value such as 1,5. */
    private static boolean hasDecimalCommas(List<ObjectNode> rows, String name) {
        return all(rows, name, "-?(0|[1-9]\\d*)(,\\d+)?") && !all(rows, name, "-?\\d+|-?[1-9]\\d{0,2},\\d{3}");
    }

    private static boolean all(List<ObjectNode> rows, String name, String pattern) {
        return rows.stream()
                .map(row -> row.path(name).asText(""))
                .allMatch(Pattern.compile("|" + pattern).asMatchPredicate());
    }

    /** Spells a column so that Spark's cast to the type is exact, and refuses a value that has no such spelling. */
    private static void respell(List<ObjectNode> rows, String name, DataType type, Path path) {
        boolean decimalCommas = type instanceof FractionalType && hasDecimalCommas(rows, name);
        for (int row = 0; row < rows.size(); row++) {
            JsonNode given = rows.get(row).path(name);
            String cell = given.isContainerNode() ? given.toString() : given.asText("");
            // pandas saves the whole numbers of a column that has nulls as 1.0.
            cell = type instanceof IntegralType ? cell.replaceFirst("(?<=\\d)\\.0$", "") : cell;
            cell = decimalCommas ? cell.replace(',', '.') : cell;
            String cause = "%s in row %d of column '%s' is not %s. Write values as 1234.5 or 2024-01-31 13:45:00.";
            require(cell.isEmpty() || fits(cell, type), path, cause, given, row + 1, name, type.catalogString());
            rows.get(row).put(name, cell.isEmpty() ? null : cell);
        }
    }

    /** Spark's cast alone would round a decimal, and read a spreadsheet's day number, such as 45000, as a year. */
    private static boolean fits(String cell, DataType type) {
        Cast cast = new Cast(Literal.create(cell, DataTypes.StringType), type, Option.apply("UTC"), EvalMode.TRY());
        if (cast.checkInputDataTypes().isFailure() || cast.eval(null) == null) {
            return false;
        }
        return type instanceof DecimalType decimal
                ? new BigDecimal(cell.strip()).stripTrailingZeros().scale() <= decimal.scale()
                : !(type instanceof DatetimeType) || cell.matches("\\d{4}-\\d\\d?-\\d\\d?([ T].*)?");
    }
}
