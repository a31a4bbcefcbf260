package org.apache.hudi.dataframe.entry.sql;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.hudi.DataSourceWriteOptions;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.util.ConfigUtils;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.accounting.AffectedRows;
import org.apache.hudi.dataframe.commit.WriteOutcome;
import org.apache.hudi.dataframe.entry.WriteCall;
import org.apache.hudi.dataframe.entry.Writes;
import org.apache.hudi.dataframe.entry.folder.NewTable;
import org.apache.hudi.dataframe.planning.BulkLoads;
import org.apache.hudi.dataframe.planning.Decision;
import org.apache.hudi.dataframe.planning.WriteRequest;
import org.apache.hudi.dataframe.planning.WriteTarget;
import org.apache.hudi.dataframe.reasons.Handover;
import org.apache.hudi.dataframe.reasons.Reason;
import org.apache.hudi.dataframe.shim.CatalogTables;
import org.apache.hudi.dataframe.shim.Datasets;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.hudi.hive.HiveSyncConfigHolder;
import org.apache.hudi.keygen.constant.KeyGeneratorOptions;
import org.apache.hudi.sql.InsertMode;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;
import org.apache.spark.sql.catalyst.catalog.HoodieCatalogTable;
import org.apache.spark.sql.hudi.command.CreateHoodieTableAsSelectCommand;
import org.apache.spark.sql.hudi.command.CreateHoodieTableCommand;
import scala.Option;

/**
 * {@code CREATE TABLE AS SELECT} and {@code saveAsTable}. As in Hudi, these load by {@code bulk_insert} unless the user names
 * an operation.
 */
record CreateStatement(SqlTable table, CreateHoodieTableAsSelectCommand legacy) implements Statement {
    private static final String OPERATION = DataSourceWriteOptions.OPERATION().key();

    /** The table as it will stand in the catalog. */
    static SqlTable tableOf(SparkSession spark, CreateHoodieTableAsSelectCommand command) {
        String database = spark.sessionState().catalog().getCurrentDatabase();
        return SqlTable.of(
                spark, CatalogTables.created(command.table(), command.query().schema(), database));
    }

    @Override
    public Decision preview() {
        Map<String, String> options = table.settings();
        Optional<Reason> reason = writesNothing();
        if (reason.isPresent()) {
            return new Decision.HandedOver(reason.get());
        }
        options.putAll(BulkLoads.forNewTable(options));
        // Hudi builds the real options from the table's files, which only running the statement creates.
        options.put(OPERATION, BulkLoads.namedOperation(options).orElse(WriteOperationType.BULK_INSERT.value()));
        options.putIfAbsent(HoodieWriteConfig.TBL_NAME.key(), name().table());
        options.putIfAbsent(
                KeyGeneratorOptions.PARTITIONPATH_FIELD_NAME.key(),
                legacy.table().partitionColumnNames().mkString(","));
        return Writes.decide(WriteRequest.of(SaveMode.Append, options, Datasets.of(table.spark(), legacy.query())));
    }

    @Override
    public AffectedRows run() {
        return WriteCall.run(this::create);
    }

    /** Hudi's own command deletes the whole folder when it fails, so it runs only where it writes nothing. */
    private AffectedRows create() {
        if (writesNothing().isPresent()) {
            Datasets.write(table.spark(), legacy);
            return AffectedRows.NONE;
        }
        Map<String, String> settings = table.settings();
        HoodieCatalogTable catalog = table.catalog();
        Optional<NewTable> created = NewTable.at(table.spark(), catalog.tableLocation());
        AffectedRows affected;
        try {
            catalog.initHoodieTable();
            affected = table.report(write(settings, created), Scala.javaMap(legacy.metrics()));
            // Catalog sync may have made the entry.
            if (!inCatalog()) {
                CreateHoodieTableCommand.createTableInCatalog(
                        table.spark(), catalog, legacy.mode() == SaveMode.Ignore, Option.empty());
            }
        } catch (Exception | Error failure) {
            try {
                created.ifPresent(NewTable::remove);
            } catch (RuntimeException e) {
                failure.addSuppressed(e);
            }
            throw failure;
        }
        // The session may remember a relation of this name, even one that an earlier saveAsTable has dropped.
        table.spark().sessionState().catalog().refreshTable(name());
        table.refresh();
        return affected;
    }

    private WriteOutcome write(Map<String, String> settings, Optional<NewTable> created) {
        Map<String, String> options = new HashMap<>(creationOptions());
        options.putAll(BulkLoads.forNewTable(settings));
        WriteRequest request = request(options, legacy.mode());
        if (WriteTarget.startsAnew(request)) {
            // An empty table is not worth keeping until its replacement is whole.
            created.ifPresent(NewTable::remove);
        }
        return Writes.write(request);
    }

    private WriteRequest request(Map<String, String> options, SaveMode mode) {
        Map<String, Option<String>> partitions = new HashMap<>();
        Scala.list(legacy.table().partitionColumnNames()).forEach(column -> partitions.put(column, Option.empty()));
        return QueryStatement.insertRequest(table, legacy.query(), partitions, mode, options);
    }

    private Optional<Reason> writesNothing() {
        if (legacy.mode() != SaveMode.Append && inCatalog()) {
            return Optional.of(Handover.WRITES_NOTHING.of("the table exists"));
        }
        return Optional.of(ConfigUtils.IS_QUERY_AS_RO_TABLE)
                .filter(table.catalog().catalogProperties()::contains)
                .map(option -> Handover.WRITES_NOTHING.of(option + " is set"));
    }

    private Map<String, String> creationOptions() {
        HoodieCatalogTable catalog = table.catalog();
        boolean managed = legacy.table().tableType().equals(CatalogTableType.MANAGED());
        String serdeProperties = ConfigUtils.configToString(Scala.javaMap(catalog.catalogProperties()));
        String properties =
                ConfigUtils.configToString(Scala.javaMap(catalog.table().properties()));
        return Map.ofEntries(
                Map.entry("path", catalog.tableLocation()),
                Map.entry(HiveSyncConfigHolder.HIVE_CREATE_MANAGED_TABLE.key(), String.valueOf(managed)),
                Map.entry(HiveSyncConfigHolder.HIVE_TABLE_SERDE_PROPERTIES.key(), serdeProperties),
                Map.entry(HiveSyncConfigHolder.HIVE_TABLE_PROPERTIES.key(), properties),
                Map.entry(HoodieWriteConfig.COMBINE_BEFORE_INSERT.key(), "false"),
                Map.entry("hoodie.sql.insert.mode", InsertMode.NON_STRICT.value()),
                Map.entry("hoodie.sql.bulk.insert.enable", "true"));
    }

    private TableIdentifier name() {
        return table.catalog().table().identifier();
    }

    private boolean inCatalog() {
        return table.spark().sessionState().catalog().tableExists(name());
    }
}
