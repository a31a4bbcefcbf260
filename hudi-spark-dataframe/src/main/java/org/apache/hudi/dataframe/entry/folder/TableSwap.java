package org.apache.hudi.dataframe.entry.folder;

import static org.apache.hudi.common.table.HoodieTableMetaClient.AUXILIARYFOLDER_NAME;
import static org.apache.hudi.common.table.HoodieTableMetaClient.LOCKS_FOLDER_NAME;
import static org.apache.hudi.common.table.HoodieTableMetaClient.METADATA_TABLE_FOLDER_PATH;
import static org.apache.hudi.common.table.HoodieTableMetaClient.METAFOLDER_NAME;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.dataframe.planning.WriteTarget;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.exception.HoodieException;
import org.apache.hudi.exception.HoodieIOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Puts a whole new table in the place of an old one, in steps that anyone can finish or undo from what storage holds.
 *
 * <ol>
 *   <li>A journal lists the files of both.
 *   <li>The new data files move in. The old table takes them for those of a write that has not committed.
 *   <li>The old {@code hoodie.properties} is deleted. Until then the swap is undone, and from then on it is finished.
 *   <li>The old table's files are deleted. The new table would take them for its own, since they precede its timeline.
 *   <li>The rest moves in, and {@code hoodie.properties} last.
 * </ol>
 *
 * From step 3 to step 5 Hudi refuses to read the table or to append to it, so it never shows rows of both.
 */
final class TableSwap {
    /** The only place in a table that Hudi does not search for partitions is its {@code .hoodie} folder. */
    static final String STAGING = METAFOLDER_NAME + "/.overwrite";

    private static final String NEW_TABLE = "table";
    private static final String JOURNAL = "journal.json";
    private static final String OLD_TABLE_GONE = "old-table-gone";
    private static final String PROPERTIES = METAFOLDER_NAME + "/" + HoodieTableConfig.HOODIE_PROPERTIES_FILE;
    private static final String PROPERTIES_BACKUP =
            METAFOLDER_NAME + "/" + HoodieTableConfig.HOODIE_PROPERTIES_FILE_BACKUP;
    /** What is not swapped with the rest of {@code .hoodie}. Hudi's lock providers keep their locks in the last three. */
    private static final Set<String> SET_APART = Set.of(
            STAGING,
            PROPERTIES,
            PROPERTIES_BACKUP,
            METAFOLDER_NAME + "/lock",
            AUXILIARYFOLDER_NAME + "/lock",
            LOCKS_FOLDER_NAME);

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Logger LOG = LoggerFactory.getLogger(TableSwap.class);

    /** The old table's files, and the new table's by the step in which they move. */
    record Journal(List<String> old, List<String> early, List<String> late) {
        List<String> newFiles() {
            return Stream.concat(early.stream(), late.stream()).toList();
        }

        Set<String> newFolders() {
            return Contents.foldersOf(newFiles());
        }
    }

    private final Folder table;
    private final Folder work;
    private final Folder staged;

    TableSwap(Folder table, String id) {
        this.table = table;
        this.work = table.child(STAGING + "/" + id);
        this.staged = work.child(NEW_TABLE);
    }

    /** Those that are running, and those that a failure has left. */
    static List<TableSwap> allIn(Folder table) throws IOException {
        return table.entries(STAGING).stream()
                .map(entry -> new TableSwap(table, entry.getPath().getName()))
                .toList();
    }

    /** Where to write the new table. */
    String stagedPath() {
        return staged.root().toString();
    }

    boolean hasBegun() throws IOException {
        return work.has(JOURNAL);
    }

    /** Returns if the new table stands. */
    void run() throws IOException {
        Journal journal = plan();
        try {
            write(journal);
            Parallel.forEach(journal.newFolders(), table::create);
            moveIn(journal.early());
            requireStaged();
            table.delete(PROPERTIES_BACKUP);
            table.delete(PROPERTIES);
            finish(journal.old(), journal.late());
        } catch (IOException | RuntimeException failure) {
            if (!finishedAfter(failure, journal)) {
                throw failure;
            }
            LOG.warn("The overwrite of {} is complete, though storage failed on the way.", table.root(), failure);
        }
        try {
            tidy(journal);
            for (TableSwap overtaken : allIn(table)) {
                overtaken.discard();
            }
        } catch (IOException | RuntimeException e) {
            LOG.warn("The overwrite of {} is complete. The next write will remove {}.", table.root(), work.root(), e);
        }
    }

    /** Ends a swap that a failure has left after it had begun. */
    void resume() throws IOException {
        Journal journal;
        try (InputStream in = work.storage().open(work.path(JOURNAL))) {
            journal = JSON.readValue(in, Journal.class);
        }
        if (finishOrUndo(journal)) {
            tidy(journal);
        }
    }

