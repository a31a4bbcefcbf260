package org.apache.hudi.dataframe.flink.table;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.flink.util.Preconditions;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.model.HoodieFileFormat;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.TableSchemaResolver;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.exception.TableNotFoundException;
import org.apache.hudi.hadoop.fs.HadoopFSUtils;
import org.apache.hudi.internal.schema.InternalSchema;
import org.apache.hudi.internal.schema.convert.InternalSchemaConverter;
import org.jspecify.annotations.Nullable;

/**
 * A table at one instant, as it is sent to the cluster.
 *
 * @param columnIds the schema that follows renamed and dropped columns, if the table has one
 */
public record PinnedTable(
        String path,
        Map<String, String> hadoopOptions,
        Snapshot snapshot,
        HoodieSchema schema,
        @Nullable InternalSchema columnIds,
        PartitionFolders folders)
        implements Serializable {

    public static PinnedTable open(String path, Map<String, String> hadoopOptions, @Nullable String asOf) {
        HoodieTableMetaClient table = connect(path, hadoopOptions);
        HoodieTableConfig config = table.getTableConfig();
        Preconditions.checkArgument(
                config.getBaseFileFormat() == HoodieFileFormat.PARQUET && !config.isMultipleBaseFileFormatsEnabled(),
                "Only Parquet is supported, but %s has ORC or other base files.",
                path);
        Preconditions.checkArgument(
                !config.getBootstrapBasePath().isPresent(), "A bootstrapped table is not supported: %s.", path);
        Snapshot snapshot = Snapshot.pin(table, asOf);
        TableSchemaResolver schemas = new TableSchemaResolver(table);
        HoodieSchema schema;
        try {
            schema = asOf == null ? schemas.getTableSchema() : schemas.getTableSchema(asOf);
        } catch (Exception e) {
            throw new IllegalArgumentException("The schema of " + path + " cannot be read.", e);
        }
        Option<InternalSchema> columnIds = asOf == null
                ? schemas.getTableInternalSchemaFromCommitMetadata()
                : schemas.getTableInternalSchemaFromCommitMetadata(asOf);
        if (columnIds.isPresent()) {
            schema = InternalSchemaConverter.convert(columnIds.get(), schema.getFullName());
        }
        return new PinnedTable(
                table.getBasePath().toString(),
                hadoopOptions,
                snapshot,
                schema,
                columnIds.orElse(null),
                PartitionFolders.of(config, schema));
    }

    /** The ids of these columns and of the fields within them, by full name. Empty if the table has no ids. */
    public SortedMap<String, Integer> idsOf(List<String> columns) {
        SortedMap<String, Integer> ids = new TreeMap<>();
        if (columnIds != null) {
            for (String field : columnIds.getAllColsFullName()) {
                if (columns.contains(field.split("\\.", 2)[0])) {
                    ids.put(field, columnIds.findIdByName(field));
                }
            }
        }
        return ids;
    }

    public HoodieTableMetaClient connect() {
        return connect(path, hadoopOptions);
    }

    private static HoodieTableMetaClient connect(String path, Map<String, String> hadoopOptions) {
        Configuration hadoop = new Configuration();
        // Hadoop caches file systems with their configuration, which outlives the class loader of a job.
        hadoop.setClassLoader(PinnedTable.class.getClassLoader());
        hadoopOptions.forEach(hadoop::set);
        try {
            return HoodieTableMetaClient.builder()
                    .setConf(HadoopFSUtils.getStorageConf(hadoop))
                    .setBasePath(path)
                    .build();
        } catch (TableNotFoundException e) {
            throw new IllegalArgumentException("There is no Hudi table at the 'path' " + path + ".", e);
        }
    }

    /** Leaves out Hadoop's options, which may hold credentials. */
    @Override
    public String toString() {
        return path + " at " + snapshot.instant();
    }
}
