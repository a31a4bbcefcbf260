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
 * and nullability and list layout may differ; how a value is encoded may not.
 */
public final class SchemaMatch {
    private final MessageType output;
    private final List<ColumnDescriptor> storedColumns;
    private final IdentityHashMap<PrimitiveType, Integer> storedIndexes = new IdentityHashMap<>();
    private final List<Optional<Origin>> origins = new ArrayList<>();

    private SchemaMatch(MessageType stored, MessageType output) {
        this.output = output;
        this.storedColumns = stored.getColumns();
        for (int i = 0; i < storedColumns.size(); i++) {
            storedIndexes.put(storedColumns.get(i).getPrimitiveType(), i);
        }
    }

    /** Empty if a type has changed, a required column is new, or a column may have been renamed. */
    public static Optional<SchemaMatch> of(MessageType stored, MessageType output) {
        SchemaMatch match = new SchemaMatch(stored, output);
        return match.matchFields(stored, output, new Levels(new int[0], 0, 0)) ? Optional.of(match) : Optional.empty();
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

    private boolean matchFields(GroupType stored, GroupType wanted, Levels levels) {
        boolean drops = stored.getFields().stream().anyMatch(field -> !wanted.containsField(field.getName()));
        for (Type field : wanted.getFields()) {
            if (stored.containsField(field.getName())) {
                Type storedField = stored.getType(field.getName());
                if (storedField.isRepetition(Repetition.REPEATED) || !match(storedField, field, levels)) {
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

    private boolean match(Type stored, Type wanted, Levels above) {
        Levels levels = above.below(stored.isRepetition(Repetition.OPTIONAL), wanted.isRepetition(Repetition.OPTIONAL));
        if (stored.isPrimitive() || wanted.isPrimitive()) {
            if (!stored.isPrimitive()
                    || !wanted.isPrimitive()
                    || !sameEncoding(stored.asPrimitiveType(), wanted.asPrimitiveType())) {
                return false;
            }
            return origins.add(Optional.of(origin(stored.asPrimitiveType(), levels, true)));
        }
        GroupType storedGroup = stored.asGroupType();
        GroupType wantedGroup = wanted.asGroupType();
        if (Lists.isList(stored) && Lists.isList(wanted)) {
            return match(Lists.element(storedGroup), Lists.element(wantedGroup), levels.repeated());
        }
        if (Lists.isMap(stored) && Lists.isMap(wanted)) {
            return matchFields(
                    storedGroup.getType(0).asGroupType(), wantedGroup.getType(0).asGroupType(), levels.repeated());
        }
        return Lists.isStruct(stored) && Lists.isStruct(wanted) && matchFields(storedGroup, wantedGroup, levels);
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
        return new Origin(column, index, definitions, levels.repetition, hasValues);
    }

    private static boolean sameEncoding(PrimitiveType stored, PrimitiveType wanted) {
        return stored.getPrimitiveTypeName() == wanted.getPrimitiveTypeName()
                && (stored.getPrimitiveTypeName() != PrimitiveType.PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY
                        || stored.getTypeLength() == wanted.getTypeLength())
                && Objects.equals(meaning(stored), meaning(wanted));
    }

    /** Spark marks bytes and shorts, which Avro stores as plain ints, and writes Avro's enums as strings. */
    private static @Nullable LogicalTypeAnnotation meaning(PrimitiveType type) {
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
    record Origin(LeafColumn column, int columnIndex, int[] definitions, int maxRepetition, boolean hasValues) {
        /** Stands for a null where the output allows none. */
        static final int FORBIDDEN = -1;

        boolean isVerbatim() {
            return hasValues && IntStream.range(0, definitions.length).allMatch(level -> definitions[level] == level);
        }
    }
}
