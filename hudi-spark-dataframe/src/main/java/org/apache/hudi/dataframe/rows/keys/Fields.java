package org.apache.hudi.dataframe.rows.keys;

import java.util.Optional;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.apache.hudi.dataframe.rows.schema.Columns;
import org.apache.hudi.dataframe.shim.Schemas;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;

/** Finds the fields that key options name. As in Hudi, a dot steps into a struct and names match with their case. */
record Fields(Schema writerSchema, Function<String, Optional<Expression>> columns) {
    /** The top-level column that holds the field. */
    static String columnOf(String path) {
        int dot = path.indexOf('.');
        return dot < 0 ? path : path.substring(0, dot);
    }

    Optional<Expression> find(String path) {
        return Columns.path(columns, path);
    }

    /** The writer schema's say on how the field is stored, or Hudi's default where it has none for that type. */
    Schema schemaOf(String path, DataType type) {
        Optional<Schema> schema = Optional.of(writerSchema);
        for (String step : path.split("\\.", -1)) {
            schema = schema.filter(parent -> parent.getType() == Schema.Type.RECORD)
                    .map(parent -> parent.getField(step))
                    .map(field -> Schemas.nonNull(field.schema()));
        }
        return schema.filter(found -> DataType.equalsIgnoreNullability(type, Schemas.sparkType(found)))
                .orElseGet(() -> Schemas.avro(type, "key"));
    }
}
