package org.apache.hudi.dataframe.parquet;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.List;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Shows single values of a column outside any list or map, as Parquet stores them: a {@code Boolean}, {@code Integer},
 * {@code Long}, {@code Float}, {@code Double}, a {@code byte[]} if of fixed length, and else a {@link UTF8String}. A
 * string points into a buffer, and is valid until the next call to the probe or its writer.
 */
public final class ColumnProbe {
    private final ColumnRows batch;
    private final @Nullable BaseFile file;
    private final @Nullable ColumnSource source;

    private int group = -1;
    private int pageIndex;
    private long pageStart;
    private long pageEnd;
    private @Nullable ColumnRows page;

    ColumnProbe(ColumnRows batch, @Nullable BaseFile file, @Nullable ColumnSource source) {
        this.batch = batch;
        this.file = file;
        this.source = source;
    }

    /** The value in the row that was last given to the writer. Ask before any other call to the writer. */
    public @Nullable Object latest() {
        boolean isNull = batch.definitions[batch.entries - 1] < batch.column.maxDefinition;
        return isNull ? null : box(batch.plain, batch.plain.count - 1);
    }

    /** The value at a position of the base file. Fast when positions ascend. */
    public @Nullable Object stored(long position) throws IOException {
        ColumnRows rows = pageOf(position);
        int row = rowInPage(position);
        boolean isNull = rows.definitions[row] < rows.column.maxDefinition;
        return isNull ? null : box(rows.values(), rows.slot(rows.firstValue(row)));
    }

    ColumnRows pageOf(long position) throws IOException {
        return page != null && position >= pageStart && position < pageEnd ? page : seek(position);
    }

    /** For the position that was last asked for. */
    int rowInPage(long position) {
        return (int) (position - pageStart);
    }

    private ColumnRows seek(long position) throws IOException {
        BaseFile base = requireNonNull(file, "There is no base file");
        ColumnSource stored = requireNonNull(source);
        int wanted = base.groupOf(position);
        if (wanted != group || position < pageStart) {
            group = wanted;
            pageIndex = 0;
            pageStart = base.firstRow(group);
        }
        List<Page> pages = stored.pages(group);
        while (position >= pageStart + pages.get(pageIndex).rows) {
            pageStart += pages.get(pageIndex++).rows;
        }
        pageEnd = pageStart + pages.get(pageIndex).rows;
        page = stored.decode(pages.get(pageIndex));
        return page;
    }

    private Object box(Values values, int index) {
        byte[] bytes = values.bytes.array;
        int at = values.contentStart(index);
        return switch (batch.column.physical) {
            case BOOLEAN -> Boolean.valueOf(bytes[at] != 0);
            case INT32 -> Integer.valueOf(Bytes.intAt(bytes, at));
            case INT64 -> Long.valueOf(Bytes.longAt(bytes, at));
            case FLOAT -> Float.valueOf(Float.intBitsToFloat(Bytes.intAt(bytes, at)));
            case DOUBLE -> Double.valueOf(Double.longBitsToDouble(Bytes.longAt(bytes, at)));
            case BINARY -> UTF8String.fromBytes(bytes, at, values.start(index + 1) - at);
            case FIXED_LEN_BYTE_ARRAY, INT96 -> values.content(index);
        };
    }
}
