package org.apache.hudi.dataframe.table;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.exception.HoodieWriteConflictException;

/** The file groups that a write may add to. */
public interface FileGroups {
    /** No file groups: a table that the write replaces. */
    FileGroups NONE = of(Map.of(), 0);

    /** File groups given by partition, of which those below a size count as small. */
    static FileGroups of(Map<String, List<FileSlice>> slices, long smallBytes) {
        return new FileGroups() {
            @Override
            public List<FileSlice> latest(String partition) {
                return slices.getOrDefault(partition, List.of());
            }

            @Override
            public List<FileSlice> small(String partition) {
                return latest(partition).stream()
                        .filter(slice -> TableSnapshot.baseBytes(slice) < smallBytes)
                        .sorted(Comparator.comparingLong(TableSnapshot::baseBytes))
                        .toList();
            }
        };
    }

    /** The latest slice of each file group of a partition. */
    List<FileSlice> latest(String partition);

    /** Those of them whose base file may be rewritten with new rows added, smallest first. */
    List<FileSlice> small(String partition);

    /** Lists many partitions in one go, ahead of the calls above. */
    default void load(List<String> partitions) {}

    /** For rows that an index, or their own meta columns, place in a file group that the write does not see. */
    static HoodieWriteConflictException notFound(String partition, String fileId) {
        return new HoodieWriteConflictException(
                Refusal.TABLE_CHANGED.message("Cannot change rows of file group " + fileId + " in partition '"
                        + partition + "': another writer or a table service has added or replaced it"));
    }
}
