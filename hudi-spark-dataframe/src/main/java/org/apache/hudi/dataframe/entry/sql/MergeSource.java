package org.apache.hudi.dataframe.entry.sql;

import static org.apache.hudi.dataframe.entry.sql.TargetScans.KEY;
import static org.apache.hudi.dataframe.entry.sql.TargetScans.PATH;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hudi.dataframe.shim.Catalyst;
import org.apache.hudi.dataframe.shim.Datasets;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.expressions.WindowSpec;
import org.apache.spark.sql.functions;

/** The source of a {@code MERGE INTO}, made ready to be joined. */
record MergeSource(Merge merge) {
    /** Rises through the source. */
    static final String POSITION = "_hoodie_merge_position";

    private static final String VERSION = "_hoodie_merge_version";

    /** Planned without running a job. */
    Dataset<Row> sketch(Dataset<Row> source) {
        Dataset<Row> numbered = source.withColumn(POSITION, functions.monotonically_increasing_id());
        return merge.matchesByKey() ? keyed(numbered) : numbered;
    }

    /** The same rows, evaluated once for all queries. If a retry gives others, {@code held} says so. */
    Dataset<Row> evaluated(Dataset<Row> source, HeldRows held) {
        Dataset<Row> rows = sketch(held.watch(source));
        return merge.matchesByKey() ? Datasets.planned(rows) : held.hold(rows);
    }

    /** Shuffled by key. With ordering values, only the row of each key and partition that Hudi would keep. */
    private Dataset<Row> keyed(Dataset<Row> source) {
        boolean global = merge.target().globalIndex();
        Optional<Column> path = global ? Optional.empty() : merge.sourcePath();
        // The window alone would not shuffle a source of one partition, and each query would then evaluate it again.
        Dataset<Row> shuffled = source.select(
                        col("*"),
                        merge.sourceKey().as(KEY),
                        path.orElse(lit("")).as(PATH))
                .repartition(joinKeys().toArray(Column[]::new));
        Stream<Column> partOfPath = path.isPresent() || global ? Stream.empty() : partition().values().stream();
        return merge.ordering().isEmpty()
                ? shuffled
                : latest(
                        shuffled,
                        Stream.concat(Stream.of(col(KEY), col(PATH)), partOfPath),
                        merge.ordering().stream().map(Catalyst::column));
    }

    /** The columns by which the rows are shuffled already. */
    Stream<Column> joinKeys() {
        if (!merge.matchesByKey()) {
            return Stream.empty();
        }
        return merge.matchesByPartition() ? Stream.of(col(KEY), col(PATH)) : Stream.of(col(KEY));
    }

    /** The values that {@code ON} names for partition columns. */
    Map<Attribute, Column> partition() {
        Map<Attribute, Column> values = new LinkedHashMap<>();
        merge.target()
                .partitionColumns()
                .forEach(column ->
                        merge.on().sourceValue(column).ifPresent(value -> values.put(column, Catalyst.column(value))));
        return values;
    }

    /** The row of each group with the highest ordering value, and of equals the last. */
    static Dataset<Row> latest(Dataset<Row> rows, Stream<Column> group, Stream<Column> ordering) {
        WindowSpec versions = Window.partitionBy(group.toArray(Column[]::new))
                .orderBy(Stream.concat(ordering, Stream.of(col(POSITION)))
                        .map(Column::desc)
                        .toArray(Column[]::new));
        return rows.withColumn(VERSION, functions.row_number().over(versions))
                .where(col(VERSION).equalTo(1))
                .drop(VERSION);
    }
}
