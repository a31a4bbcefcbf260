package org.apache.hudi.dataframe.entry.sql;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.avro.Schema;
import org.apache.hudi.HoodieCLIUtils;
import org.apache.hudi.avro.model.HoodieClusteringGroup;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.util.ClusteringUtils;
import org.apache.hudi.common.util.CompactionUtils;
import org.apache.hudi.config.HoodieClusteringConfig;
import org.apache.hudi.dataframe.commit.ServiceClient;
import org.apache.hudi.dataframe.entry.TableService;
import org.apache.hudi.dataframe.entry.Writes;
import org.apache.hudi.dataframe.planning.DataFrameOptions;
import org.apache.hudi.dataframe.planning.Decision;
import org.apache.hudi.dataframe.planning.OptionSources;
import org.apache.hudi.dataframe.planning.ServicePlans;
import org.apache.hudi.dataframe.planning.WriteTarget;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.dataframe.shim.ProcedureCall;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.hudi.dataframe.shim.Schemas;
import org.apache.hudi.exception.HoodieClusteringException;
import org.apache.hudi.table.action.cluster.ClusteringPlanPartitionFilterMode;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.hudi.command.CallProcedureHoodieCommand;
import org.apache.spark.sql.hudi.command.procedures.BaseProcedure;
import org.apache.spark.sql.hudi.command.procedures.RunClusteringProcedure;
import org.apache.spark.sql.hudi.command.procedures.RunCompactionProcedure;

/** {@code CALL run_compaction} and {@code run_clustering}. Hudi's client makes the plan, which then runs by pages. */
record ServiceCall(SparkSession spark, TableService service, ProcedureCall call, OptionSources sources) {
    /** Empty for another procedure, and where the flag is off. */
    static Optional<ServiceCall> of(SparkSession spark, CallProcedureHoodieCommand command) {
        if (!(command.procedure() instanceof RunCompactionProcedure
                || command.procedure() instanceof RunClusteringProcedure)) {
            return Optional.empty();
        }
        ProcedureCall call = new ProcedureCall((BaseProcedure) command.procedure(), command.args());
        Map<String, String> options = new HashMap<>();
        try {
            Optional<TableIdentifier> name = call.table();
            if (name.isPresent()) {
                options.putAll(SqlTable.of(spark, spark.sessionState().catalog().getTableMetadata(name.get()))
                        .settings());
            }
            options.putAll(call.options());
            options.put("path", call.tablePath());
        } catch (Exception invalid) {
            // Hudi's procedure says what is wrong with the table or the arguments.
            return Optional.empty();
        }
        OptionSources sources = new OptionSources(spark, options);
        TableService service = command.procedure() instanceof RunCompactionProcedure
                ? TableService.COMPACTION
                : TableService.CLUSTERING;
        return DataFrameOptions.of(sources).enabled()
                ? Optional.of(new ServiceCall(spark, service, call, sources))
                : Optional.empty();
    }

    List<Row> run() {
        Optional<Decision.FallsBack> otherBuild = Writes.unlinked();
        otherBuild.ifPresent(fallback -> Writes.admit(fallback, spark, DataFrameOptions.of(sources)));
        Optional<HoodieTableMetaClient> table = WriteTarget.openTable(spark, call.tablePath());
        if (otherBuild.isPresent() || table.isEmpty()) {
            return call.run();
        }
        ProcedureCall.Selection selection = select(service.pending(table.get()));
        if (!selection.executes()) {
            return call.run();
        }
        Optional<String> partitions = call.text("predicate")
                .map(predicate -> ((RunClusteringProcedure) call.procedure()).prunePartition(table.get(), predicate))
                .or(() -> call.text("selected_partitions"));
        if (partitions.filter(String::isEmpty).isPresent()) {
            return List.of();
        }
        call.text("order").ifPresent(columns -> requireColumns(table.get(), columns));
        List<String> instants;
        try (ServiceClient<?> client = new ServiceClient<>(
                spark.sparkContext(), ServicePlans.forCall(spark, call.config(spark, options(partitions)), sources))) {
            // As in Hudi, what was pending runs only if nothing new is planned.
            instants = (selection.schedules() ? service.schedule(client) : Optional.<String>empty())
                    .map(List::of)
                    .orElse(selection.instants());
            instants.forEach(instant -> service.run(client, instant));
        }
        table.get().reloadActiveTimeline();
        return instants.stream()
                .sorted(Comparator.reverseOrder())
                .map(instant -> describe(table.get(), instant))
                .toList();
    }

