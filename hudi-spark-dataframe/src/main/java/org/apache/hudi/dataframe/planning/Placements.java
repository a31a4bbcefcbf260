package org.apache.hudi.dataframe.planning;

import java.util.List;
import java.util.OptionalInt;
import java.util.function.Predicate;
import org.apache.hudi.dataframe.plan.Layout;
import org.apache.hudi.dataframe.rows.keys.KeySettings;
import org.apache.hudi.dataframe.rows.keys.PartitionGuard;
import org.apache.hudi.dataframe.shim.Datasets;
import org.apache.hudi.dataframe.shim.RandomShuffles;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionByExpression;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;

/** Finds the first loads whose input is laid out well enough to be written without a shuffle. */
final class Placements {
    /** Of the files of a task that shares its partition, the last may be small, and the estimate may be twice too high. */
    private static final int FILES_PER_TASK = 8;

    private Placements() {}

    /** For an insert of new rows into a table without commits, by the page engine. */
    static Layout.Placement ofLoad(Dataset<Row> rows, KeySettings keys, long maxFileBytes) {
        LogicalPlan query = rows.queryExecution().analyzed();
        List<String> fields = PartitionGuard.fieldsThatNamePaths(keys).orElse(null);
        if (fields == null || RandomShuffles.precedesShuffle(query)) {
            return new Layout.Shuffled();
        }
        LogicalPlan source =
                below(query, node -> node instanceof Filter || (node instanceof Sort sort && !sort.global()));
        if (source instanceof RepartitionByExpression grouped && groupsBy(grouped, fields, query)) {
            return new Layout.InPlace(OptionalInt.empty(), Layout.Sorting.NONE);
        }
        // Only the size of whole files is known well enough.
        if (fields.isEmpty()
                && below(query, node -> false) instanceof LogicalRelation scan
                && scan.relation() instanceof HadoopFsRelation files
                && files.fileFormat() instanceof ParquetFileFormat) {
            long tasks = Datasets.estimatedBytes(rows.queryExecution().optimizedPlan()) / FILES_PER_TASK / maxFileBytes;
            if (tasks >= rows.sparkSession().sparkContext().defaultParallelism()) {
                return new Layout.InPlace(
                        OptionalInt.of((int) Math.min(Integer.MAX_VALUE, tasks)), Layout.Sorting.NONE);
            }
        }
        return new Layout.Shuffled();
    }

    /** Whether all the rows of one partition are in one task. */
    private static boolean groupsBy(RepartitionByExpression grouped, List<String> fields, LogicalPlan query) {
        List<Attribute> partitionColumns = Scala.list(query.output()).stream()
                .filter(column -> fields.contains(column.name()))
                .toList();
        return grouped.partitionExpressions().nonEmpty()
                && Scala.list(grouped.partitionExpressions()).stream()
                        .map(value -> value instanceof SortOrder order ? order.child() : value)
                        .allMatch(value -> partitionColumns.stream().anyMatch(value::semanticEquals));
    }

    private static LogicalPlan below(LogicalPlan plan, Predicate<LogicalPlan> alsoSkipped) {
        boolean skipped = plan instanceof Project
                || plan instanceof SubqueryAlias
                || plan instanceof View
                || alsoSkipped.test(plan);
        return skipped ? below(plan.children().head(), alsoSkipped) : plan;
    }
}
