package org.apache.hudi.dataframe.shim;

import java.util.Map;
import java.util.Optional;
import org.apache.avro.Schema;
import org.apache.hudi.DataSourceWriteOptions;
import org.apache.hudi.HoodieSchemaUtils;
import org.apache.hudi.common.config.HoodieCommonConfig;
import org.apache.hudi.common.config.HoodieConfig;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.internal.schema.InternalSchema;
import org.apache.hudi.internal.schema.utils.SerDeHelper;
import org.apache.hudi.keygen.factory.HoodieSparkKeyGeneratorFactory;
import org.apache.hudi.util.SparkKeyGenUtils;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The schema that a write leaves the table with. Hudi decides it, but does not hand it to a client that it is given. */
public final class SchemaEvolution {
    private final Map<String, String> parameters;
    private final HoodieConfig options;
    private final @Nullable Schema latest;
    private final Schema incoming;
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
        this.latest = table.flatMap(Schemas::latest).or(() -> catalogSchema).orElse(null);
        // Avro compares record names too, so a table keeps the one that it has.
        this.incoming = Schemas.ofInput(input, tableName, latest);
        this.history = table.map(stored -> HoodieSchemaUtils.getLatestTableInternalSchema(options, stored))
                .orElse(scala.Option.empty());
    }

    public Schema incoming() {
        return incoming;
    }

    /** The table's columns before the write, without the meta columns. */
    public Optional<Schema> before() {
        return Optional.ofNullable(latest).map(Schemas::withoutMetaColumns);
    }

    /** Under schema-on-read, the same with column ids, as JSON. */
    public @Nullable String history() {
        return history.isDefined() ? SerDeHelper.toJson(history.get()) : null;
    }

    public Schema evolved() {
        var evolved = HoodieSchemaUtils.deduceWriterSchema(
                Schemas.hudi(incoming),
                scala.Option.apply(latest == null ? null : Schemas.hudi(latest)),
                internalSchema(),
                Scala.map(parameters));
        HudiInternals.WRITER.validateSchemaForHoodieIsDeleted(evolved);
        return Schemas.avro(evolved);
    }

    /** The part of the writer schema that data files hold. */
    public Schema stored(Schema writerSchema) {
        if (!options.getBooleanOrDefault(HoodieTableConfig.DROP_PARTITION_COLUMNS)) {
            return writerSchema;
        }
        TypedProperties props = options.getProps();
        String partitionColumns = SparkKeyGenUtils.getPartitionColumns(
                HoodieSparkKeyGeneratorFactory.createKeyGenerator(TypedProperties.copy(props)), props, false);
        return Schemas.avro(HudiInternals.WRITER.generateSchemaWithoutPartitionColumns(
                partitionColumns, Schemas.hudi(writerSchema)));
    }

    /** The write's parameters with those of schema-on-read. */
    public Map<String, String> parameters(Schema writerSchema) {
        return parameters(internalSchema(), writerSchema);
    }

    private Map<String, String> parameters(scala.Option<InternalSchema> ids, @Nullable Schema writerSchema) {
        return Scala.javaMap(HudiInternals.WRITER.addSchemaEvolutionParameters(
                Scala.map(parameters),
                ids,
                scala.Option.apply(writerSchema == null ? null : Schemas.hudi(writerSchema))));
    }

    /** The same for a delete, which has no writer schema. */
    public Map<String, String> deleteParameters() {
        return parameters(history, null);
    }

    /** Reconciling with schema-on-read switched on starts a schema history where there is none. */
    private scala.Option<InternalSchema> internalSchema() {
        if (history.isDefined()
                || !Boolean.parseBoolean(options.getString(DataSourceWriteOptions.RECONCILE_SCHEMA()))
                || !options.getBooleanOrDefault(HoodieCommonConfig.SCHEMA_EVOLUTION_ENABLE)) {
            return history;
        }
        return scala.Option.apply(Schemas.withIds(Schemas.withMetaColumns(latest == null ? incoming : latest)));
    }
}