    private ProcedureCall.Selection select(List<String> pending) {
        Optional<String> operation = call.text("op")
                .map(name -> service == TableService.COMPACTION && name.equalsIgnoreCase("run")
                        ? "scheduleandexecute"
                        : name);
        return call.text("instants").isEmpty() && call.text("timestamp").isPresent()
                ? call.select(pending, call.text("timestamp"), Optional.of("execute"))
                : call.select(pending, call.text("instants"), operation);
    }

    /** A plan that names a column which the table lacks would stay pending. */
    private static void requireColumns(HoodieTableMetaClient table, String order) {
        Schema schema = Schemas.latest(table)
                .orElseThrow(() -> new HoodieClusteringException(
                        Refusal.BAD_OPTION.message("Cannot order a table without columns by " + order)));
        for (String column : order.split(",", -1)) {
            if (schema.getFields().stream().noneMatch(field -> field.name().equalsIgnoreCase(column))) {
                throw new HoodieClusteringException(
                        Refusal.BAD_OPTION.message("Cannot order by '" + column + "': the table has no such column"));
            }
        }
    }

    private Map<String, String> options(Optional<String> partitions) {
        Map<String, String> options = new HashMap<>();
        if (partitions.isPresent()) {
            options.put(
                    HoodieClusteringConfig.PLAN_PARTITION_FILTER_MODE_NAME.key(),
                    ClusteringPlanPartitionFilterMode.SELECTED_PARTITIONS.name());
            options.put(HoodieClusteringConfig.PARTITION_SELECTED.key(), partitions.get());
        } else {
            call.text("partition_regex_pattern")
                    .ifPresent(pattern -> options.put(HoodieClusteringConfig.PARTITION_REGEX_PATTERN.key(), pattern));
        }
        call.text("order")
                .ifPresent(columns -> options.put(HoodieClusteringConfig.PLAN_STRATEGY_SORT_COLUMNS.key(), columns));
        call.text("order_strategy")
                .ifPresent(curve -> options.put(
                        HoodieClusteringConfig.LAYOUT_OPTIMIZE_STRATEGY.key(),
                        HoodieClusteringConfig.resolveLayoutOptimizationStrategy(curve)
                                .name()));
        options.putAll(call.options());
        return options;
    }

    /** In the columns of the procedure's result. */
    private Row describe(HoodieTableMetaClient table, String instant) {
        HoodieInstant done = table.getActiveTimeline()
                .getWriteTimeline()
                .filter(other -> other.requestedTime().equals(instant))
                .firstInstant()
                .get();
        if (service == TableService.COMPACTION) {
            return RowFactory.create(
                    instant,
                    CompactionUtils.getCompactionPlan(table, instant)
                            .getOperations()
                            .size(),
                    done.getState().name());
        }
        List<HoodieClusteringGroup> groups =
                ClusteringUtils.getClusteringPlan(table, done).get().getRight().getInputGroups();
        boolean showsPartitions = call.argument("show_involved_partition")
                .filter(Boolean.TRUE::equals)
                .isPresent();
        return RowFactory.create(
                instant,
                groups.size(),
                done.getState().name(),
                showsPartitions ? HoodieCLIUtils.extractPartitions(Scala.seq(groups)) : "*");
    }
}
