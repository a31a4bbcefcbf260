package org.apache.hudi.dataframe.ingest.source.hudi;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.hudi.BaseHoodieTableFileIndex.PartitionPath;
import org.apache.hudi.HoodieFileIndex;
import org.apache.hudi.common.model.FileSlice;
import org.jspecify.annotations.Nullable;

/** Hudi's index of a snapshot's files, narrowed to some file slices. */
@SuppressWarnings({"serial", "try", "unchecked"}) // As inherited.
final class SliceIndex extends HoodieFileIndex {
    private final Predicate<FileSlice> wanted;
    private final Runnable afterListing;

    SliceIndex(HoodieFileIndex whole, Predicate<FileSlice> wanted, Runnable afterListing) {
        super(
                whole.spark(),
                whole.metaClient(),
                whole.schemaSpec(),
                whole.options(),
                whole.fileStatusCache(),
                whole.includeLogFiles(),
                whole.shouldEmbedFileSlices());
        this.wanted = wanted;
        this.afterListing = afterListing;
    }

    @Override
    protected Map<PartitionPath, List<FileSlice>> getInputFileSlices(PartitionPath... partitions) {
        Map<PartitionPath, List<FileSlice>> slices = new HashMap<>(super.getInputFileSlices(partitions));
        afterListing.run();
        slices.replaceAll((partition, all) -> all.stream().filter(wanted).toList());
        return slices;
    }

    /** Spark shares the scans of equal indexes, and Hudi's equality does not know of the narrowing. */
    @Override
    public boolean equals(@Nullable Object other) {
        return this == other;
    }

    @Override
    public int hashCode() {
        return System.identityHashCode(this);
    }
}
