package org.apache.hudi.dataframe.entry.sql;

import static org.apache.hudi.DataSourceReadOptions.FILE_INDEX_LISTING_PARTITION_PATH_PREFIX_ANALYSIS_ENABLED;

import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hudi.DataSourceOptionsHelper;
import org.apache.hudi.DataSourceReadOptions;
import org.apache.hudi.common.config.HoodieReaderConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.util.ConfigUtils;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.dataframe.shim.Catalyst;
import org.apache.hudi.dataframe.shim.Datasets;
import org.apache.hudi.dataframe.shim.HudiLine;
import org.apache.hudi.dataframe.shim.HudiTrait;
import org.apache.hudi.dataframe.shim.LogicalPlans;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.hudi.dataframe.shim.Variants;
import org.apache.hudi.exception.HoodieException;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.KnownNotNull;
import org.apache.spark.sql.catalyst.expressions.KnownNullable;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.datasources.LogicalRelation$;
import org.apache.spark.sql.execution.datasources.parquet.ParquetOptions;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * A read of the table's latest rows and columns that no statistics can cut short. It has a relation and options of its
 * own, so it meets nothing that the session remembers or caches, and changes no setting.
 */
final class SnapshotScan {
    /** The options that choose which state of a table is read, with their values for the latest. */
    private static final Map<String, String> LATEST = Map.ofEntries(
            Map.entry(DataSourceReadOptions.QUERY_TYPE().key(), DataSourceReadOptions.QUERY_TYPE_SNAPSHOT_OPT_VAL()),
            Map.entry(
                    DataSourceReadOptions.REALTIME_MERGE().key(),
                    DataSourceReadOptions.REALTIME_PAYLOAD_COMBINE_OPT_VAL()),
            Map.entry(DataSourceReadOptions.TIME_TRAVEL_AS_OF_INSTANT().key(), ""),
            Map.entry(DataSourceReadOptions.START_COMMIT().key(), ""),
            Map.entry(DataSourceReadOptions.END_COMMIT().key(), ""),
            Map.entry(ConfigUtils.IS_QUERY_AS_RO_TABLE, "false"));

    private final SqlTable table;
    private final HoodieTimeline commits;
    private final BaseRelation relation;
    private final List<String> columnOrder;
    private final Set<String> strayColumns;

    SnapshotScan(SqlTable table) {
        this.table = table;
        HoodieTableMetaClient meta =
                HoodieTableMetaClient.reload(table.catalog().metaClient());
        this.commits = meta.getCommitsTimeline().filterCompletedInstants();
        // Without a schema Hudi takes the table's own, which a write to the path may have taken past the catalog's.
        StructType schema = commits.empty() ? table.catalog().tableSchema() : null;
        this.relation = HudiLine.relation(table.spark(), meta, schema, readOptions());
        // Hudi's analyzer moves the partition columns from the end to their places.
        this.columnOrder = List.of(Datasets.of(table.spark(), newLeaf()).columns());
        this.strayColumns = strayColumns(table);
    }

    /** Hudi reads the partition field {@code a.b} into a column of its own. Hudi 1.1 names that {@code b}, whatever the table has. */
    private static Set<String> strayColumns(SqlTable table) {
        Set<String> strays = new HashSet<>();
        for (String field : table.catalog().partitionFields()) {
            if (field.contains(".")) {
                String name =
                        HudiTrait.READS_NESTED_PARTITIONS.holds() ? field : field.substring(field.lastIndexOf('.') + 1);
                if (table.catalog().tableSchema().getFieldIndex(name).isDefined()) {
                    throw new HoodieException(Refusal.BAD_PARTITION_FIELD.message("Cannot read column " + name
                            + ", to which this release of Hudi gives the values of the partition field " + field
                            + ". Use Hudi 1.2. Nothing was written."));
                }
                strays.add(name);
            }
        }
        return strays;
    }

    static Map<String, String> withoutChoiceOfState(Map<String, String> options) {
        Map<String, String> rest = new HashMap<>(options);
        rest.keySet().removeAll(LATEST.keySet());
        return rest;
    }

