package org.apache.hudi.dataframe.rows.schema;

import java.io.Serializable;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.dataframe.shim.AvroTypes;
import org.apache.hudi.exception.SchemaCompatibilityException;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * A place in the writer schema that values go to: a column, or a field, element or map value inside one.
 *
 * @param schema without the union that makes it nullable
 * @param exact whether a value must be refused where the new type would round it
 */
record SchemaPlace(String path, Schema schema, DataType type, boolean nullable, boolean exact) implements Serializable {
    static SchemaPlace column(Schema.Field field, DataType type) {
        return at(field.name(), field.schema(), type, false);
    }

    static SchemaPlace exactColumn(Schema.Field field, DataType type) {
        return at(field.name(), field.schema(), type, true);
    }

    SchemaPlace child(String name, Schema childSchema, DataType childType) {
        return at(path + "." + name, childSchema, childType, exact);
    }

    private static SchemaPlace at(String path, Schema schema, DataType type, boolean exact) {
        List<Schema> branches = schema.isUnion()
                ? schema.getTypes().stream()
                        .filter(branch -> !branch.isNullable())
                        .toList()
                : List.of(schema);
        return new SchemaPlace(path, branches.size() == 1 ? branches.get(0) : schema, type, schema.isNullable(), exact);
    }

    /** The Catalyst value of this place's field for input that lacks it. */
    @Nullable
    Object defaultOf(Schema.Field field) {
        Object value = field.hasDefaultValue() ? GenericData.get().getDefaultValue(field) : null;
        if (value != null) {
            return AvroTypes.toCatalyst(value, schema, type);
        }
        if (!nullable) {
            throw missingRefused();
        }
        return null;
    }

    SchemaCompatibilityException missingRefused() {
        return new SchemaCompatibilityException(
                Refusal.MISSING_COLUMN.message("Field " + path + " has no default value and is non-nullable"));
    }

    SchemaCompatibilityException nullRefused() {
        return new SchemaCompatibilityException(Refusal.NULL_VALUE.message(
                "Cannot write null to column '" + path + "': the table's schema does not allow it"));
    }

    SchemaCompatibilityException valueRefused(Object value, DataType source, RuntimeException cause) {
        return new SchemaCompatibilityException(
                Refusal.BAD_VALUE.message("Cannot write the " + source.simpleString() + " value '" + value
                        + "' to column '" + path + "' of type " + type.simpleString() + ": " + cause.getMessage()),
                cause);
    }

    @Override
    public String toString() {
        return path;
    }
}
