package org.apache.hudi.dataframe.parquet;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Reads a few top-level columns of a base file, of the types whose values are the same in Parquet and in Spark. */
public final class ColumnScan implements Closeable {
    private static final Set<DataType> TYPES = Set.of(
            DataTypes.StringType,
            DataTypes.IntegerType,
            DataTypes.DateType,
            DataTypes.LongType,
            DataTypes.TimestampType,
            DataTypes.DoubleType);

    private final BaseFile file;
    private final PageCodec codec;
    private final ColumnProbe[] columns;
    private final GenericInternalRow row;

    private ColumnScan(BaseFile file, SchemaMatch match, FileSettings settings) {
        List<ColumnDescriptor> wanted = match.output().getColumns();
        this.file = file;
        this.codec = new PageCodec(settings);
        this.columns = new ColumnProbe[wanted.size()];
        this.row = new GenericInternalRow(wanted.size());
        file.expectFewColumns();
        Arrays.setAll(columns, i -> {
            LeafColumn column = new LeafColumn(wanted.get(i));
            return new ColumnProbe(
                    new ColumnRows(column),
                    file,
                    new StoredSource(file, match.origin(i).orElseThrow(), column, codec));
        });
    }

    public static boolean suits(StructType columns) {
        return Arrays.stream(columns.fields()).allMatch(column -> TYPES.contains(column.dataType()));
    }

    /** For columns that it {@link #suits}. Empty if the file lacks one, or holds it as another type. It closes the file. */
    public static Optional<ColumnScan> of(BaseFile file, StructType columns, FileSettings settings) {
        MessageType stored = file.schema();
        List<Type> fields = new ArrayList<>();
        for (StructField column : columns.fields()) {
            Type field = stored.containsField(column.name()) ? stored.getType(column.name()) : null;
            FieldShape.Kind kind = field != null && field.isPrimitive()
                    ? FieldShape.kindOf(field.asPrimitiveType(), column.dataType())
                    : null;
            if (kind == null || kind == FieldShape.Kind.MILLIS) {
                return Optional.empty();
            }
            fields.add(field);
        }
        return SchemaMatch.of(stored, new MessageType(stored.getName(), fields))
                .map(match -> new ColumnScan(file, match, settings));
    }

    /** Fast when positions ascend. The row holds until the next call. */
    public InternalRow row(long position) throws IOException {
        for (int i = 0; i < columns.length; i++) {
            row.update(i, columns[i].stored(position));
        }
        return row;
    }

    @Override
    public void close() throws IOException {
        try (codec) {
            file.close();
        }
    }
}
