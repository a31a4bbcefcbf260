package org.apache.hudi.dataframe.parquet;

import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** A leaf of a Parquet schema, with what the inner loops need of it in plain fields. */
final class LeafColumn {
    final ColumnDescriptor descriptor;
    final PrimitiveType type;
    final PrimitiveTypeName physical;
    final int maxRepetition;
    final int maxDefinition;

    /** Bytes per value in {@link Values}, or 0 when the length varies. */
    final int width;

    LeafColumn(ColumnDescriptor descriptor) {
        this.descriptor = descriptor;
        this.type = descriptor.getPrimitiveType();
        this.physical = type.getPrimitiveTypeName();
        this.maxRepetition = descriptor.getMaxRepetitionLevel();
        this.maxDefinition = descriptor.getMaxDefinitionLevel();
        this.width = switch (physical) {
            case BOOLEAN -> 1;
            case INT32, FLOAT -> Integer.BYTES;
            case INT64, DOUBLE -> Long.BYTES;
            case INT96 -> 12;
            case FIXED_LEN_BYTE_ARRAY -> type.getTypeLength();
            case BINARY -> 0;
        };
    }

    String name() {
        return String.join(".", descriptor.getPath());
    }

    /** Version 1 of the format has no dictionaries for booleans and fixed-length arrays. */
    boolean allowsDictionary() {
        return physical != PrimitiveTypeName.BOOLEAN && physical != PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
    }
}