    /** Those of a relation's options that make it read another state than the latest. */
    static Map<String, String> choiceOfState(Map<String, String> options) {
        Map<String, String> choice = new HashMap<>(options);
        choice.entrySet()
                .removeIf(option -> !LATEST.containsKey(option.getKey())
                        || LATEST.get(option.getKey()).equalsIgnoreCase(option.getValue()));
        return choice;
    }

    /** Taken before the files were listed, so the scan sees at least these. */
    HoodieTimeline commits() {
        return commits;
    }

    /** Each call gives the columns new identities. */
    LogicalPlan newPlan() {
        LogicalPlan leaf = newLeaf();
        Attribute first = leaf.output().head();
        List<NamedExpression> columns = Scala.list(leaf.output()).stream()
                .filter(column -> !strayColumns.contains(column.name()))
                .sorted(Comparator.comparing(column -> columnOrder.indexOf(column.name())))
                .map(column -> safely(column, first))
                .toList();
        return new Project(Scala.seq(columns), leaf);
    }

    private NamedExpression safely(Attribute column, Attribute other) {
        if (Variants.areNestedIn(column.dataType())) {
            // Spark drops the failure along with a column that the statement does not use.
            return LogicalPlans.as(
                    column.newInstance(),
                    LogicalPlans.failure(
                            Variants.nestedRefusal(column.name(), "in a statement that reads it"), column.dataType()));
        }
        return prunesSafely(column) ? column : hiddenFromPruning(column, other);
    }

    private LogicalPlan newLeaf() {
        return LogicalRelation$.MODULE$.apply(relation, table.catalog().table());
    }

    private Map<String, String> readOptions() {
        Map<String, String> options = withoutChoiceOfState(
                Scala.javaMap(DataSourceOptionsHelper.parametersWithReadDefaults(Scala.map(table.settings()))));
        options.put(DataSourceReadOptions.QUERY_TYPE().key(), DataSourceReadOptions.QUERY_TYPE_SNAPSHOT_OPT_VAL());
        // Hudi 1.1 has older relations too, which this switches off.
        options.put(HoodieReaderConfig.FILE_GROUP_READER_ENABLED.key(), "true");
        // The files of Hudi's compaction do not name their calendar.
        options.putIfAbsent(ParquetOptions.DATETIME_REBASE_MODE(), "CORRECTED");
        // Other writers' statistics may not bound their values, and Hudi translates some filters wrongly.
        options.put(DataSourceReadOptions.ENABLE_DATA_SKIPPING().key(), "false");
        // Partitions are pruned by their values, not by the one path that Hudi would guess from a filter.
        options.put(FILE_INDEX_LISTING_PARTITION_PATH_PREFIX_ANALYSIS_ENABLED().key(), "false");
        return options;
    }

    /**
     * A folder named by a formatted time says less than its rows' values. Parquet tells -0.0 from 0.0 where Spark does
     * not, and Spark rounds a bound to a file's milliseconds and moves one that the Julian calendar lacks.
     */
    private boolean prunesSafely(Attribute column) {
        if (isPartition(column)) {
            return !PartitionPruning.formatsTime(table.config(), column.name());
        }
        List<DataType> unsafe =
                List.of(DataTypes.FloatType, DataTypes.DoubleType, DataTypes.TimestampType, DataTypes.DateType);
        return !column.dataType().existsRecursively(unsafe::contains);
    }

    /**
     * Spark hands a scan the filters on bare columns, and prunes partitions by those that use no other column. The tag
     * keeps the optimizer from taking the struct apart.
     */
    private NamedExpression hiddenFromPruning(Attribute column, Attribute other) {
        Expression hidden = isPartition(column)
                ? Catalyst.field(new KnownNotNull(Catalyst.struct(List.of(column, other))), 0)
                : column.nullable() ? new KnownNullable(column) : new KnownNotNull(column);
        return LogicalPlans.as(column.newInstance(), hidden);
    }

    private boolean isPartition(Attribute column) {
        return List.of(table.catalog().partitionFields()).contains(column.name());
    }
}
