package org.apache.hudi.dataframe.flink.rows;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.Preconditions;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.schema.HoodieSchemaField;

/** The Flink types of a table's columns. */
public final class ColumnTypes {
    private ColumnTypes() {}

    public static RowType all(HoodieSchema table) {
        return select(table, names(table));
    }

    public static RowType select(HoodieSchema table, List<String> columns) {
        return new RowType(
                false,
                columns.stream()
                        .map(name -> new RowType.RowField(name, column(table, name)))
                        .toList());
    }

    /** A column may be declared NOT NULL, as a primary key is, whatever the table says. Its values are checked. */
    public static RowType check(HoodieSchema table, RowType declared) {
        for (RowType.RowField field : declared.getFields()) {
            LogicalType stored = column(table, field.getName());
            Preconditions.checkArgument(
                    holds(field.getType().copy(true), stored),
                    "The column '%s' is declared as %s, but the table has it as %s.",
                    field.getName(),
                    field.getType(),
                    stored);
        }
        return declared;
    }

    private static boolean holds(LogicalType declared, LogicalType stored) {
        List<LogicalType> parts = declared.getChildren();
        if (declared.getTypeRoot() != stored.getTypeRoot() || (stored.isNullable() && !declared.isNullable())) {
            return false;
        }
        if (declared instanceof RowType row && !row.getFieldNames().equals(((RowType) stored).getFieldNames())) {
            return false;
        }
        return parts.isEmpty()
                ? declared.copy(true).equals(stored.copy(true))
                : IntStream.range(0, parts.size())
                        .allMatch(i -> holds(parts.get(i), stored.getChildren().get(i)));
    }

    private static List<String> names(HoodieSchema table) {
        return table.getFields().stream().map(HoodieSchemaField::name).toList();
    }

    /** Always nullable, since a folder can make a partition column null. */
    private static LogicalType column(HoodieSchema table, String name) {
        HoodieSchemaField field = table.getField(name)
                .orElseThrow(() -> new IllegalArgumentException(
                        "The table has no column '" + name + "'. It has " + names(table) + "."));
        return type(field.schema(), name).nullable().getLogicalType();
    }

    private static DataType type(HoodieSchema nullable, String column) {
        HoodieSchema schema = nullable.getNonNullType();
        DataType type =
                switch (schema.getType()) {
                    case BOOLEAN -> DataTypes.BOOLEAN();
                    case INT -> DataTypes.INT();
                    case LONG -> DataTypes.BIGINT();
                    case FLOAT -> DataTypes.FLOAT();
                    case DOUBLE -> DataTypes.DOUBLE();
                    case STRING, ENUM, UUID -> DataTypes.STRING();
                    case BYTES, FIXED -> DataTypes.BYTES();
                    case DATE -> DataTypes.DATE();
                    case DECIMAL ->
                        DataTypes.DECIMAL(
                                ((HoodieSchema.Decimal) schema).getPrecision(),
                                ((HoodieSchema.Decimal) schema).getScale());
                    case TIMESTAMP -> timestamp((HoodieSchema.Timestamp) schema);
                    case ARRAY -> DataTypes.ARRAY(type(schema.getElementType(), column));
                    case MAP -> DataTypes.MAP(DataTypes.STRING().notNull(), type(schema.getValueType(), column));
                    case RECORD, BLOB, VARIANT ->
                        DataTypes.ROW(schema.getFields().stream()
                                .map(field -> DataTypes.FIELD(field.name(), type(field.schema(), column)))
                                .toList());
                    case VECTOR ->
                        DataTypes.ARRAY(element((HoodieSchema.Vector) schema).notNull());
                    case TIME, UNION, NULL ->
                        throw new IllegalArgumentException("The column '" + column + "' has the type "
                                + schema.getType() + ", which is not supported. Leave it out.");
                };
        return nullable.isNullable() ? type : type.notNull();
    }

    private static DataType timestamp(HoodieSchema.Timestamp schema) {
        int digits = schema.getPrecision() == HoodieSchema.TimePrecision.MILLIS ? 3 : 6;
        return schema.isUtcAdjusted() ? DataTypes.TIMESTAMP_LTZ(digits) : DataTypes.TIMESTAMP(digits);
    }

    private static DataType element(HoodieSchema.Vector vector) {
        return switch (vector.getVectorElementType()) {
            case FLOAT -> DataTypes.FLOAT();
            case DOUBLE -> DataTypes.DOUBLE();
            case INT8 -> DataTypes.TINYINT();
        };
    }
}
