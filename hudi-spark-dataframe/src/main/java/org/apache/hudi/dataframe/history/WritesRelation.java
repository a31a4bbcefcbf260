package org.apache.hudi.dataframe.history;

import java.sql.Timestamp;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.dataframe.planning.WriteTarget;
import org.apache.hudi.exception.HoodieException;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.sources.GreaterThan;
import org.apache.spark.sql.sources.GreaterThanOrEqual;
import org.apache.spark.sql.sources.PrunedFilteredScan;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A table's commits as rows, which the driver reads when a query is planned. */
final class WritesRelation extends BaseRelation implements PrunedFilteredScan {
    private final SparkSession spark;
    private final String path;

    WritesRelation(SparkSession spark, String path) {
        this.spark = spark;
        this.path = path;
    }

    HoodieTableMetaClient open() {
        return WriteTarget.openTable(spark, path)
                .orElseThrow(
                        () -> new HoodieException("Cannot list the writes of '" + path + "': it holds no Hudi table"));
    }

    @Override
    public SQLContext sqlContext() {
        return spark.sqlContext();
    }

    @Override
    public StructType schema() {
        return CommitRow.TYPE;
    }

    /** Spark applies every filter again, so these only spare the reading of old commits. */
    @Override
    public RDD<Row> buildScan(String[] columns, Filter[] filters) {
        HoodieTableMetaClient table = open();
        ZoneId zone = table.getTableConfig().getTimelineTimezone().getZoneId();
        List<Row> rows = new Commits(table)
                .read(
                        commit -> Stream.of(filters).noneMatch(filter -> excludes(filter, commit, zone)),
                        (commit, metadata) -> {
                            List<@Nullable Object> values = new CommitRow(commit, metadata, zone).values();
                            return RowFactory.create(Stream.of(columns)
                                    .map(column -> values.get(CommitRow.TYPE.fieldIndex(column)))
                                    .toArray());
                        });
        return JavaSparkContext.fromSparkContext(spark.sparkContext())
                .parallelize(rows, 1)
                .rdd();
    }

    private static boolean excludes(Filter filter, HoodieInstant commit, ZoneId zone) {
        if (filter instanceof GreaterThan above) {
            return isBelow(above.attribute(), above.value(), commit, zone);
        }
        return filter instanceof GreaterThanOrEqual from && isBelow(from.attribute(), from.value(), commit, zone);
    }

    private static boolean isBelow(String column, Object bound, HoodieInstant commit, ZoneId zone) {
        if (column.equals(CommitRow.INSTANT)) {
            return commit.requestedTime().compareTo(bound.toString()) < 0;
        }
        Instant completed = column.equals(CommitRow.COMPLETED_AT) ? CommitRow.completedAt(commit, zone) : null;
        return completed != null
                && completed.isBefore(bound instanceof Timestamp time ? time.toInstant() : (Instant) bound);
    }

    @Override
    public String toString() {
        return WritesFunction.NAME + "(" + path + ")";
    }
}
