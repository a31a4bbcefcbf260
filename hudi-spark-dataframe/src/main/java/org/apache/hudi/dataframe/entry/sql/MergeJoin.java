package org.apache.hudi.dataframe.entry.sql;

import static org.apache.hudi.dataframe.entry.sql.SourceKeys.KEY;
import static org.apache.hudi.dataframe.entry.sql.SourceKeys.PATH;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;

import java.util.List;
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

/**
 * Joins the source of a {@code MERGE INTO} with the stored rows that it matches. A table with a key is matched by
 * record key, within the partitions that {@code ON} names.
 */
record MergeJoin(Merge merge, MergeProjection projection, Column storedKey, Column storedPath) {
    private static final String POSITION = "_hoodie_merge_position";
    private static final String VERSION = "_hoodie_merge_version";

    MergeJoin(Merge merge) {
        this(merge, new MergeProjection(merge), merge.storedKey(), merge.storedPath());
    }

    /** The rows to write, planned without running a job. */
    Dataset<Row> sketch() {
        return MergeProjection.unchecked(
                merge.hasKey() ? join(keyedSource(merge.source()), merge.target()) : joinByCondition(merge.source()));
    }

    /**
     * The rows to write. Evaluates the source, once, and narrows the target by it. If a retry evaluates it
     * to other rows, {@code held} says so: their stored rows may have been left out.
     */
    Dataset<Row> run(Dataset<Row> input, HeldRows held) {
        if (!merge.hasKey()) {
            return projection.checked(joinByCondition(input), held);
        }
        Dataset<Row> source = Datasets.planned(keyedSource(held.watch(input)));
        Dataset<Row> stored = candidates(source).select(projection.storedColumns());
        return projection.checked(join(source, projection.readsStoredValues() ? stored : stored.distinct()), held);
    }

    private Dataset<Row> joinByCondition(Dataset<Row> source) {
        return projection.apply(
                source.withColumn(POSITION, functions.monotonically_increasing_id())
                        .join(merge.target(), Catalyst.column(merge.plan().mergeCondition()), "left_outer"),
                accepted -> latestForEachStoredRow(accepted, Stream.of(storedKey)));
    }

    /** Shuffled by key. With an ordering field, only the row of each key and partition that Hudi would keep. */
    private Dataset<Row> keyedSource(Dataset<Row> source) {
        Optional<Column> path = merge.globalIndex() ? Optional.empty() : merge.sourcePath();
        Dataset<Row> keyed = source.select(
                col("*"),
                merge.sourceKey().as(KEY),
                path.orElse(lit("")).as(PATH),
                functions.monotonically_increasing_id().as(POSITION));
        // The window alone would not shuffle a source of one partition, and each query would then evaluate it again.
        Dataset<Row> shuffled = keyed.repartition(joinKeys().toArray(Column[]::new));
        Stream<Column> partOfPath = path.isPresent() || merge.globalIndex()
                ? Stream.empty()
                : merge.partitionColumns().stream()
                        .flatMap(column -> merge.sourceValue(column).stream())
                        .map(Catalyst::column);
        return merge.ordering().isEmpty()
                ? shuffled
                : latest(shuffled, Stream.concat(Stream.of(col(KEY), col(PATH)), partOfPath));
    }

    private Stream<Column> joinKeys() {
        return merge.matchesPartition() ? Stream.of(col(KEY), col(PATH)) : Stream.of(col(KEY));
    }

    private Dataset<Row> candidates(Dataset<Row> source) {
        boolean byValue = merge.matchesPartition() && PartitionPruning.supports(merge);
        List<Attribute> partitionColumns = byValue ? merge.partitionColumns() : List.of();
        Stream<Column> values = partitionColumns.stream()
                .map(column -> merge.sourceValue(column).orElseThrow())
                .map(Catalyst::column);
        Column[] groups = Stream.concat(Stream.of(col(PATH)), values).toArray(Column[]::new);
        List<Row> partitions = source.groupBy(groups).count().collectAsList();
        Dataset<Row> stored = merge.target();
        if (merge.matchesPartition()) {
            stored = stored.where(storedPath.isin(distinct(partitions, 0).toArray()));
        }
        for (int i = 0; i < partitionColumns.size(); i++) {
            stored = stored.where(PartitionPruning.filter(partitionColumns.get(i), distinct(partitions, i + 1)));
        }
        return SourceKeys.narrow(stored, storedKey, source, partitions);
    }

    private static List<Object> distinct(List<Row> rows, int field) {
        return rows.stream().map(row -> row.get(field)).distinct().toList();
    }

    private Dataset<Row> join(Dataset<Row> source, Dataset<Row> stored) {
        Column condition = col(KEY).equalTo(storedKey);
        if (merge.matchesPartition()) {
            condition = condition.and(col(PATH).equalTo(storedPath));
        } else if (!merge.globalIndex()) {
            condition = merge.partitionTerms().stream().map(Catalyst::column).reduce(condition, Column::and);
        }
        boolean oneForEachStoredRow = !merge.ordering().isEmpty() && (merge.matchesPartition() || merge.globalIndex());
        return projection.apply(
                source.join(stored, condition, "left_outer"),
                accepted -> oneForEachStoredRow ? accepted : latestForEachStoredRow(accepted, joinKeys()));
    }

    /** Every row that meets no stored row is inserted. Of those that a clause takes for one stored row, one wins. */
    private Dataset<Row> latestForEachStoredRow(Dataset<Row> accepted, Stream<Column> key) {
        Column unmatched = functions.when(storedKey.isNull(), col(POSITION));
        return latest(accepted, Stream.concat(key, Stream.of(storedPath, projection.sequenceNumber(), unmatched)));
    }

    /** The row of each group with the highest ordering value, and of equals the last. */
    private Dataset<Row> latest(Dataset<Row> rows, Stream<Column> group) {
        Stream<Column> ordering = merge.ordering().stream().map(pair -> Catalyst.column(pair.value()));
        Stream<Column> latestFirst =
                Stream.concat(ordering, Stream.of(col(POSITION))).map(Column::desc);
        WindowSpec versions =
                Window.partitionBy(group.toArray(Column[]::new)).orderBy(latestFirst.toArray(Column[]::new));
        return rows.withColumn(VERSION, functions.row_number().over(versions))
                .where(col(VERSION).equalTo(1));
    }
}
