package org.apache.hudi.dataframe.table;

import java.util.List;
import java.util.function.Function;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.exception.HoodieWriteConflictException;

/**
 * The file groups that a write may add to, by partition.
 *
 * @param latest the latest slice of each
 * @param small those of them whose base file may be rewritten with new rows added, smallest first
 */
public record FileGroups(Function<String, List<FileSlice>> latest, Function<String, List<FileSlice>> small) {
    /** Of a table that the write replaces. */
    public static final FileGroups NONE = new FileGroups(partition -> List.of(), partition -> List.of());

    /** For rows that an index, or their own meta columns, place in a file group that the write does not see. */
    public static HoodieWriteConflictException notFound(String partition, String fileId) {
        return new HoodieWriteConflictException(
                Refusal.TABLE_CHANGED.message("Cannot change rows of file group " + fileId + " in partition '"
                        + partition + "': another writer or a table service has added or replaced it"));
    }
}
