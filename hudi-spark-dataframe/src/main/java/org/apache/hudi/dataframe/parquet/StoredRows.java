package org.apache.hudi.dataframe.parquet;

import java.io.IOException;
import org.apache.spark.sql.catalyst.InternalRow;

/** Rows of a base file, in the types of its next version. Fast when positions ascend. */
public interface StoredRows {
    /** The row holds until the next call. */
    InternalRow at(long position) throws IOException;
}
