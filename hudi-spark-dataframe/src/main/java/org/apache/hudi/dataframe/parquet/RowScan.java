package org.apache.hudi.dataframe.parquet;

import java.io.Closeable;
import java.io.IOException;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;

/** Reads whole rows of a base file. */
public final class RowScan implements StoredRows, Closeable {
    private final BaseFile file;
    private final PageCodec codec;
    private final RowAssembler rows;

    /** The rows have the columns of the match's output. It closes the file. */
    public RowScan(BaseFile file, SchemaMatch match, StructType rowType, FileSettings settings) {
        this.file = file;
        this.codec = new PageCodec(settings);
        ColumnSource[] sources = ColumnSource.of(file, match, Map.of(), codec);
        this.rows = new RowAssembler(
                file,
                new RowShredder(match.output(), rowType).shapes(),
                leaf -> sources[leaf],
                rowType,
                column -> true);
    }

    @Override
    public InternalRow at(long position) throws IOException {
        return rows.row(position);
    }

    @Override
    public void close() throws IOException {
        try (codec) {
            file.close();
        }
    }
}
