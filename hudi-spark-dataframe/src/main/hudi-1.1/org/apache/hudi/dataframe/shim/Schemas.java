package org.apache.hudi.dataframe.shim;

import java.util.List;
import java.util.Optional;
import org.apache.avro.Schema;
import org.apache.hudi.AvroConversionUtils;
import org.apache.hudi.avro.AvroSchemaUtils;
import org.apache.hudi.avro.HoodieAvroUtils;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.TableSchemaResolver;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.exception.HoodieException;
import org.apache.hudi.internal.schema.InternalSchema;
import org.apache.hudi.internal.schema.convert.AvroInternalSchemaConverter;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** The jar holds schemas as Avro's, as Hudi 1.1 does. These convert them by that release's rules. */
public final class Schemas {
    private Schemas() {}

    /** This release has no logical types of its own. */
    public static void registerTypes() {}

    /** In the form that this release's methods take. */
    public static Schema hudi(Schema schema) {
        return schema;
    }

    static Schema avro(Schema schema) {
        return schema;
    }

    public static Schema parse(String json) {
        return new Schema.Parser().parse(json);
    }

    public static StructType sparkRow(Schema schema) {
        return AvroConversionUtils.convertAvroSchemaToStructType(schema);
    }

    public static DataType sparkType(Schema schema) {
        return AvroConversionUtils.convertAvroSchemaToDataType(schema);
    }

    public static Schema avro(DataType type, String name) {
        return AvroConversionUtils.convertStructTypeToAvroSchema(type, name, "hoodie");
    }

    /** With the record name that Hudi derives from the table's name. */
    public static Schema ofTable(StructType columns, String table) {
        return ofInput(columns, table, null);
    }

    /** A write's columns, under the record name of the table's schema if it has one. */
    @SuppressWarnings("deprecation") // The legacy writer names its records by that function.
    static Schema ofInput(StructType columns, String table, @Nullable Schema stored) {
        Tuple2<String, String> name = stored == null
                ? AvroConversionUtils.getAvroRecordNameAndNamespace(table)
                : new Tuple2<>(stored.getName(), stored.getNamespace());
        return AvroConversionUtils.convertStructTypeToAvroSchema(columns, name._1(), name._2());
    }

    /** A query's columns as this release's statements write them, which is without regard to the table's. */
    public static StructType aligned(StructType query, StructType table, SQLConf conf) {
        return query;
    }

    public static Schema withMetaColumns(Schema schema) {
        return HoodieAvroUtils.addMetadataFields(schema, false);
    }

    public static Schema withoutMetaColumns(Schema schema) {
        return HoodieAvroUtils.removeMetadataFields(schema);
    }

    /** As schema-on-read describes it. */
    static InternalSchema withIds(Schema schema) {
        return AvroInternalSchemaConverter.convert(schema);
    }

    public static Schema withoutIds(InternalSchema schema, String name) {
        return AvroInternalSchemaConverter.convert(schema, name);
    }

    public static Schema projection(Schema schema, List<String> columns) {
        return HoodieAvroUtils.generateProjectionSchema(schema, columns);
    }

    /** Without the union that makes it nullable. */
    public static Schema nonNull(Schema schema) {
        return schema.isUnion() && schema.isNullable() && schema.getTypes().size() == 2
                ? AvroSchemaUtils.getNonNullTypeFromUnion(schema)
                : schema;
    }

    /** The non-null type of a field that is named with dots. */
    public static Optional<Schema> nested(Schema row, String path) {
        Optional<Schema> found = Optional.of(row);
        for (String name : path.split("\\.", -1)) {
            found = found.filter(parent -> parent.getType() == Schema.Type.RECORD)
                    .map(parent -> parent.getField(name))
                    .map(field -> nonNull(field.schema()));
        }
        return found;
    }

    /** Empty, since this release has no vectors, variants or blobs. */
    public static Optional<String> hudisOwnType(Schema schema) {
        return Optional.empty();
    }

    /** The table's columns as of a commit, without the meta columns. */
    public static Schema atCommit(HoodieTableMetaClient table, HoodieInstant commit) {
        try {
            return new TableSchemaResolver(table).getTableAvroSchema(commit, false);
        } catch (Exception e) {
            throw new HoodieException("Cannot read the schema of commit " + commit.requestedTime(), e);
        }
    }

    /** The same as of the latest commit that has a schema. */
    public static Optional<Schema> latest(HoodieTableMetaClient table) {
        try {
            return new TableSchemaResolver(table)
                    .getTableAvroSchemaFromLatestCommit(false)
                    .toJavaOptional();
        } catch (Exception e) {
            throw new HoodieException("Cannot read the schema of " + table.getBasePath(), e);
        }
    }
}
