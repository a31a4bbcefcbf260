package org.apache.hudi.dataframe.mirror.hooks;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hudi.DefaultSource;
import org.apache.hudi.HoodieCLIUtils;
import org.apache.hudi.SparkAdapterSupport$;
import org.apache.hudi.dataframe.mirror.sync.MirrorOptions;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.AnalysisOnlyCommand;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.CaseInsensitiveMap;
import org.apache.spark.sql.execution.datasources.SaveIntoDataSourceCommand;
import org.apache.spark.sql.hudi.HoodieSqlCommonUtils;
import org.apache.spark.sql.hudi.command.AlterHoodieTableAddColumnsCommand;
import org.apache.spark.sql.hudi.command.AlterHoodieTableChangeColumnCommand;
import org.apache.spark.sql.hudi.command.AlterHoodieTableDropPartitionCommand;
import org.apache.spark.sql.hudi.command.AlterHoodieTableRenameCommand;
import org.apache.spark.sql.hudi.command.AlterTableCommand;
import org.apache.spark.sql.hudi.command.CallProcedureHoodieCommand;
import org.apache.spark.sql.hudi.command.CompactionHoodiePathCommand;
import org.apache.spark.sql.hudi.command.CompactionHoodieTableCommand;
import org.apache.spark.sql.hudi.command.CreateHoodieTableAsSelectCommand;
import org.apache.spark.sql.hudi.command.CreateHoodieTableCommand;
import org.apache.spark.sql.hudi.command.DeleteHoodieTableCommand;
import org.apache.spark.sql.hudi.command.InsertIntoHoodieTableCommand;
import org.apache.spark.sql.hudi.command.MergeIntoHoodieTableCommand;
import org.apache.spark.sql.hudi.command.TruncateHoodieTableCommand;
import org.apache.spark.sql.hudi.command.UpdateHoodieTableCommand;
import org.apache.spark.sql.hudi.command.procedures.BaseProcedure;
import org.apache.spark.sql.hudi.command.procedures.RepairDeduplicateProcedure;
import scala.Tuple2;
import scala.collection.JavaConverters;

/** Finds the table that one of Hudi's commands may change, and the options that hold for it. */
@SuppressWarnings(
        "deprecation") // Scala 2.12 lacks the successor of JavaConverters, and Hudi still parses RUN COMPACTION.
record Commands(SparkSession spark) {
    private static final String HUDIS_PACKAGE = CallProcedureHoodieCommand.class.getPackageName();
    private static final Pattern ONLY_READS =
            Pattern.compile("(Show|Stats|Validate|Help|Export|CopyTo|CommitsCompare).*");

    /** Empty if the command changes no table, or the mirror is off for it. */
    Optional<Follower> follower(LogicalPlan command) {
        return hudis(command).flatMap(this::of);
    }

    /** The native writer puts a node of its own in the place of Hudi's command, and shows that as its inner child. */
    private static Optional<LogicalPlan> hudis(LogicalPlan command) {
        // The node that gives a statement its result row runs the command as another query, which is followed itself.
        Stream<?> inner = command instanceof AnalysisOnlyCommand
                ? Stream.empty()
                : JavaConverters.seqAsJavaList(command.innerChildren()).stream();
        return Stream.concat(Stream.of(command), inner)
                .filter(node -> node instanceof SaveIntoDataSourceCommand save
                        ? save.dataSource() instanceof DefaultSource
                        : node.getClass().getPackageName().equals(HUDIS_PACKAGE))
                .map(LogicalPlan.class::cast)
                .findFirst();
    }

    private Optional<Follower> of(LogicalPlan command) {
        if (command instanceof SaveIntoDataSourceCommand save) {
            return ofWrite(spark, spelled(save.options()), Map.of());
        }
        if (command instanceof CallProcedureHoodieCommand call) {
            return ofCall(call);
        }
        if (command instanceof CompactionHoodiePathCommand compaction) {
            return ofWrite(spark, Map.of("path", compaction.path()), Map.of());
        }
        if (command instanceof CreateHoodieTableAsSelectCommand create) {
            // An append by saveAsTable comes as this too, with the write's options in place of the stored properties.
            TableIdentifier name = create.table().identifier();
            return stored(name).isPresent()
                    ? ofName(name, properties(create.table()))
                    : ofTable(create.table(), name, Map.of());
        }
        if (command instanceof CreateHoodieTableCommand create) {
            return ofTable(create.table(), create.table().identifier(), Map.of());
        }
        if (command instanceof AlterHoodieTableRenameCommand rename) {
            TableIdentifier renamed = new TableIdentifier(
                    rename.newName().table(), rename.oldName().database());
            return stored(rename.oldName()).flatMap(table -> ofTable(table, renamed, Map.of()));
        }
        return changedTable(command).flatMap(name -> ofName(name, Map.of()));
    }

