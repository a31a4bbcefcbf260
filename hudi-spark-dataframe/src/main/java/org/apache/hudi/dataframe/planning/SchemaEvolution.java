package org.apache.hudi.dataframe.planning;

import java.util.Map;
import java.util.Optional;
import org.apache.hudi.DataSourceWriteOptions;
import org.apache.hudi.HoodieSchemaConversionUtils;
import org.apache.hudi.HoodieSparkSqlWriterInternal;
import org.apache.hudi.common.config.HoodieCommonConfig;
import org.apache.hudi.common.config.HoodieConfig;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.schema.HoodieSchemaUtils;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.TableSchemaResolver;
import org.apache.hudi.dataframe.plan.StoredSchema;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.hudi.exception.HoodieException;
import org.apache.hudi.internal.schema.InternalSchema;
import org.apache.hudi.internal.schema.convert.InternalSchemaConverter;
import org.apache.hudi.internal.schema.utils.SerDeHelper;
import org.apache.hudi.keygen.factory.HoodieSparkKeyGeneratorFactory;
import org.apache.hudi.util.SparkKeyGenUtils;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** The schema that a write leaves the table with. Hudi decides it, but does not hand it to a client that it is given. */
final class SchemaEvolution {
    private final WriteTarget target;
    private final @Nullable HoodieSchema latest;
    private final HoodieSchema incoming;
    private final scala.Option<InternalSchema> history;

    SchemaEvolution(WriteTarget target, String tableName, StructType input) {
        this.target = target;
        this.latest = target.table()
                .flatMap(SchemaEvolution::latestSchema)
                .or(() -> target.request().catalogSchema())
                .orElse(null);
        // Avro compares record names too, so a table keeps the one that it has.
        Tuple2<String, String> name = latest == null
                ? HoodieSchemaConversionUtils.getRecordNameAndNamespace(tableName)
                : new Tuple2<>(latest.getName(), latest.getNamespace().orElse(null));
        this.incoming = HoodieSchemaConversionUtils.convertUserStructTypeToHoodieSchema(input, name._1(), name._2());
        this.history = target.table()
                .map(table ->
                        org.apache.hudi.HoodieSchemaUtils.getLatestTableInternalSchema(target.hoodieConfig(), table))
                .orElse(scala.Option.empty());
    }

    private static Optional<HoodieSchema> latestSchema(HoodieTableMetaClient table) {
        try {
            return new TableSchemaResolver(table)
                    .getTableSchemaFromLatestCommit(false)
                    .toJavaOptional();
        } catch (Exception e) {
            throw new HoodieException("Cannot read the schema of " + table.getBasePath(), e);
        }
    }

    HoodieSchema incoming() {
        return incoming;
    }

    /** Empty for a new table. */
    Optional<StoredSchema> before() {
        return target.table()
                .flatMap(table -> Optional.ofNullable(latest))
                .map(schema -> new StoredSchema(
                        HoodieSchemaUtils.removeMetadataFields(schema),
                        history.isDefined() ? SerDeHelper.toJson(history.get()) : null));
    }

    HoodieSchema evolved() {
        HoodieSchema evolved = org.apache.hudi.HoodieSchemaUtils.deduceWriterSchema(
                incoming, scala.Option.apply(latest), internalSchema(), Scala.map(target.parameters()));
        new HoodieSparkSqlWriterInternal().validateSchemaForHoodieIsDeleted(evolved);
        return evolved;
    }

    /** The part of the writer schema that data files hold. */
    HoodieSchema stored(HoodieSchema writerSchema) {
        HoodieConfig options = target.hoodieConfig();
        if (!options.getBooleanOrDefault(HoodieTableConfig.DROP_PARTITION_COLUMNS)) {
            return writerSchema;
        }
        TypedProperties props = options.getProps();
        String partitionColumns = SparkKeyGenUtils.getPartitionColumns(
                HoodieSparkKeyGeneratorFactory.createKeyGenerator(TypedProperties.copy(props)), props, false);
        return new HoodieSparkSqlWriterInternal().generateSchemaWithoutPartitionColumns(partitionColumns, writerSchema);
    }

    /** The write's parameters with those of schema-on-read; a delete has no writer schema. */
    Map<String, String> parameters(@Nullable HoodieSchema writerSchema) {
        return Scala.javaMap(new HoodieSparkSqlWriterInternal()
                .addSchemaEvolutionParameters(
                        Scala.map(target.parameters()),
                        writerSchema == null ? history : internalSchema(),
                        scala.Option.apply(writerSchema)));
    }

    /** Reconciling with schema-on-read switched on starts a schema history where there is none. */
    private scala.Option<InternalSchema> internalSchema() {
        HoodieConfig options = target.hoodieConfig();
        if (history.isDefined()
                || !Boolean.parseBoolean(options.getString(DataSourceWriteOptions.RECONCILE_SCHEMA()))
                || !options.getBooleanOrDefault(HoodieCommonConfig.SCHEMA_EVOLUTION_ENABLE)) {
            return history;
        }
        return scala.Option.apply(InternalSchemaConverter.convert(
                HoodieSchemaUtils.addMetadataFields(latest == null ? incoming : latest)));
    }
}
