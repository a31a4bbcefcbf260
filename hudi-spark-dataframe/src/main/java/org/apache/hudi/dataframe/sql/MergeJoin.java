package org.apache.hudi.dataframe.sql;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.dataframe.compat.Catalyst;
import org.apache.hudi.dataframe.compat.Datasets;
import org.apache.hudi.dataframe.compat.Scala;
import org.apache.hudi.dataframe.config.Columns;
import org.apache.hudi.dataframe.keys.KeyExpressions;
import org.apache.hudi.dataframe.plan.InputWatch;
import org.apache.hudi.exception.HoodieException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.functions;

/**
 * Joins the source of a {@code MERGE INTO} with the stored rows that it matches. A table with a key is matched as its
 * index would: by record key, and by partition path unless the index is global.
 */
final class MergeJoin {
    private static final String KEY = "_hoodie_merge_key";
    private static final String PATH = "_hoodie_merge_path";
    private static final String POSITION = "_hoodie_merge_position";
    private static final String VERSION = "_hoodie_merge_version";
    /** Up to this many, the source's keys are broadcast, so that only the stored rows that match are shuffled. */
    private static final long BROADCAST_KEYS = 1_000_000;

    private final Merge merge;
    private final SqlTable table;
    private final MergeProjection projection;
    private final Column storedKey;
    private final Column storedPath;

    MergeJoin(Merge merge, SqlTable table) {
        this.merge = merge;
        this.table = table;
        this.projection = new MergeProjection(merge);
        this.storedKey = projection.meta(HoodieRecord.RECORD_KEY_METADATA_FIELD);
        this.storedPath = projection.meta(HoodieRecord.PARTITION_PATH_METADATA_FIELD);
    }

    /** The rows to write, planned without running a job. */
    Dataset<Row> sketch() {
        Dataset<Row> target = Datasets.of(merge.spark(), merge.plan().targetTable());
        return merge.hasKey() ? join(keyedSource(source()), target) : joinByCondition(target);
    }

    /**
     * The rows to write. Evaluates the source, once, and narrows the target by it. If a retry evaluates it
     * to other rows, the watch says so: their stored rows may have been left out.
     *
     * @return empty if the clauses read a stored row whose key the table holds twice, as a write has one row for a key
     */
    Optional<Dataset<Row>> run(InputWatch watch) {
        if (!merge.hasKey()) {
            return Optional.of(joinByCondition(latestTarget()));
        }
        Dataset<Row> source = Datasets.planned(keyedSource(watch.watched(source())));
        Dataset<Row> stored = candidates(source).select(projection.storedColumns());
        Column[] identity =
                merge.settings().globalIndex() ? new Column[] {storedKey} : new Column[] {storedKey, storedPath};
        if (!projection.readsStoredValues()) {
            return Optional.of(join(source, stored.distinct()));
        }
        stored = Datasets.planned(stored.repartition(identity));
        boolean unique =
                stored.groupBy(identity).count().where(col("count").gt(1)).isEmpty();
        return unique ? Optional.of(join(source, stored)) : Optional.empty();
    }

    private Dataset<Row> source() {
        return Datasets.of(merge.spark(), merge.plan().sourceTable());
    }

    /**
     * The table as it is now, under the attributes that the clauses refer to. The statement's own relation may be one
     * that the session remembers from before later commits, whose values a merge would then undo.
     */
    private Dataset<Row> latestTarget() {
        Dataset<Row> latest = table.readAnew();
        Function<String, Optional<Expression>> columns =
                Columns.of(latest.queryExecution().analyzed().output());
        return latest.select(Scala.list(merge.plan().targetTable().output()).stream()
                .map(column -> new Column(Catalyst.inPlaceOf(
                        column,
                        columns.apply(column.name())
                                .orElseThrow(() -> new HoodieException(
                                        "Cannot merge: the table no longer has column " + column.name())))))
                .toArray(Column[]::new));
    }

