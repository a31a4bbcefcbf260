package org.apache.hudi.dataframe.benchmark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.monotonically_increasing_id;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.dataframe.rehearsal.BatchFile;
import org.apache.hudi.dataframe.rehearsal.FailureText;
import org.apache.hudi.dataframe.rehearsal.Trial;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** The command behind {@code examples/quickstart.sh}. */
public final class Quickstart {
    private static final String HELP = """
            Usage: examples/quickstart.sh [--rows N]
                   examples/quickstart.sh FILE KEY_COLUMN

            Loads rows into a temporary Hudi table, upserts a batch with the legacy and the native writer, and prints both
            times and whether the tables agree. The rows are TPC-H's lineitem, or those of your Parquet, CSV or JSON file.

              --rows N  about how many TPC-H rows (default 500000)
              --help    print this

            Exit status: 0 the tables agree; 1 they differ; 2 bad input or a failure.
            """;

    private static final String REVISION = "quickstart_revision";
    private static final String POSITION = "quickstart_position";

    private record Example(Dataset<Row> table, Dataset<Row> batch, Map<String, String> options) {}

    private Quickstart() {}

    public static void main(String[] arguments) {
        int status;
        try {
            status = run(new Flags(HELP, arguments));
        } catch (Exception e) {
            System.err.println(FailureText.describe(e));
            status = 2;
        }
        System.exit(status);
    }

    private static int run(Flags flags) throws IOException {
        if (flags.has("--help")) {
            System.out.print(HELP);
            return 0;
        }
        List<String> operands = flags.operands();
        if (!operands.isEmpty() && (operands.size() != 2 || flags.has("--rows"))) {
            throw new IllegalArgumentException("Give a file and its key column, or neither. See --help.");
        }
        int rows = flags.number("--rows", 1000, 500_000);
        Path work = Files.createTempDirectory("hudi-quickstart");
        Progress.say("Starting Spark");
        try (Sessions sessions = new Sessions(work, Map.of())) {
            SparkSession spark = sessions.hudi();
            Example example =
                    operands.isEmpty() ? tpch(spark, rows) : fromFile(spark, operands.get(0), operands.get(1), work);
            Trial.Outcome outcome = compare(spark, example, work);
            System.out.println(outcome.report());
            return outcome.comparison().agrees() ? 0 : 1;
        } finally {
            FileUtils.deleteDirectory(work.toFile());
        }
    }

    private static Trial.Outcome compare(SparkSession spark, Example example, Path work) throws IOException {
        Progress.say("Loading the table");
        String table = work.resolve("table").toString();
        example.table
                .write()
                .format("hudi")
                .options(example.options)
                .option(HudiTarget.OPERATION, "bulk_insert")
                .save(table);
        Map<String, String> options = new HashMap<>(example.options);
        options.put(HudiTarget.OPERATION, "upsert");
        return new Trial(spark, table, options, Progress::say)
                .run(example.batch, work.toString(), Trial.Extent.WHOLE_TABLE, 2);
    }

    private static Example tpch(SparkSession spark, int rows) {
        LineItems lineItems = new LineItems(rows);
        return new Example(
                lineItems.table().in(spark), lineItems.refresh().in(spark), HudiTarget.options(lineItems.layout()));
    }

    /** Of every twenty rows, the table lacks one; the batch brings that one, and two others at a new revision. */
    private static Example fromFile(SparkSession spark, String file, String keyColumn, Path work) throws IOException {
        Progress.say("Reading " + file);
        Dataset<Row> given = withAvroNames(new BatchFile(spark, new StructType()).read(file))
                .drop(HoodieRecord.HOODIE_META_COLUMNS.toArray(String[]::new));
        String key = Arrays.stream(given.columns())
                .filter(avroName(keyColumn)::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("%s has no column '%s'. Its columns are %s."
                        .formatted(file, keyColumn, String.join(", ", given.columns()))));
        long keyless = given.where(col(key).isNull().or(col(key).cast("string").equalTo("")))
                .count();
        if (keyless > 0) {
            throw new IllegalArgumentException(
                    "%d rows of %s have no value in the key column '%s'.".formatted(keyless, file, keyColumn));
        }
        String numbered = work.resolve("rows").toString();
        given.dropDuplicates(key)
                .withColumn(POSITION, monotonically_increasing_id().mod(20))
                .write()
                .parquet(numbered);
        Dataset<Row> rows = spark.read().parquet(numbered);
        if (rows.isEmpty()) {
            throw new IllegalArgumentException(file + " has no rows.");
        }
        Progress.say("%d rows, %d distinct keys: %s"
                .formatted(given.count(), rows.count(), given.schema().catalogString()));
        return new Example(
                rows.where(col(POSITION).notEqual(1)).drop(POSITION).withColumn(REVISION, lit(0)),
                rows.where(col(POSITION).isin(0, 1, 10)).drop(POSITION).withColumn(REVISION, lit(1)),
                HudiTarget.options(new Layout(List.of(key), "", REVISION, false)));
    }

    private static Dataset<Row> withAvroNames(Dataset<Row> rows) {
        return rows.toDF(Arrays.stream(rows.columns()).map(Quickstart::avroName).toArray(String[]::new));
    }

    /** Hudi keeps schemas as Avro, which allows only letters, digits and underscores in a name. */
    private static String avroName(String column) {
        return column.replaceAll("[^\\p{L}\\p{Nd}_]", "_").replaceFirst("^(?=\\p{Nd})", "_");
    }
}
