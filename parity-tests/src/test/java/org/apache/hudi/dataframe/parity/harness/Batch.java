package org.apache.hudi.dataframe.parity.harness;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.GenericRowWithSchema;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** The input of one write, in order, spread over a number of Spark partitions. */
public record Batch(StructType schema, List<Row> rows, int partitions) {
    public static final String DEFAULT_COLUMNS = "id int, p string, ts long, v string";

    /** Rows of {@link #DEFAULT_COLUMNS}, written as in a SQL {@code VALUES} clause. */
    public static Batch rows(String values) {
        return rows(DEFAULT_COLUMNS, values);
    }

    public static Batch rows(String columns, String values) {
        return rows(StructType.fromDDL(columns), values);
    }

    public static Batch rows(StructType schema, String values) {
        if (values.isEmpty()) {
            return of(schema, Stream.empty());
        }
        StructField[] fields = schema.asNullable().fields();
        Column[] casts = new Column[fields.length];
        Arrays.setAll(casts, i -> functions.col("col" + (i + 1)).cast(fields[i].dataType()));
        List<Row> rows =
                SharedSpark.session().sql("values " + values).select(casts).collectAsList();
        return of(schema, rows.stream().map(Batch::values));
    }

    public static Batch of(StructType schema, Stream<Object[]> rows) {
        return new Batch(
                schema,
                rows.<Row>map(row -> new GenericRowWithSchema(row, schema)).toList(),
                1);
    }

    public Batch set(String column, Object value) {
        return compute(column, row -> value);
    }

    public Batch compute(String column, Function<Row, Object> value) {
        return of(schema, rows.stream().map(row -> {
            Object[] values = values(row);
            values[schema.fieldIndex(column)] = value.apply(row);
            return values;
        }));
    }

    /** Appends a column, given as in {@code "age int not null"}. */
    public Batch add(String column, Object value) {
        StructField field = StructType.fromDDL(column).fields()[0];
        return of(schema.add(field), rows.stream().map(row -> Arrays.copyOf(values(row), row.size() + 1)))
                .set(field.name(), value);
    }

    public Batch select(String... columns) {
        StructField[] fields = Stream.of(columns).map(schema::apply).toArray(StructField[]::new);
        return of(
                new StructType(fields),
                rows.stream().map(row -> Stream.of(columns).map(row::getAs).toArray()));
    }

    public Batch where(Predicate<Row> condition) {
        return new Batch(schema, rows.stream().filter(condition).toList(), partitions);
    }

    public Batch plus(Batch more) {
        List<Row> all = new ArrayList<>(rows);
        all.addAll(more.rows);
        return new Batch(schema, all, partitions);
    }

    public Batch inPartitions(int count) {
        return new Batch(schema, rows, count);
    }

    /** Backed by an RDD, since Catalyst would evaluate expressions over a local relation while planning. */
    public Dataset<Row> toDataFrame(SparkSession spark) {
        JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
        return spark.createDataFrame(context.parallelize(rows, partitions), schema);
    }

    static Object[] values(Row row) {
        return IntStream.range(0, row.size()).mapToObj(row::get).toArray();
    }
}
