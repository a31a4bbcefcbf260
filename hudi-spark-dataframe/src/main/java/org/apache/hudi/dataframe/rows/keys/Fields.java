package org.apache.hudi.dataframe.rows.keys;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.hudi.HoodieSchemaConversionUtils;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.schema.HoodieSchemaField;
import org.apache.hudi.common.schema.HoodieSchemaType;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/** Finds the fields that key options name. As in Hudi, a dot steps into a struct and names match with their case. */
final class Fields {
    private final HoodieSchema writerSchema;
    private final Function<String, Optional<Expression>> columns;

    Fields(HoodieSchema writerSchema, Function<String, Optional<Expression>> columns) {
        this.writerSchema = writerSchema;
        this.columns = columns;
    }

    /** The top-level column that holds the field. */
    static String columnOf(String path) {
        int dot = path.indexOf('.');
        return dot < 0 ? path : path.substring(0, dot);
    }

    Optional<Expression> find(String path) {
        List<String> steps = steps(path);
        Optional<Expression> value = columns.apply(steps.get(0));
        for (String step : steps.subList(1, steps.size())) {
            value = value.flatMap(parent -> member(parent, step));
        }
        return value;
    }

    /** The writer schema's say on how the field is stored, or Hudi's default where it has none for that type. */
    HoodieSchema schemaOf(String path, DataType type) {
        Optional<HoodieSchema> schema = Optional.of(writerSchema);
        for (String step : steps(path)) {
            schema = schema.filter(parent -> parent.getType() == HoodieSchemaType.RECORD)
                    .flatMap(parent -> parent.getField(step).toJavaOptional())
                    .map(HoodieSchemaField::getNonNullSchema);
        }
        return schema.filter(found -> DataType.equalsIgnoreNullability(
                        type, HoodieSchemaConversionUtils.convertHoodieSchemaToDataType(found)))
                .orElseGet(() -> HoodieSchemaConversionUtils.convertStructTypeToHoodieSchema(type, "key", "hoodie"));
    }

    private static List<String> steps(String path) {
        return List.of(path.split("\\.", -1));
    }

    private static Optional<Expression> member(Expression parent, String name) {
        int ordinal = parent.dataType() instanceof StructType struct
                ? List.of(struct.fieldNames()).indexOf(name)
                : -1;
        return ordinal < 0 ? Optional.empty() : Optional.of(new GetStructField(parent, ordinal, Option.apply(name)));
    }
}
