package org.apache.hudi.dataframe.parquet;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;
import org.jspecify.annotations.Nullable;

/**
 * Finds, by name, the stored column behind each column of a new schema. Columns may have been moved, dropped or added,
 * nullability and list layout may differ, and a column may have been given another type.
 */
public final class SchemaMatch {
    private final MessageType output;
    private final List<ColumnDescriptor> storedColumns;
    private final IdentityHashMap<PrimitiveType, Integer> storedIndexes = new IdentityHashMap<>();
    private final List<Optional<Origin>> origins = new ArrayList<>();

    private final TypeChanges typeChanges;

    private SchemaMatch(MessageType stored, MessageType output, TypeChanges typeChanges) {
        this.typeChanges = typeChanges;
        this.output = output;
        this.storedColumns = stored.getColumns();
        for (int i = 0; i < storedColumns.size(); i++) {
            storedIndexes.put(storedColumns.get(i).getPrimitiveType(), i);
        }
    }

    /** For a file whose columns have the output's types. */
    public static Optional<SchemaMatch> of(MessageType stored, MessageType output) {
        return of(stored, output, TypeChanges.NONE);
    }

    /** Empty if a type cannot be converted, a required column is new, or a column may have been renamed. */
    public static Optional<SchemaMatch> of(MessageType stored, MessageType output, TypeChanges typeChanges) {
        SchemaMatch match = new SchemaMatch(stored, output, typeChanges);
        return match.matchFields("", stored, output, new Levels(new int[0], 0, 0))
                ? Optional.of(match)
                : Optional.empty();
    }

    public boolean addsColumns() {
        return origins.stream().anyMatch(origin -> origin.isEmpty() || !origin.get().hasValues);
    }

    MessageType output() {
        return output;
    }

    /** Empty for a column under a new top-level field. */
    Optional<Origin> origin(int outputColumn) {
        return origins.get(outputColumn);
    }

    private boolean matchFields(String prefix, GroupType stored, GroupType wanted, Levels levels) {
        boolean drops = stored.getFields().stream().anyMatch(field -> !wanted.containsField(field.getName()));
        for (Type field : wanted.getFields()) {
            if (stored.containsField(field.getName())) {
                Type storedField = stored.getType(field.getName());
                if (storedField.isRepetition(Repetition.REPEATED)
                        || !match(prefix + field.getName(), storedField, field, levels)) {
                    return false;
                }
            } else if (drops || !field.isRepetition(Repetition.OPTIONAL)) {
                return false;
            } else {
                addNulls(field, stored instanceof MessageType ? null : shapeOf(stored, levels));
            }
        }
        return true;
    }

    private boolean match(String path, Type stored, Type wanted, Levels above) {
        Levels levels = above.below(stored.isRepetition(Repetition.OPTIONAL), wanted.isRepetition(Repetition.OPTIONAL));
        if (stored.isPrimitive() || wanted.isPrimitive()) {
            return stored.isPrimitive()
                    && wanted.isPrimitive()
                    && matchLeaf(path, stored.asPrimitiveType(), wanted.asPrimitiveType(), levels);
        }
        GroupType storedGroup = stored.asGroupType();
        GroupType wantedGroup = wanted.asGroupType();
        if (Lists.isList(stored) && Lists.isList(wanted)) {
            return match(path + ".element", Lists.element(storedGroup), Lists.element(wantedGroup), levels.repeated());
        }
        if (Lists.isMap(stored) && Lists.isMap(wanted)) {
            return matchFields(
                    path + ".",
                    storedGroup.getType(0).asGroupType(),
                    wantedGroup.getType(0).asGroupType(),
                    levels.repeated());
        }
        return Lists.isStruct(stored)
                && Lists.isStruct(wanted)
                && matchFields(path + ".", storedGroup, wantedGroup, levels);
    }

    private boolean matchLeaf(String path, PrimitiveType stored, PrimitiveType wanted, Levels levels) {
        Origin origin = origin(stored, levels, true);
        Optional<Origin> found = sameEncoding(stored, wanted)
                ? Optional.of(origin)
                : ValueConversion.between(path, stored, wanted, typeChanges).map(origin::convertedBy);
        origins.add(found);
        return found.isPresent();
    }