    private Dataset<Row> joinByCondition(Dataset<Row> target) {
        return projection.apply(
                source().join(target, new Column(merge.plan().mergeCondition()), "left_outer"), rows -> rows);
    }

    /** Shuffled by key. With an ordering field, only the row of each key that Hudi would keep. */
    private Dataset<Row> keyedSource(Dataset<Row> source) {
        KeyExpressions keys = KeyExpressions.of(
                merge.settings().config().getProps(), merge.settings().writerSchema());
        Function<String, Optional<Expression>> values =
                name -> merge.column(name).flatMap(merge::sourceValue);
        Dataset<Row> keyed = source.select(
                col("*"),
                new Column(keys.recordKey(name -> values.apply(name).orElseThrow())).as(KEY),
                (merge.matchesPartition() ? new Column(keys.partitionPath(values)) : lit("")).as(PATH),
                functions.monotonically_increasing_id().as(POSITION));
        Column[] latestFirst = Stream.concat(
                        merge.ordering().stream().map(pair -> new Column(pair.value())), Stream.of(col(POSITION)))
                .map(Column::desc)
                .toArray(Column[]::new);
        // The window alone would not shuffle a source of one partition, and each query would then evaluate it again.
        Dataset<Row> shuffled = keyed.repartition(col(KEY), col(PATH));
        Column version =
                functions.row_number().over(Window.partitionBy(KEY, PATH).orderBy(latestFirst));
        return merge.ordering().isEmpty()
                ? shuffled
                : shuffled.withColumn(VERSION, version).where(col(VERSION).equalTo(1));
    }

    private Dataset<Row> candidates(Dataset<Row> source) {
        List<Attribute> partitionColumns = merge.matchesPartition() ? merge.partitionColumns() : List.of();
        Column[] groups = Stream.concat(
                        Stream.of(col(PATH)),
                        partitionColumns.stream()
                                .map(column ->
                                        new Column(merge.sourceValue(column).orElseThrow())))
                .toArray(Column[]::new);
        boolean byValue = PartitionPruning.supports(merge);
        List<Row> partitions = source.groupBy(byValue ? groups : new Column[] {col(PATH)})
                .count()
                .collectAsList();

        Dataset<Row> stored = latestTarget();
        if (merge.matchesPartition()) {
            stored = stored.where(storedPath.isin(
                    partitions.stream().map(row -> row.get(0)).distinct().toArray()));
        }
        for (int i = 0; byValue && i < partitionColumns.size(); i++) {
            int field = i + 1;
            stored = stored.where(PartitionPruning.filter(
                    partitionColumns.get(i),
                    partitions.stream().map(row -> row.get(field)).distinct().toList()));
        }
        long rows = partitions.stream()
                .mapToLong(row -> row.getLong(row.size() - 1))
                .sum();
        if (rows > BROADCAST_KEYS) {
            return stored;
        }
        // Hashes make a smaller and faster table than keys, and the join that follows drops a false match.
        return stored.join(
                functions.broadcast(source.select(functions.xxhash64(col(KEY)).as(KEY))),
                functions.xxhash64(storedKey).equalTo(col(KEY)),
                "left_semi");
    }

    private Dataset<Row> join(Dataset<Row> source, Dataset<Row> stored) {
        Column sameKey = col(KEY).equalTo(storedKey);
        Dataset<Row> joined = source.join(
                stored, merge.matchesPartition() ? sameKey.and(col(PATH).equalTo(storedPath)) : sameKey, "left_outer");
        return projection.apply(joined, merge.ordering().isEmpty() ? this::lastForEachStoredRow : rows -> rows);
    }

    /** Without an ordering field every row with a new key is inserted, and the last that a clause takes for a stored key wins. */
    private Dataset<Row> lastForEachStoredRow(Dataset<Row> accepted) {
        Column version = functions
                .row_number()
                .over(Window.partitionBy(col(KEY), col(PATH), storedPath)
                        .orderBy(col(POSITION).desc()));
        return accepted.withColumn(VERSION, version)
                .where(col(VERSION).equalTo(1).or(storedKey.isNull()));
    }
}
