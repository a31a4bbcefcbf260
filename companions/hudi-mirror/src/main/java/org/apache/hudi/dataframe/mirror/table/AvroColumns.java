package org.apache.hudi.dataframe.mirror.table;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.TableSchemaResolver;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.exception.HoodieException;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Turns a table's Avro schema into the types that both mirrors have, and refuses the others. */
final class AvroColumns {
    private final Set<String> inMillis = new HashSet<>();

    private AvroColumns() {}

    /** A table that has no schema yet has only the meta columns. */
    static Columns of(HoodieTableMetaClient table) throws ReflectiveOperationException {
        Optional<Schema> schema = latest(table);
        AvroColumns converter = new AvroColumns();
        List<StructField> fields = new ArrayList<>();
        if (table.getTableConfig().populateMetaFields() || schema.isEmpty()) {
            HoodieRecord.HOODIE_META_COLUMNS.forEach(
                    name -> fields.add(DataTypes.createStructField(name, DataTypes.StringType, true)));
        }
        schema.ifPresent(row -> fields.addAll(List.of(converter.struct(row, "").fields())));
        return new Columns(DataTypes.createStructType(fields), converter.inMillis);
    }

    /** Hudi 1.2 renamed the method and changed its result, which in either release prints as Avro's JSON. */
    private static Optional<Schema> latest(HoodieTableMetaClient table) throws ReflectiveOperationException {
        Method method = Arrays.stream(TableSchemaResolver.class.getMethods())
                .filter(candidate -> candidate.getName().matches("getTable(Avro)?SchemaIfPresent"))
                .findAny()
                .orElseThrow(() -> new NoSuchMethodException("TableSchemaResolver.getTableSchemaIfPresent"));
        Option<?> schema = (Option<?>) method.invoke(new TableSchemaResolver(table), /* includeMetadataFields */ false);
        return schema.toJavaOptional()
                .map(json -> new Schema.Parser().setValidateDefaults(false).parse(json.toString()))
                .filter(row -> row.getType() == Schema.Type.RECORD);
    }

    private StructType struct(Schema record, String name) {
        return DataTypes.createStructType(record.getFields().stream()
                .map(field -> DataTypes.createStructField(
                        field.name(), type(field.schema(), Columns.join(name, field.name())), true))
                .toList());
    }

    private DataType type(Schema schema, String name) {
        String logical = schema.getProp("logicalType");
        if (logical != null) {
            return logical(schema, logical, name);
        }
        return switch (schema.getType()) {
            case BOOLEAN -> DataTypes.BooleanType;
            case INT -> DataTypes.IntegerType;
            case LONG -> DataTypes.LongType;
            case FLOAT -> DataTypes.FloatType;
            case DOUBLE -> DataTypes.DoubleType;
            case STRING, ENUM -> DataTypes.StringType;
            case BYTES, FIXED -> DataTypes.BinaryType;
            case RECORD -> struct(schema, name);
            case ARRAY -> DataTypes.createArrayType(type(schema.getElementType(), name));
            case MAP -> DataTypes.createMapType(DataTypes.StringType, type(schema.getValueType(), name));
            case UNION -> {
                List<Schema> branches = schema.getTypes().stream()
                        .filter(branch -> branch.getType() != Schema.Type.NULL)
                        .toList();
                if (branches.size() != 1) {
                    throw unsupported(name, "union");
                }
                yield type(branches.get(0), name);
            }
            case NULL -> throw unsupported(name, "null");
        };
    }

    private DataType logical(Schema schema, String logical, String name) {
        if (logical.endsWith("timestamp-millis")) {
            inMillis.add(name);
        }
        if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal
                && decimal.getPrecision() <= DecimalType.MAX_PRECISION()) {
            return DataTypes.createDecimalType(decimal.getPrecision(), decimal.getScale());
        }
        return switch (logical) {
            case "date" -> DataTypes.DateType;
            case "timestamp-millis", "timestamp-micros" -> DataTypes.TimestampType;
            case "local-timestamp-millis", "local-timestamp-micros" -> DataTypes.TimestampNTZType;
            case "uuid" -> DataTypes.StringType;
            default -> throw unsupported(name, logical);
        };
    }

    private static HoodieException unsupported(String name, String type) {
        return Refusal.COLUMN_TYPE.of(
                "The column %s has the type %s, which cannot be mirrored. Store it as another type, such as string or binary.",
                name, type);
    }
}