    /** A new nested field is null wherever its parent exists, which any stored column under the parent tells. */
    private Origin shapeOf(GroupType parent, Levels levels) {
        Type leaf = parent;
        while (!leaf.isPrimitive()) {
            leaf = leaf.asGroupType().getType(0);
        }
        return origin(leaf.asPrimitiveType(), levels, false);
    }

    private void addNulls(Type field, @Nullable Origin shape) {
        if (field.isPrimitive()) {
            origins.add(Optional.ofNullable(shape));
        } else {
            field.asGroupType().getFields().forEach(child -> addNulls(child, shape));
        }
    }

    private Origin origin(PrimitiveType leaf, Levels levels, boolean hasValues) {
        int index = Objects.requireNonNull(storedIndexes.get(leaf));
        LeafColumn column = new LeafColumn(storedColumns.get(index));
        int[] definitions = Arrays.copyOf(levels.definitions, column.maxDefinition + 1);
        Arrays.fill(definitions, levels.definitions.length, definitions.length, levels.outputDefinition);
        return new Origin(column, index, definitions, levels.repetition, hasValues, null);
    }

    private static boolean sameEncoding(PrimitiveType stored, PrimitiveType wanted) {
        return stored.getPrimitiveTypeName() == wanted.getPrimitiveTypeName()
                && (stored.getPrimitiveTypeName() != PrimitiveType.PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY
                        || stored.getTypeLength() == wanted.getTypeLength())
                && Objects.equals(meaning(stored), meaning(wanted));
    }

    /** Spark marks bytes and shorts, which Avro stores as plain ints, and writes Avro's enums as strings. */
    static @Nullable LogicalTypeAnnotation meaning(PrimitiveType type) {
        LogicalTypeAnnotation annotation = type.getLogicalTypeAnnotation();
        if (annotation instanceof IntLogicalTypeAnnotation integer && integer.isSigned()) {
            return null;
        }
        return LogicalTypeAnnotation.enumType().equals(annotation) ? LogicalTypeAnnotation.stringType() : annotation;
    }

    /**
     * The levels on the way from the root to a field, in both schemas.
     *
     * @param definitions for each stored definition level that ends above the field, the output's
     */
    @SuppressWarnings("ArrayRecordComponent") // Levels are never compared.
    private record Levels(int[] definitions, int outputDefinition, int repetition) {
        Levels below(boolean storedMayBeAbsent, boolean outputMayBeAbsent) {
            int[] extended = definitions;
            if (storedMayBeAbsent) {
                extended = Arrays.copyOf(definitions, definitions.length + 1);
                extended[definitions.length] = outputMayBeAbsent ? outputDefinition : Origin.FORBIDDEN;
            }
            return new Levels(extended, outputDefinition + (outputMayBeAbsent ? 1 : 0), repetition);
        }

        Levels repeated() {
            Levels nonEmpty = below(true, true);
            return new Levels(nonEmpty.definitions, nonEmpty.outputDefinition, repetition + 1);
        }
    }

    /**
     * The stored column that an output column takes its levels from, and its values too unless it is new.
     *
     * @param definitions the output's definition level for each stored one
     * @param maxRepetition stored entries that repeat deeper than this have no counterpart
     */
    @SuppressWarnings("ArrayRecordComponent") // Origins are never compared.
    record Origin(
            LeafColumn column,
            int columnIndex,
            int[] definitions,
            int maxRepetition,
            boolean hasValues,
            @Nullable ValueConversion conversion) {
        /** Stands for a null where the output allows none. */
        static final int FORBIDDEN = -1;

        Origin convertedBy(ValueConversion values) {
            return new Origin(column, columnIndex, definitions, maxRepetition, hasValues, values);
        }

        boolean isVerbatim() {
            return hasValues
                    && conversion == null
                    && IntStream.range(0, definitions.length).allMatch(level -> definitions[level] == level);
        }
    }
}