    private boolean finishedAfter(Exception failure, Journal journal) {
        try {
            return hasBegun() && finishOrUndo(journal);
        } catch (IOException | RuntimeException e) {
            HoodieException stuck = new HoodieException(
                    "Storage failed while the table at " + table.root() + " was being replaced. The next write to"
                            + " this path on the DataFrame path keeps the old table or completes the new one. Leave "
                            + work.root() + " in place until then",
                    failure);
            stuck.addSuppressed(e);
            throw stuck;
        }
    }

    /** True if the new table stands. */
    private boolean finishOrUndo(Journal journal) throws IOException {
        if (!WriteTarget.holdsProperties(table.storage(), table.path(METAFOLDER_NAME))) {
            Parallel.forEach(journal.newFolders(), table::create);
            finish(journal.old(), journal.newFiles());
        } else if (!work.has(OLD_TABLE_GONE)) {
            undo(journal);
            return false;
        }
        return true;
    }

    /** Removes the new table, unless the swap has begun and so needs it. */
    void discard() throws IOException {
        if (!hasBegun()) {
            work.delete("");
            table.deleteIfEmpty(List.of(STAGING));
        }
    }

    private Journal plan() throws IOException {
        requireStaged();
        Contents fresh = staged.contents();
        Contents present = table.contents();
        for (String folder : fresh.folders()) {
            if (present.files().contains(folder)) {
                throw new IOException(Refusal.FILE_IN_THE_WAY.message(
                        "The file " + table.path(folder) + " is in the way of a partition. Move it"));
            }
        }
        Set<String> partitions = new HashSet<>(present.partitions());
        partitions.addAll(fresh.partitions());
        List<String> old = present.tableFiles(partitions);
        // A file that seems older, as under another time zone, could pass for one of an archived commit.
        String newest = old.stream()
                .filter(Contents::holdsRows)
                .map(Contents::instant)
                .max(Comparator.naturalOrder())
                .orElse("");
        // So could any, in time, if the driver died and only stock Hudi wrote on. A metadata table never lists them.
        boolean hidesNewFiles = table.has(METADATA_TABLE_FOLDER_PATH);
        Map<Boolean, List<String>> unseen = fresh.files().stream()
                .collect(Collectors.partitioningBy(file -> hidesNewFiles
                        && Contents.holdsRows(file)
                        && Contents.instant(file).compareTo(newest) > 0));
        return new Journal(old, unseen.getOrDefault(true, List.of()), unseen.getOrDefault(false, List.of()));
    }

    private void requireStaged() throws IOException {
        if (!staged.has(PROPERTIES)) {
            throw new HoodieIOException(
                    "Cannot overwrite " + table.root() + ": another writer has written to it in the meantime");
        }
    }

    private void write(Journal journal) throws IOException {
        String draft = JOURNAL + ".draft";
        try (OutputStream out = work.storage().create(work.path(draft))) {
            out.write(JSON.writeValueAsBytes(journal));
        }
        work.rename(work.path(draft), work.path(JOURNAL));
    }

    private void moveIn(List<String> files) throws IOException {
        Parallel.forEach(files, file -> staged.move(file, table));
    }

    private void finish(List<String> old, List<String> fresh) throws IOException {
        if (!work.has(OLD_TABLE_GONE)) {
            Parallel.forEach(old, table::delete);
            clearMetadata(METAFOLDER_NAME);
            work.storage().create(work.path(OLD_TABLE_GONE)).close();
        }
        moveIn(fresh);
        moveMetadata(METAFOLDER_NAME);
        staged.rename(staged.path(PROPERTIES), table.path(PROPERTIES));
    }

    private void clearMetadata(String folder) throws IOException {
        Parallel.forEach(table.entries(folder), entry -> {
            String path = Folder.join(folder, entry);
            if (path.equals(AUXILIARYFOLDER_NAME)) {
                clearMetadata(path);
            } else if (!SET_APART.contains(path)) {
                table.delete(path);
            }
        });
    }

    /** Whole folders where it can. An object store may have moved part of one before it failed. */
    private void moveMetadata(String folder) throws IOException {
        for (FileStatus entry : staged.entries(folder)) {
            String path = Folder.join(folder, entry);
            if (SET_APART.contains(path)) {
                continue;
            }
            if (entry.isDirectory() && table.has(path)) {
                moveMetadata(path);
            } else {
                staged.move(path, table);
            }
        }
    }

    private void undo(Journal journal) throws IOException {
        // First, so that a writer that is still at work cannot go on with files missing.
        staged.delete(PROPERTIES);
        Parallel.forEach(journal.early(), table::delete);
        table.deleteIfEmpty(journal.newFolders());
        work.delete(JOURNAL);
        discard();
    }

    private void tidy(Journal journal) throws IOException {
        table.deleteIfEmpty(Contents.foldersOf(journal.old()));
        // On its own and first: a journal without its marker would have the swap undone.
        work.delete(JOURNAL);
        discard();
    }
}
