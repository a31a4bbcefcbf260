package org.apache.hudi.dataframe.entry.folder;

import static org.apache.hudi.common.table.HoodieTableMetaClient.METAFOLDER_NAME;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.hudi.common.util.CollectionUtils;
import org.apache.hudi.exception.HoodieIOException;
import org.apache.spark.sql.SparkSession;

/** A table that a statement is about to create, in a folder that may hold other people's files. */
public record NewTable(Folder folder, Contents before) {
    /** Empty if the folder holds a table already. */
    public static Optional<NewTable> at(SparkSession spark, String path) {
        try {
            Folder folder = Folder.at(spark, path);
            return folder.has(METAFOLDER_NAME)
                    ? Optional.empty()
                    : Optional.of(new NewTable(folder, folder.contents()));
        } catch (IOException e) {
            throw new HoodieIOException("Cannot list " + path, e);
        }
    }

    /** Removes the table's files and the folders that were made for them, and nothing that was there before. */
    public void remove() {
        try {
            Contents after = folder.contents();
            folder.delete(METAFOLDER_NAME);
            List<String> tableFiles = after.tableFiles(after.folders());
            Parallel.forEach(CollectionUtils.diffSet(tableFiles, before.files()), folder::delete);
            folder.deleteIfEmpty(CollectionUtils.diffSet(after.folders(), before.folders()));
        } catch (IOException e) {
            throw new HoodieIOException("Cannot remove the unfinished table at " + folder.root(), e);
        }
    }
}
