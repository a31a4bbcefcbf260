package org.apache.hudi.dataframe.shim;

import java.util.Map;
import org.apache.hudi.client.SparkRDDWriteClient;
import org.apache.hudi.common.engine.HoodieEngineContext;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.TableSchemaResolver;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.table.HoodieTable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hudi 1.1's write client, with the mends of Hudi 1.2 that the native writer relies on. */
@SuppressWarnings({"serial", "rawtypes", "unchecked"}) // Never leaves the driver. Hudi's methods have raw types.
public abstract class WriteClientBase<T> extends SparkRDDWriteClient<T> {
    private static final Logger LOG = LoggerFactory.getLogger(WriteClientBase.class);

    protected WriteClientBase(HoodieEngineContext engine, HoodieWriteConfig config) {
        super(engine, config);
    }

    /** The inherited method may take the schema of a clustering, which lacks a column that was added while it ran. */
    @Override
    protected void setWriteSchemaForDeletes(HoodieTableMetaClient table) {
        new TableSchemaResolver(table)
                .getTableAvroSchemaIfPresent(false)
                .ifPresent(schema -> config.setSchema(schema.toString()));
    }

    /** The inherited method leaves the table unaware of the indexes that it has built. */
    @Override
    protected void initMetadataTable(Option<String> instant, HoodieTableMetaClient table) {
        super.initMetadataTable(instant, table);
        table.reloadTableConfig();
    }

    @Override
    protected void mayBeCleanAndArchive(HoodieTable table) {
        afterCommit(() -> super.mayBeCleanAndArchive(table));
    }

    @Override
    protected void runTableServicesInline(
            HoodieTable table, HoodieCommitMetadata commit, Option<Map<String, String>> extraMetadata) {
        afterCommit(() -> super.runTableServicesInline(table, commit, extraMetadata));
    }

    /** Obeys {@link HudiLine#IGNORE_FAILURES_AFTER_COMMIT}. */
    private void afterCommit(Runnable service) {
        try {
            service.run();
        } catch (Exception e) {
            if (!config.getBooleanOrDefault(HudiLine.IGNORE_FAILURES_AFTER_COMMIT)) {
                throw e;
            }
            LOG.error("The rows are committed to {}, but a table service has failed.", basePath, e);
        }
    }
}
