package org.apache.hudi.dataframe.entry;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.HoodieStreamingSink;
import org.apache.hudi.dataframe.planning.DataFrameOptions;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.hudi.dataframe.shim.Streams;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.HoodieCatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.streaming.WriteToStream;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.SaveIntoDataSourceCommand;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/**
 * Shows each of Hudi's writes in an analyzed plan to {@link OtherRelease}, and changes no plan. Nodes are told by name,
 * so that a query touches no class that a release may lack.
 */
public final class OtherReleaseCheck extends AbstractFunction1<LogicalPlan, BoxedUnit> {
    private final SparkSession spark;

    public OtherReleaseCheck(SparkSession spark) {
        this.spark = spark;
    }

    @Override
    public BoxedUnit apply(LogicalPlan plan) {
        if (OtherRelease.isRunning(spark)) {
            plan.foreach(node -> {
                check(node);
                return BoxedUnit.UNIT;
            });
        }
        return BoxedUnit.UNIT;
    }

    private void check(LogicalPlan node) {
        String type = node.getClass().getName();
        switch (type.substring(type.lastIndexOf('.') + 1)) {
            case "SaveIntoDataSourceCommand" -> {
                if (node instanceof SaveIntoDataSourceCommand save && isHudis(save.dataSource())) {
                    admit(() -> Scala.javaMap(save.options()));
                }
            }
            case "WriteToStream" -> {
                if (node instanceof WriteToStream stream && isHudis(stream.sink())) {
                    admit(() -> streamOptions(stream));
                }
            }
            case "InsertIntoHoodieTableCommand",
                    "UpdateHoodieTableCommand",
                    "DeleteHoodieTableCommand",
                    "MergeIntoHoodieTableCommand",
                    "CreateHoodieTableAsSelectCommand" ->
                admit(() ->
                        table(node.productElement(0)).map(this::tableOptions).orElse(Map.of()));
            default -> {}
        }
    }

    private static boolean isHudis(Object sourceOrSink) {
        return sourceOrSink.getClass().getName().startsWith("org.apache.hudi.");
    }

    private void admit(Supplier<Map<String, String>> writeOptions) {
        Map<String, String> options;
        try {
            options = writeOptions.get();
        } catch (LinkageError keptElsewhere) {
            // A release that hides a write's options must still write. The session's settings decide alone.
            options = Map.of();
        }
        OtherRelease.admit(spark, options);
    }

    private Map<String, String> streamOptions(WriteToStream stream) {
        Map<String, String> options = new HashMap<>();
        if (stream.catalogTable().isDefined()) {
            options.putAll(tableOptions(stream.catalogTable().get()));
        }
        if (stream.sink() instanceof HoodieStreamingSink sink) {
            options.putAll(Streams.options(sink));
        }
        return options;
    }

    /** A command's first argument holds its target, in a form that differs by command and release. */
    private static Optional<CatalogTable> table(Object argument) {
        if (argument instanceof CatalogTable table) {
            return Optional.of(table);
        }
        if (argument instanceof LogicalRelation relation) {
            return relation.catalogTable().isDefined()
                    ? Optional.of(relation.catalogTable().get())
                    : Optional.empty();
        }
        if (argument instanceof LogicalPlan plan) {
            scala.Option<LogicalPlan> target = plan.find(node -> node instanceof LogicalRelation);
            return target.isDefined() ? table(target.get()) : Optional.empty();
        }
        return argument instanceof HoodieCatalogTable hudi ? Optional.of(hudi.table()) : Optional.empty();
    }

    /** The table's path, and those of its settings that the session does not override. */
    private Map<String, String> tableOptions(CatalogTable table) {
        Map<String, String> options = Scala.javaMap(table.storage().properties());
        options.putAll(Scala.javaMap(table.properties()));
        options.keySet().removeIf(key -> !key.startsWith(DataFrameOptions.PREFIX));
        options.keySet()
                .removeIf(key -> spark.sessionState().conf().contains(key)
                        || spark.sessionState().conf().contains("spark." + key));
        if (table.storage().locationUri().isDefined()) {
            options.put("path", new Path(table.location()).toString());
        }
        return options;
    }
}
