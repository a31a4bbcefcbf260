package org.apache.hudi.dataframe.mirror.footer;

import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hudi.dataframe.mirror.table.Columns;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.EnumLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.ListLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.StringLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Pairs the columns of one file with the table's, by name, as the mirrors' readers will. */
final class FileColumns {
    /** Each column's statistics are in every entry of the metadata, so a wide table has them for its first only. */
    private static final int MOST_RANGES = 100;

    /** From these on, Spark's old and new calendars agree. */
    private static final long FIRST_GREGORIAN_DAY = LocalDate.of(1582, 10, 15).toEpochDay();

    private static final long FIRST_AGREED_MICROS =
            Instant.parse("1900-01-01T00:00:00Z").toEpochMilli() * 1000;

    final List<Flaw> flaws = new ArrayList<>();
    final List<ColumnRange> ranges = new ArrayList<>();

    private final Columns table;
    private final ParquetMetadata footer;
    private final boolean hybridCalendar;
    /** By identity, since equal leaves can lie in different groups. */
    private final IdentityHashMap<Type, Integer> ordinals = new IdentityHashMap<>();

    FileColumns(Columns table, ParquetMetadata footer) {
        this.table = table;
        this.footer = footer;
        Map<String, String> entries = footer.getFileMetaData().getKeyValueMetaData();
        this.hybridCalendar = entries.containsKey("org.apache.spark.legacyDateTime")
                || entries.getOrDefault("org.apache.spark.version", "").matches("[12]\\..*");
        MessageType schema = footer.getFileMetaData().getSchema();
        schema.getColumns().forEach(leaf -> ordinals.put(leaf.getPrimitiveType(), ordinals.size()));
        matchFields("", table.row(), schema, Place.IN_ROW);
        findIds("", schema);
    }

    private void findIds(String parent, GroupType group) {
        for (Type field : group.getFields()) {
            String name = Columns.join(parent, field.getName());
            if (field.getId() != null) {
                flaws.add(new Flaw(Flaw.Kind.FIELD_ID, name, ""));
            } else if (!field.isPrimitive()) {
                findIds(name, field.asGroupType());
            }
        }
    }

    private enum Place {
        IN_ROW,
        IN_COLLECTION
    }

    private void matchFields(String parent, StructType wanted, GroupType stored, Place place) {
        for (StructField field : wanted.fields()) {
            String name = Columns.join(parent, field.name());
            if (stored.containsField(field.name())) {
                match(name, field.dataType(), stored.getType(field.name()), place);
                continue;
            }
            for (Type other : stored.getFields()) {
                if (other.getName().equalsIgnoreCase(field.name())) {
                    flaws.add(new Flaw(Flaw.Kind.OTHER_CASE, name, other.getName()));
                    match(name, field.dataType(), other, place);
                }
            }
        }
    }

    private void match(String name, DataType wanted, Type stored, Place place) {
        LogicalTypeAnnotation annotation = stored.getLogicalTypeAnnotation();
        if (stored.isPrimitive()) {
            matchLeaf(name, wanted, stored.asPrimitiveType(), place);
        } else if (wanted instanceof StructType struct && annotation == null) {
            matchFields(name, struct, stored.asGroupType(), place);
        } else if (wanted instanceof ArrayType list && annotation instanceof ListLogicalTypeAnnotation) {
            matchElements(name, list, stored.asGroupType());
        } else if (wanted instanceof MapType map
                && annotation != null
                && !(annotation instanceof ListLogicalTypeAnnotation)) {
            match(
                    name,
                    map.valueType(),
                    stored.asGroupType().getType(0).asGroupType().getType(1),
                    Place.IN_COLLECTION);
        } else {
            flaws.add(new Flaw(Flaw.Kind.OTHER_TYPE, name, "a group, where the table has " + wanted.simpleString()));
        }
    }

    /** By Parquet's rules, the repeated field is the element itself unless it is a group of one that has no legacy name. */
    private void matchElements(String name, ArrayType wanted, GroupType list) {
        Type element = list.getType(0);
        if (element.isPrimitive()
                || element.asGroupType().getFieldCount() != 1
                || List.of("array", list.getName() + "_tuple").contains(element.getName())) {
            flaws.add(new Flaw(Flaw.Kind.TWO_LEVEL_LIST, name, ""));
        } else {
            element = element.asGroupType().getType(0);
        }
        match(name, wanted.elementType(), element, Place.IN_COLLECTION);
    }

