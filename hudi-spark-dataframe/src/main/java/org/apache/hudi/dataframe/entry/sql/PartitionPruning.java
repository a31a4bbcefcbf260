package org.apache.hudi.dataframe.entry.sql;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hudi.HoodieFileIndex;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.dataframe.shim.Datasets;
import org.apache.hudi.dataframe.shim.HudiLine;
import org.apache.hudi.dataframe.shim.LogicalPlans;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.hudi.keygen.CustomAvroKeyGenerator;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** Narrows a scan to the partitions that hold given values, where Hudi is certain to read a value back from its path. */
final class PartitionPruning {
    private static final Pattern PLAIN = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_-]*");
    private static final Set<DataType> TYPES =
            Set.of(DataTypes.StringType, DataTypes.IntegerType, DataTypes.LongType, DataTypes.DateType);

    private PartitionPruning() {}

    static boolean supports(Target target) {
        HoodieTableConfig table = target.table().config();
        return String.valueOf(table.getKeyGeneratorClassName())
                        .matches("org\\.apache\\.hudi\\.keygen\\.(Simple|Complex)(Avro)?KeyGenerator")
                && !HudiLine.slashesDates(table)
                && target.partitionColumns().stream().allMatch(column -> TYPES.contains(column.dataType()));
    }

    /** Whether the partition field's folders are named by a formatted time. */
    static boolean formatsTime(HoodieTableConfig table, String field) {
        String generator = String.valueOf(table.getKeyGeneratorClassName());
        return generator.matches("org\\.apache\\.hudi\\.keygen\\.TimestampBased(Avro)?KeyGenerator")
                || (generator.matches("org\\.apache\\.hudi\\.keygen\\.Custom(Avro)?KeyGenerator")
                        && CustomAvroKeyGenerator.getTimestampFields(table)
                                .map(fields -> fields.contains(field))
                                .orElse(true));
    }

    /** Keeps every partition unless each value is written into a path as it is. */
    static Expression filter(Attribute column, Set<@Nullable String> values) {
        boolean plain = values.stream()
                .allMatch(value -> value != null && PLAIN.matcher(value).matches());
        return plain
                ? new In(
                        column,
                        Scala.seq(values.stream()
                                .map(value -> LogicalPlans.strictCast(
                                        Literal.create(value, DataTypes.StringType), column.dataType(), "UTC"))
                                .toList()))
                : Literal.TrueLiteral();
    }

    /** Whether a scan of the table as it is now would skip all these partitions. */
    static boolean excludes(Target target, Expression condition, Set<String> partitions) {
        List<Expression> terms = Terms.of(condition).stream()
                .filter(term -> Terms.followsFrom(target.partitionColumns(), term))
                .toList();
        if (terms.isEmpty()) {
            return false;
        }
        LogicalPlan now = new CurrentTable(target.table(), target.plan())
                .inPlaceOf(Scala.list(target.plan().output()));
        LogicalPlan rows = Datasets.of(target.table().spark(), new Filter(Terms.all(terms), now))
                .queryExecution()
                .optimizedPlan();
        while (rows instanceof Project columns) {
            rows = columns.child();
        }
        if (rows instanceof Filter filter
                && filter.child() instanceof LogicalRelation leaf
                && leaf.relation() instanceof HadoopFsRelation files
                && files.location() instanceof HoodieFileIndex index) {
            // The index no longer lists a partition that has been dropped and cleaned.
            return paths(index, List.of()).containsAll(partitions)
                    && Collections.disjoint(paths(index, Terms.of(filter.condition())), partitions);
        }
        return rows instanceof LocalRelation;
    }

    private static Set<String> paths(HoodieFileIndex index, List<Expression> terms) {
        return Scala.list(index.listMatchingPartitionPaths(Scala.seq(terms))).stream()
                .map(partition -> partition.getPath())
                .collect(Collectors.toSet());
    }
}
