package org.apache.hudi.dataframe.shim;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.avro.Schema;
import org.apache.hudi.HoodieSchemaConversionUtils;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.schema.HoodieSchemaType;
import org.apache.hudi.common.schema.HoodieSchemaUtils;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.TableSchemaResolver;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.exception.HoodieException;
import org.apache.hudi.internal.schema.InternalSchema;
import org.apache.hudi.internal.schema.convert.InternalSchemaConverter;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** The jar holds schemas as Avro's, which every release of Hudi shares. These convert them by Hudi 1.2's rules. */
public final class Schemas {
    private Schemas() {}

    /** Hudi registers its logical types with Avro when it first uses a schema. One parsed earlier would lack them. */
    public static void registerTypes() {
        hudi(Schema.create(Schema.Type.NULL));
    }

    /** In the form that this release's methods take. */
    public static HoodieSchema hudi(Schema schema) {
        return HoodieSchema.fromAvroSchema(schema);
    }

    static Schema avro(HoodieSchema schema) {
        return schema.toAvroSchema();
    }

    public static Schema parse(String json) {
        return HoodieSchema.parse(json).toAvroSchema();
    }

    public static StructType sparkRow(Schema schema) {
        return HoodieSchemaConversionUtils.convertHoodieSchemaToStructType(hudi(schema));
    }

    public static DataType sparkType(Schema schema) {
        return HoodieSchemaConversionUtils.convertHoodieSchemaToDataType(hudi(schema));
    }

    public static Schema avro(DataType type, String name) {
        return HoodieSchemaConversionUtils.convertStructTypeToHoodieSchema(type, name, "hoodie")
                .toAvroSchema();
    }

    /** With the record name that Hudi derives from the table's name. */
    public static Schema ofTable(StructType columns, String table) {
        Tuple2<String, String> name = HoodieSchemaConversionUtils.getRecordNameAndNamespace(table);
        return HoodieSchemaConversionUtils.convertStructTypeToHoodieSchema(columns, name._1(), name._2())
                .toAvroSchema();
    }

    /** A write's columns, checked as Hudi checks a user's, under the record name of the table's schema if it has one. */
    static Schema ofInput(StructType columns, String table, @Nullable Schema stored) {
        Tuple2<String, String> name = stored == null
                ? HoodieSchemaConversionUtils.getRecordNameAndNamespace(table)
                : new Tuple2<>(stored.getName(), stored.getNamespace());
        return HoodieSchemaConversionUtils.convertUserStructTypeToHoodieSchema(columns, name._1(), name._2())
                .toAvroSchema();
    }

    /** A query's columns, nullable where the table's are. */
    public static StructType aligned(StructType query, StructType table, SQLConf conf) {
        return HoodieSchemaConversionUtils.alignSchemaWithCatalog(query, table, conf.caseSensitiveAnalysis(), true);
    }

    public static Schema withMetaColumns(Schema schema) {
        return HoodieSchemaUtils.addMetadataFields(hudi(schema), false).toAvroSchema();
    }

    public static Schema withoutMetaColumns(Schema schema) {
        return HoodieSchemaUtils.removeMetadataFields(hudi(schema)).toAvroSchema();
    }

    /** As schema-on-read describes it. */
    static InternalSchema withIds(Schema schema) {
        return InternalSchemaConverter.convert(hudi(schema));
    }

    public static Schema withoutIds(InternalSchema schema, String name) {
        return InternalSchemaConverter.convert(schema, name).toAvroSchema();
    }

    public static Schema projection(Schema schema, List<String> columns) {
        return HoodieSchemaUtils.generateProjectionSchema(hudi(schema), columns).toAvroSchema();
    }

    /** Without the union that makes it nullable. */
    public static Schema nonNull(Schema schema) {
        return hudi(schema).getNonNullType().toAvroSchema();
    }

    /** The non-null type of a field that is named with dots. */
    public static Optional<Schema> nested(Schema row, String path) {
        return hudi(row)
                .getNestedField(path)
                .toJavaOptional()
                .map(field -> field.getRight().schema().getNonNullType().toAvroSchema());
    }

    /** Empty unless the type is a vector, variant or blob, which Hudi stores in a way of its own. */
    public static Optional<String> hudisOwnType(Schema schema) {
        return Optional.of(hudi(schema).getType())
                .filter(Set.of(HoodieSchemaType.VECTOR, HoodieSchemaType.VARIANT, HoodieSchemaType.BLOB)::contains)
                .map(Object::toString);
    }

    /** The table's columns as of a commit, without the meta columns. */
    public static Schema atCommit(HoodieTableMetaClient table, HoodieInstant commit) {
        try {
            return new TableSchemaResolver(table).getTableSchema(commit, false).toAvroSchema();
        } catch (Exception e) {
            throw new HoodieException("Cannot read the schema of commit " + commit.requestedTime(), e);
        }
    }

    /** The same as of the latest commit that has a schema. */
    public static Optional<Schema> latest(HoodieTableMetaClient table) {
        try {
            return new TableSchemaResolver(table)
                    .getTableSchemaFromLatestCommit(false)
                    .toJavaOptional()
                    .map(HoodieSchema::toAvroSchema);
        } catch (Exception e) {
            throw new HoodieException("Cannot read the schema of " + table.getBasePath(), e);
        }
    }
}