    private static Optional<TableIdentifier> changedTable(LogicalPlan command) {
        if (command instanceof InsertIntoHoodieTableCommand insert) {
            return nameOf(insert.logicalRelation());
        }
        if (command instanceof UpdateHoodieTableCommand update) {
            return nameOf(update.ut().table());
        }
        if (command instanceof MergeIntoHoodieTableCommand merge) {
            return nameOf(merge.mergeInto().targetTable());
        }
        if (command instanceof DeleteHoodieTableCommand delete) {
            return Optional.of(delete.catalogTable().table().identifier());
        }
        if (command instanceof TruncateHoodieTableCommand truncate) {
            return Optional.of(truncate.tableIdentifier());
        }
        if (command instanceof AlterHoodieTableDropPartitionCommand drop) {
            return Optional.of(drop.tableIdentifier());
        }
        if (command instanceof AlterHoodieTableAddColumnsCommand add) {
            return Optional.of(add.tableId());
        }
        if (command instanceof AlterHoodieTableChangeColumnCommand change) {
            return Optional.of(change.tableIdentifier());
        }
        if (command instanceof AlterTableCommand alter) {
            return Optional.of(alter.table().identifier());
        }
        if (command instanceof CompactionHoodieTableCommand compaction) {
            return Optional.of(compaction.table().identifier());
        }
        return Optional.empty();
    }

    private static Optional<TableIdentifier> nameOf(LogicalPlan relation) {
        scala.Option<CatalogTable> table =
                SparkAdapterSupport$.MODULE$.sparkAdapter().resolveHoodieTable(relation);
        return table.isDefined() ? Optional.of(table.get().identifier()) : Optional.empty();
    }

    private Optional<Follower> ofCall(CallProcedureHoodieCommand call) {
        if (ONLY_READS.matcher(call.procedure().getClass().getSimpleName()).matches()) {
            return Optional.empty();
        }
        Map<String, String> given = new HashMap<>();
        // Only options that concern the mirror are parsed here, so that Hudi reports what is wrong with its own.
        argument(call, "options")
                .filter(options -> options.contains(MirrorOptions.PREFIX))
                .ifPresent(options -> given.putAll(spelled(HoodieCLIUtils.extractOptions(options))));
        if (call.procedure() instanceof RepairDeduplicateProcedure) {
            // It rewrites files under their names, and without a commit.
            given.put(MirrorOptions.FULL, "true");
        }
        Optional<String> table = argument(call, "table");
        if (table.isPresent()) {
            Tuple2<String, scala.Option<String>> name = HoodieCLIUtils.getTableIdentifier(table.get());
            return ofName(new TableIdentifier(name._1(), name._2()), given);
        }
        argument(call, "path").ifPresent(path -> given.put("path", path));
        return ofWrite(spark, given, Map.of());
    }

    private static Optional<String> argument(CallProcedureHoodieCommand call, String name) {
        if (!(call.procedure() instanceof BaseProcedure procedure)) {
            return Optional.empty();
        }
        return Arrays.stream(procedure.parameters())
                .filter(parameter -> parameter.name().equals(name))
                .map(parameter -> procedure.getArgValueOrDefault(call.args(), parameter))
                .filter(scala.Option::isDefined)
                .map(value -> value.get().toString())
                .findAny();
    }

    private Optional<Follower> ofName(TableIdentifier name, Map<String, String> given) {
        return stored(name).flatMap(table -> ofTable(table, name, given));
    }

    private Optional<CatalogTable> stored(TableIdentifier name) {
        try {
            return Optional.of(spark.sessionState().catalog().getTableMetadata(name));
        } catch (AnalysisException absent) {
            // The command says so itself.
            return Optional.empty();
        }
    }

    /** The folder is looked up after the command, which may create or move it. */
    private Optional<Follower> ofTable(CatalogTable table, TableIdentifier afterwards, Map<String, String> given) {
        return MirrorOptions.ofWrite(spark, given, properties(table))
                .map(options ->
                        new Follower(spark, () -> HoodieSqlCommonUtils.getTableLocation(afterwards, spark), options));
    }

    /** For a write whose options name the folder. */
    static Optional<Follower> ofWrite(SparkSession spark, Map<String, String> given, Map<String, String> ofTable) {
        return given.entrySet().stream()
                .filter(option -> option.getKey().equalsIgnoreCase("path"))
                .map(Map.Entry::getValue)
                .findAny()
                .flatMap(path -> MirrorOptions.ofWrite(spark, given, ofTable)
                        .map(options -> new Follower(spark, () -> path, options)));
    }

    static Map<String, String> properties(CatalogTable table) {
        Map<String, String> all = spelled(table.storage().properties());
        all.putAll(spelled(table.properties()));
        return all;
    }

    /** With the keys as the user wrote them, since those of a catalog are case-sensitive. */
    static Map<String, String> spelled(scala.collection.Map<String, String> options) {
        return new HashMap<>(JavaConverters.mapAsJavaMap(
                options instanceof CaseInsensitiveMap<String> folded ? folded.originalMap() : options));
    }
}
