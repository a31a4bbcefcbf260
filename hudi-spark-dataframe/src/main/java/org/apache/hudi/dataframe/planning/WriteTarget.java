package org.apache.hudi.dataframe.planning;

import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.DataSourceWriteOptions;
import org.apache.hudi.HoodieWriterUtils;
import org.apache.hudi.common.config.HoodieConfig;
import org.apache.hudi.common.config.RecordMergeMode;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.HoodieTableVersion;
import org.apache.hudi.common.util.ConfigUtils;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.dataframe.shim.HudiInternals;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.hudi.dataframe.shim.SchemaEvolution;
import org.apache.hudi.exception.HoodieException;
import org.apache.hudi.exception.HoodieIOException;
import org.apache.hudi.hadoop.fs.HadoopFSUtils;
import org.apache.hudi.util.Lazy;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** The table that a request names and the request's options as Hudi resolves them, read before anything is changed. */
public final class WriteTarget {
    private final WriteRequest request;
    private final String path;
    private final @Nullable HoodieTableMetaClient existing;
    private final Map<String, String> parameters;
    private final WriteOperationType operation;
    private final Lazy<TableState> state =
            Lazy.lazily(() -> table().map(TableState::of).orElseGet(() -> new TableState(newTableConfig(), false)));

    /** Refuses options that conflict with the table, in Hudi's words. */
    WriteTarget(WriteRequest request) {
        this.request = request;
        Map<String, String> options = request.hudiOptions();
        this.path = options.getOrDefault("path", "");
        if (path.isEmpty()) {
            throw new HoodieException(Refusal.BAD_OPTION.message("Cannot write without a table: 'path' must be set"));
        }
        this.existing = openTable(request.spark(), path).orElse(null);

        boolean overwrite = request.mode() == SaveMode.Overwrite;
        HoodieTableConfig stored = existing == null || overwrite ? null : existing.getTableConfig();
        var given = HoodieWriterUtils.getParamsWithAlternatives(Scala.map(options));
        HoodieWriterUtils.validateKeyGeneratorConfig(HoodieWriterUtils.getOriginKeyGenerator(given), stored);
        HoodieWriterUtils.validateTableConfig(request.spark(), Scala.map(options), stored, overwrite);
        this.parameters = HudiInternals.parameters(options, stored, request.mode(), request.streaming());
        try {
            this.operation = HudiInternals.operation(hoodieConfig(), Scala.javaMap(given), request.rows());
        } catch (HoodieException e) {
            String option = DataSourceWriteOptions.OPERATION().key();
            throw new HoodieException(Refusal.BAD_OPTION.message(
                    "Cannot write with " + option + "=" + parameters.get(option) + ": " + e.getMessage()));
        }
    }

    /** The table as it is now, if there is one. */
    public static Optional<HoodieTableMetaClient> openTable(SparkSession spark, String path) {
        Configuration hadoop = spark.sparkContext().hadoopConfiguration();
        Path metaFolder = new Path(path, HoodieTableMetaClient.METAFOLDER_NAME);
        try {
            if (!holdsProperties(metaFolder.getFileSystem(hadoop), metaFolder)) {
                return Optional.empty();
            }
        } catch (IOException e) {
            throw new HoodieIOException("Cannot look for a table at " + path, e);
        }
        return Optional.of(HoodieTableMetaClient.builder()
                .setConf(HadoopFSUtils.getStorageConfWithCopy(hadoop))
                .setBasePath(path)
                .build());
    }

    /** Without them a table is half created or half replaced, and Hudi neither reads it nor appends to it. */
    public static boolean holdsProperties(FileSystem storage, Path metaFolder) throws IOException {
        return storage.exists(new Path(metaFolder, HoodieTableConfig.HOODIE_PROPERTIES_FILE))
                || storage.exists(new Path(metaFolder, HoodieTableConfig.HOODIE_PROPERTIES_FILE_BACKUP));
    }

    WriteRequest request() {
        return request;
    }

    String path() {
        return path;
    }

    /** The options merged with the table's config and Hudi's defaults. */
    Map<String, String> parameters() {
        return parameters;
    }

    HoodieConfig hoodieConfig() {
        return new HoodieConfig(TypedProperties.fromMap(parameters));
    }

    /** The operation that Hudi deduces, which may differ from the option. */
    WriteOperationType operation() {
        return operation;
    }

    boolean exists() {
        return existing != null;
    }

    /** Whether the write starts a new table, in place of any that the folder holds. */
    public static boolean startsAnew(WriteRequest request) {
        if (request.mode() != SaveMode.Overwrite) {
            return false;
        }
        String operation = HoodieWriterUtils.parametersWithWriteDefaults(Scala.map(request.hudiOptions()))
                .apply(DataSourceWriteOptions.OPERATION().key());
        return Arrays.stream(WriteOperationType.values())
                .filter(inPlace ->
                        inPlace == WriteOperationType.INSERT_OVERWRITE_TABLE || WriteOperationType.isDelete(inPlace))
                .noneMatch(inPlace -> inPlace.value().equalsIgnoreCase(operation));
    }

    /** The table that the write adds to, unless it starts a new one. */
    Optional<HoodieTableMetaClient> table() {
        return Optional.ofNullable(existing).filter(table -> !startsAnew(request));
    }

    /** Of a new table's config, it has the part that decides how rows merge. */
    TableState state() {
        return state.get();
    }

    String tableName() {
        return hoodieConfig()
                .getStringOrThrow(HoodieWriteConfig.TBL_NAME, "'" + HoodieWriteConfig.TBL_NAME.key() + "' must be set.")
                .trim();
    }

    SchemaEvolution schemas() {
        return new SchemaEvolution(
                parameters,
                table(),
                request.catalogSchema(),
                tableName(),
                request.data().schema());
    }

    private HoodieTableConfig newTableConfig() {
        HoodieConfig options = hoodieConfig();
        HoodieTableVersion version =
                HoodieTableVersion.fromVersionCode(options.getIntOrDefault(HoodieWriteConfig.WRITE_TABLE_VERSION));
        String ordering = ConfigUtils.getOrderingFieldsStrDuringWrite(request.options());
        HoodieTableConfig config = new HoodieTableConfig();
        config.setAll(options.getProps());
        config.setTableVersion(version);
        config.setValue(HoodieTableConfig.TYPE, options.getString(DataSourceWriteOptions.TABLE_TYPE()));
        config.setValue(
                HoodieTableConfig.PARTITION_FIELDS,
                parameters.getOrDefault(
                        DataSourceWriteOptions.PARTITIONPATH_FIELD().key(), ""));
        config.setValue(
                HoodieTableConfig.RECORDKEY_FIELDS,
                parameters.getOrDefault(DataSourceWriteOptions.RECORDKEY_FIELD().key(), ""));
        if (ordering != null) {
            config.setValue(HoodieTableConfig.ORDERING_FIELDS, ordering);
        }
        if (version.greaterThanOrEquals(HoodieTableVersion.NINE)) {
            config.clearValue(HoodieTableConfig.PAYLOAD_CLASS_NAME);
            HoodieTableConfig.inferMergingConfigsForV9TableCreation(
                            RecordMergeMode.getValue(options.getString(HoodieWriteConfig.RECORD_MERGE_MODE)),
                            options.getString(HoodieWriteConfig.WRITE_PAYLOAD_CLASS_NAME),
                            options.getString(HoodieWriteConfig.RECORD_MERGE_STRATEGY_ID),
                            ordering,
                            version)
                    .forEach(config::setValue);
        }
        return config;
    }
}
