package org.apache.hudi.dataframe.rows.schema;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.avro.Schema;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.UserDefinedType;
import org.jspecify.annotations.Nullable;

/** Rebuilds structs, arrays and maps whose insides differ from the writer schema or need checking against it. */
final class Conversions {
    private Conversions() {}

    /** Empty when every non-null value of the source type fits the target as it is. */
    static Optional<RowFunction> between(DataType source, SchemaPlace target) {
        if (source instanceof UserDefinedType<?> custom) {
            return Optional.of(between(custom.sqlType(), target).orElseGet(Unchanged::new));
        }
        Schema schema = target.schema();
        if (source instanceof StructType struct && schema.getType() == Schema.Type.RECORD) {
            return struct(struct, target);
        }
        if (source instanceof ArrayType array && schema.getType() == Schema.Type.ARRAY) {
            SchemaPlace element =
                    target.child("element", schema.getElementType(), ((ArrayType) target.type()).elementType());
            Item item = Item.of(array.elementType(), array.containsNull(), element);
            return item.fits() ? Optional.empty() : Optional.of(new ToArray(item));
        }
        if (source instanceof MapType map && schema.getType() == Schema.Type.MAP) {
            SchemaPlace value = target.child("value", schema.getValueType(), ((MapType) target.type()).valueType());
            Item item = Item.of(map.valueType(), map.valueContainsNull(), value);
            return item.fits() ? Optional.empty() : Optional.of(new ToMap(new ToArray(item)));
        }
        return ScalarConversion.between(source, target);
    }

    private static Optional<RowFunction> struct(StructType source, SchemaPlace target) {
        List<String> names = List.of(source.fieldNames());
        StructField[] targets = ((StructType) target.type()).fields();
        List<Member> members = new ArrayList<>();
        boolean fits = names.size() == targets.length;
        for (Schema.Field field : target.schema().getFields()) {
            SchemaPlace place = target.child(field.name(), field.schema(), targets[field.pos()].dataType());
            int ordinal = names.indexOf(field.name());
            if (ordinal < 0) {
                boolean required = !place.nullable() && !field.hasDefaultValue();
                members.add(required ? new Required(place) : new Defaulted(place.defaultOf(field)));
                fits = false;
            } else {
                StructField from = source.fields()[ordinal];
                Item item = Item.of(from.dataType(), from.nullable(), place);
                members.add(new Present(ordinal, item));
                fits &= ordinal == field.pos() && item.fits();
            }
        }
        return fits ? Optional.empty() : Optional.of(new ToStruct(members));
    }

    /** One value inside a struct, array or map. */
    private record Item(
            DataType source,
            boolean nullable,
            SchemaPlace target,
            @Nullable RowFunction conversion) implements Serializable {
        static Item of(DataType source, boolean nullable, SchemaPlace target) {
            return new Item(source, nullable, target, between(source, target).orElse(null));
        }

        boolean fits() {
            return conversion == null && (target.nullable() || !nullable);
        }

        @Nullable
        Object read(SpecializedGetters container, int ordinal) {
            if (!container.isNullAt(ordinal)) {
                Object value = container.get(ordinal, source);
                return conversion == null ? value : conversion.apply(value);
            }
            if (!target.nullable()) {
                throw target.nullRefused();
            }
            return null;
        }
    }

    private interface Member extends Serializable {
        @Nullable
        Object read(InternalRow struct);
    }

    private record Present(int ordinal, Item item) implements Member {
        @Override
        public @Nullable Object read(InternalRow struct) {
            return item.read(struct, ordinal);
        }
    }

    private record Defaulted(@Nullable Object value) implements Member {
        @Override
        public @Nullable Object read(InternalRow struct) {
            return value;
        }
    }

    /** Refused row by row, because a struct that is null needs none of its fields. */
    private record Required(SchemaPlace target) implements Member {
        @Override
        public Object read(InternalRow struct) {
            throw target.missingRefused();
        }
    }

    private record ToStruct(List<Member> members) implements RowFunction {
        @Override
        public InternalRow apply(Object struct) {
            @Nullable Object[] values = new Object[members.size()];
            for (int i = 0; i < values.length; i++) {
                values[i] = members.get(i).read((InternalRow) struct);
            }
            return new GenericInternalRow(values);
        }
    }

    private record ToArray(Item element) implements RowFunction {
        @Override
        public ArrayData apply(Object value) {
            ArrayData array = (ArrayData) value;
            @Nullable Object[] elements = new Object[array.numElements()];
            for (int i = 0; i < elements.length; i++) {
                elements[i] = element.read(array, i);
            }
            return new GenericArrayData(elements);
        }
    }

    private record ToMap(ToArray values) implements RowFunction {
        @Override
        public MapData apply(Object value) {
            MapData map = (MapData) value;
            return new ArrayBasedMapData(map.keyArray(), values.apply(map.valueArray()));
        }
    }

    /** Changes only the declared type. */
    private record Unchanged() implements RowFunction {
        @Override
        public Object apply(Object value) {
            return value;
        }
    }
}
