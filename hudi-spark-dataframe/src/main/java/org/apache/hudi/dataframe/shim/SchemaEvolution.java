package org.apache.hudi.dataframe.shim;

import java.util.Map;
import java.util.Optional;
import org.apache.avro.Schema;
import org.apache.hudi.DataSourceWriteOptions;
import org.apache.hudi.HoodieSchemaConversionUtils;
import org.apache.hudi.common.config.HoodieCommonConfig;
import org.apache.hudi.common.config.HoodieConfig;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.schema.HoodieSchemaUtils;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.internal.schema.InternalSchema;
import org.apache.hudi.internal.schema.convert.InternalSchemaConverter;
import org.apache.hudi.internal.schema.utils.SerDeHelper;
import org.apache.hudi.keygen.factory.HoodieSparkKeyGeneratorFactory;
import org.apache.hudi.util.SparkKeyGenUtils;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** The schema that a write leaves the table with. Hudi decides it, but does not hand it to a client that it is given. */
public final class SchemaEvolution {
    private final Map<String, String> parameters;
    private final HoodieConfig options;
    private final @Nullable HoodieSchema latest;
    private final HoodieSchema incoming;
    private final scala.Option<InternalSchema> history;

    /** The catalog's schema counts for a table that has no commit yet. */
    public SchemaEvolution(
            Map<String, String> parameters,
            Optional<HoodieTableMetaClient> table,
            Optional<Schema> catalogSchema,
            String tableName,
            StructType input) {
        this.parameters = parameters;
        this.options = new HoodieConfig(TypedProperties.fromMap(parameters));
        this.latest = table.flatMap(Schemas::latest)
                .or(() -> catalogSchema)
                .map(Schemas::hudi)
                .orElse(null);
        // Avro compares record names too, so a table keeps the one that it has.
        Tuple2<String, String> name = latest == null
                ? HoodieSchemaConversionUtils.getRecordNameAndNamespace(tableName)
                : new Tuple2<>(latest.getName(), latest.getNamespace().orElse(null));
        this.incoming = HoodieSchemaConversionUtils.convertUserStructTypeToHoodieSchema(input, name._1(), name._2());
        this.history = table.map(
                        stored -> org.apache.hudi.HoodieSchemaUtils.getLatestTableInternalSchema(options, stored))
                .orElse(scala.Option.empty());
    }

    public Schema incoming() {
        return incoming.toAvroSchema();
    }

    /** The table's columns before the write, without the meta columns. */
    public Optional<Schema> before() {
        return Optional.ofNullable(latest)
                .map(schema -> HoodieSchemaUtils.removeMetadataFields(schema).toAvroSchema());
    }

    /** Under schema-on-read, the same with column ids, as JSON. */
    public @Nullable String history() {
        return history.isDefined() ? SerDeHelper.toJson(history.get()) : null;
    }

    public Schema evolved() {
        HoodieSchema evolved = org.apache.hudi.HoodieSchemaUtils.deduceWriterSchema(
                incoming, scala.Option.apply(latest), internalSchema(), Scala.map(parameters));
        HudiInternals.WRITER.validateSchemaForHoodieIsDeleted(evolved);
        return evolved.toAvroSchema();
    }

    /** The part of the writer schema that data files hold. */
    public Schema stored(Schema writerSchema) {
        if (!options.getBooleanOrDefault(HoodieTableConfig.DROP_PARTITION_COLUMNS)) {
            return writerSchema;
        }
        TypedProperties props = options.getProps();
        String partitionColumns = SparkKeyGenUtils.getPartitionColumns(
                HoodieSparkKeyGeneratorFactory.createKeyGenerator(TypedProperties.copy(props)), props, false);
        return HudiInternals.WRITER
                .generateSchemaWithoutPartitionColumns(partitionColumns, Schemas.hudi(writerSchema))
                .toAvroSchema();
    }

    /** The write's parameters with those of schema-on-read. */
    public Map<String, String> parameters(Schema writerSchema) {
        return parameters(internalSchema(), scala.Option.apply(Schemas.hudi(writerSchema)));
    }

    private Map<String, String> parameters(scala.Option<InternalSchema> ids, scala.Option<HoodieSchema> writerSchema) {
        return Scala.javaMap(
                HudiInternals.WRITER.addSchemaEvolutionParameters(Scala.map(parameters), ids, writerSchema));
    }

    /** The same for a delete, which has no writer schema. */
    public Map<String, String> deleteParameters() {
        return parameters(history, scala.Option.empty());
    }

    /** Reconciling with schema-on-read switched on starts a schema history where there is none. */
    private scala.Option<InternalSchema> internalSchema() {
        if (history.isDefined()
                || !Boolean.parseBoolean(options.getString(DataSourceWriteOptions.RECONCILE_SCHEMA()))
                || !options.getBooleanOrDefault(HoodieCommonConfig.SCHEMA_EVOLUTION_ENABLE)) {
            return history;
        }
        return scala.Option.apply(InternalSchemaConverter.convert(
                HoodieSchemaUtils.addMetadataFields(latest == null ? incoming : latest)));
    }
}
