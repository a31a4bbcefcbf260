package org.apache.hudi.dataframe.entry.sql;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.avro.Schema;
import org.apache.hudi.SparkAdapterSupport$;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.dataframe.accounting.AffectedRows;
import org.apache.hudi.dataframe.commit.WriteOutcome;
import org.apache.hudi.dataframe.entry.Writes;
import org.apache.hudi.dataframe.planning.DataFrameOptions;
import org.apache.hudi.dataframe.planning.Decision;
import org.apache.hudi.dataframe.planning.OptionSources;
import org.apache.hudi.dataframe.planning.RowForm;
import org.apache.hudi.dataframe.planning.WriteRequest;
import org.apache.hudi.dataframe.shim.Datasets;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.hudi.dataframe.shim.Schemas;
import org.apache.hudi.exception.HoodieException;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.HoodieCatalogTable;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.command.RunnableCommand;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.apache.spark.sql.hudi.ProvidesHoodieConfig;
import org.apache.spark.sql.hudi.SparkAdapter;
import org.apache.spark.sql.hudi.command.HoodieCommandMetrics;
import org.apache.spark.sql.internal.SQLConf;

/** The table that a statement writes to, and what Hudi's commands do for it before and after a write. */
record SqlTable(HoodieCatalogTable catalog) {
    static SqlTable of(SparkSession spark, CatalogTable table) {
        return new SqlTable(new HoodieCatalogTable(spark, table));
    }

    static SqlTable of(SparkSession spark, LogicalPlan relation) {
        SparkAdapter hudi = SparkAdapterSupport$.MODULE$.sparkAdapter();
        return of(spark, hudi.resolveHoodieTable(relation).get());
    }

    SparkSession spark() {
        return catalog.spark();
    }

    SQLConf conf() {
        return spark().sessionState().conf();
    }

    HoodieTableConfig config() {
        return catalog.tableConfig();
    }

    /** The plan's column of this name, as the session compares names. */
    Optional<Attribute> find(LogicalPlan plan, String name) {
        return Scala.list(plan.output()).stream()
                .filter(column -> (Boolean) conf().resolver().apply(column.name(), name))
                .findFirst();
    }

    /** The session's settings over the table's properties, as Hudi combines them for SQL. */
    Map<String, String> settings() {
        return underSession(Scala.javaMap(ProvidesHoodieConfig.combineOptions(
                catalog,
                catalog.hoodieTableExists() ? config() : new HoodieTableConfig(),
                conf(),
                Scala.map(Map.of()),
                Scala.map(Map.of("path", catalog.tableLocation())))));
    }

    /** Hudi 1.1 does not look at {@code spark.hoodie.*}, which for our own options ranks above the table. */
    Map<String, String> underSession(Map<String, String> options) {
        Map<String, String> all = new HashMap<>(options);
        DataFrameOptions.KEYS.stream()
                .filter(key -> !conf().contains(key) && conf().contains("spark." + key))
                .forEach(key -> all.put(key, conf().getConfString("spark." + key)));
        return all;
    }

    DataFrameOptions dataFrameOptions() {
        return DataFrameOptions.of(new OptionSources(spark(), settings()));
    }

    /** The query's rows, nullable where the table's columns are. */
    Dataset<Row> aligned(LogicalPlan query) {
        return Retyping.to(
                Schemas.aligned(query.schema(), catalog.tableSchemaWithoutMetaFields(), conf()),
                Datasets.of(spark(), query));
    }

    /** A request that carries the catalog's schema, since the table may have no commit yet. */
    WriteRequest request(SaveMode mode, Map<String, String> options, Dataset<Row> rows, RowForm form) {
        Schema schema = Schemas.ofTable(catalog.tableSchema(), catalog.tableName());
        return new WriteRequest(mode, underSession(options), rows, Optional.of(schema), Optional.empty(), form);
    }

    /** Fails the statement unless its write was committed, and shows the commit's counts in Spark's UI. */
    AffectedRows report(WriteOutcome outcome, Map<String, SQLMetric> metrics) {
        if (!outcome.succeeded()) {
            throw new HoodieException("Failed to write to Hudi table " + catalog.catalogTableName());
        }
        outcome.instant()
                .ifPresent(instant ->
                        HoodieCommandMetrics.updateCommitMetrics(Scala.map(metrics), catalog.metaClient(), instant));
        SparkContext context = spark().sparkContext();
        SQLMetrics.postDriverMetricUpdates(
                context, context.getLocalProperty(SQLExecution.EXECUTION_ID_KEY()), Scala.seq(metrics.values()));
        return outcome.affected();
    }

    /** Runs one of Hudi's commands, for a statement that is not native. It takes options only from its session. */
    AffectedRows runByHudi(Decision way, RunnableCommand command) {
        WriteOutcome outcome = Writes.byHudi(spark(), settings(), way, note -> {
            Datasets.runWith(spark(), note, command);
            return WriteOutcome.returned();
        });
        refresh();
        return outcome.affected();
    }

    void refresh() {
        spark().catalog().refreshTable(catalog.table().identifier().quotedString());
    }
}
