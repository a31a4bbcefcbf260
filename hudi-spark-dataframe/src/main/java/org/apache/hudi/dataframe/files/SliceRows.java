package org.apache.hudi.dataframe.files;

import java.util.Optional;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieLogFile;
import org.apache.hudi.common.util.collection.ClosableIterator;
import org.apache.hudi.dataframe.files.pages.Destination;
import org.apache.hudi.dataframe.files.pages.StoredFile;
import org.apache.spark.sql.catalyst.InternalRow;

/** Reads the rows of a file slice for a clustering, with their meta columns: from the pages where they are all there is. */
public final class SliceRows {
    private SliceRows() {}

    /** Each row holds until the next is taken. */
    public static ClosableIterator<InternalRow> of(ServiceContext service, FileSlice slice) {
        return pages(service.destination(), slice)
                .map(StoredFile::rows)
                .orElseGet(() -> service.slices().read(slice));
    }

    static Optional<StoredFile> pages(Destination to, FileSlice slice) {
        return slice.getLogFiles().allMatch(HoodieLogFile::isCDC)
                ? slice.getBaseFile()
                        .toJavaOptional()
                        .flatMap(base -> StoredFile.open(to, slice.getPartitionPath(), base))
                : Optional.empty();
    }
}