    private void matchLeaf(String name, DataType wanted, PrimitiveType stored, Place place) {
        DataType found = typeOf(stored);
        String both = (found.equals(DataTypes.NullType) ? "'" + stored + "'" : found.simpleString())
                + ", where the table has " + wanted.simpleString();
        if (!found.equals(wanted)) {
            boolean widens = widens(found, wanted);
            flaws.add(new Flaw(widens ? Flaw.Kind.NARROWER_TYPE : Flaw.Kind.OTHER_TYPE, name, both));
            if (!widens) {
                return;
            }
        }
        if (stored.getLogicalTypeAnnotation() instanceof TimestampLogicalTypeAnnotation time) {
            boolean inMillis = time.getUnit() == LogicalTypeAnnotation.TimeUnit.MILLIS;
            if (inMillis && place == Place.IN_ROW) {
                flaws.add(new Flaw(Flaw.Kind.MILLISECONDS, name, ""));
            }
            // Old releases of Hudi marked milliseconds as microseconds, which only Hudi's reader puts right.
            if (!inMillis && table.inMillis().contains(name)) {
                flaws.add(new Flaw(Flaw.Kind.OTHER_TYPE, name, "microseconds, where the table has milliseconds"));
            }
        }
        ColumnRange range =
                ColumnRange.of(name, wanted, footer.getBlocks(), Objects.requireNonNull(ordinals.get(stored)));
        if (hybridCalendar && mayBeAncient(range)) {
            flaws.add(new Flaw(Flaw.Kind.HYBRID_CALENDAR, name, ""));
        }
        if (place == Place.IN_ROW && ranges.size() < MOST_RANGES) {
            ranges.add(range);
        }
    }

    private boolean mayBeAncient(ColumnRange range) {
        boolean isDate = range.type().equals(DataTypes.DateType);
        if (!isDate && !range.type().equals(DataTypes.TimestampType)) {
            return false;
        }
        return range.lower() instanceof Number lower
                ? lower.longValue() < (isDate ? FIRST_GREGORIAN_DAY : FIRST_AGREED_MICROS)
                : !Objects.equals(
                        range.nulls(),
                        footer.getBlocks().stream()
                                .mapToLong(BlockMetaData::getRowCount)
                                .sum());
    }

    /** Not from float to double, where Hudi reads 1.1 and Iceberg 1.100000023841858. */
    private static boolean widens(DataType from, DataType to) {
        return (from.equals(DataTypes.IntegerType) && to.equals(DataTypes.LongType))
                || (from instanceof DecimalType few
                        && to instanceof DecimalType many
                        && few.scale() == many.scale()
                        && few.precision() < many.precision());
    }

    /** The null type for what no table's column can be. */
    private static DataType typeOf(PrimitiveType stored) {
        LogicalTypeAnnotation annotation = stored.getLogicalTypeAnnotation();
        if (annotation == null || (annotation instanceof IntLogicalTypeAnnotation integer && integer.isSigned())) {
            return switch (stored.getPrimitiveTypeName()) {
                case BOOLEAN -> DataTypes.BooleanType;
                case INT32 -> DataTypes.IntegerType;
                case INT64 -> DataTypes.LongType;
                case FLOAT -> DataTypes.FloatType;
                case DOUBLE -> DataTypes.DoubleType;
                case INT96 -> DataTypes.TimestampType;
                case BINARY, FIXED_LEN_BYTE_ARRAY -> DataTypes.BinaryType;
            };
        }
        if (annotation instanceof StringLogicalTypeAnnotation || annotation instanceof EnumLogicalTypeAnnotation) {
            return DataTypes.StringType;
        }
        if (annotation instanceof DecimalLogicalTypeAnnotation decimal
                && decimal.getPrecision() <= DecimalType.MAX_PRECISION()) {
            return DataTypes.createDecimalType(decimal.getPrecision(), decimal.getScale());
        }
        if (annotation instanceof TimestampLogicalTypeAnnotation time
                && time.getUnit() != LogicalTypeAnnotation.TimeUnit.NANOS) {
            return time.isAdjustedToUTC() ? DataTypes.TimestampType : DataTypes.TimestampNTZType;
        }
        return annotation instanceof DateLogicalTypeAnnotation ? DataTypes.DateType : DataTypes.NullType;
    }
}
