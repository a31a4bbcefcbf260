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

    /** With the {@link #POSITION} of each row, and the key and path that it looks for if {@code ON} names them. */
    Dataset<Row> numbered(Dataset<Row> source) {
        Column position = functions.monotonically_increasing_id().as(POSITION);
        return merge.matchesByKey()
                ? source.select(
                        col("*"),
                        position,
                        merge.sourceKey().as(KEY),
                        path().orElse(lit("")).as(PATH))
                : source.select(col("*"), position);
    }

    /** Of the numbered rows with one key and partition, the one that Hudi would keep, if they have ordering values. */
    Dataset<Row> reduced(Dataset<Row> numbered) {
        if (!reduces()) {
            return numbered;
        }
        Stream<Column> partition = merge.target().globalIndex()
                ? Stream.empty()
                : path().isPresent() ? Stream.of(col(PATH)) : partition().values().stream();
        // One shuffle serves the window and the join.
        return latest(
                numbered.repartition(joinKeys().toArray(Column[]::new)),
                Stream.concat(Stream.of(col(KEY)), partition),
                merge.ordering().stream().map(Catalyst::column));
    }

    boolean reduces() {
        return merge.matchesByKey() && !merge.ordering().isEmpty();
    }

    private Optional<Column> path() {
        return merge.target().globalIndex() ? Optional.empty() : merge.sourcePath();
    }

    /** The columns by which the join shuffles the rows. */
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
