package org.apache.hudi.dataframe.ingest.source.files;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.hudi.dataframe.ingest.api.IngestException;
import org.apache.hudi.dataframe.ingest.config.Json;

/**
 * A folder's position. A time would miss a file that is moved in with an old time, so the files are known one by one.
 *
 * @param files the id and version of each file that has been read and is still there, end to end
 */
record FilesRead(String files) {
    static final FilesRead NONE = new FilesRead("");

    /** Every commit holds the position. */
    private static final int MOST_FILES = 100_000;

    private static final int ENTRY = ListedFile.ID_LENGTH + ListedFile.VERSION_LENGTH;

    static FilesRead parse(String position) {
        return Json.read(position, FilesRead.class)
                .orElseThrow(() -> new IngestException("Its position is not that of a folder."));
    }

    /** The position at which the files that pass the test have been read. */
    static FilesRead of(List<ListedFile> listing, Predicate<ListedFile> isRead) {
        List<ListedFile> read = listing.stream().filter(isRead).toList();
        if (read.size() > MOST_FILES) {
            throw new IngestException("Its position would hold " + read.size() + " files, and the most is " + MOST_FILES
                    + ". Move files that have been read out of the folder, and give the source a limit for a backlog.");
        }
        return new FilesRead(
                read.stream().map(file -> file.id() + file.version()).collect(Collectors.joining()));
    }

    private Map<String, String> versions() {
        Map<String, String> versions = new HashMap<>();
        for (int at = 0; at < files.length(); at += ENTRY) {
            versions.put(
                    files.substring(at, at + ListedFile.ID_LENGTH),
                    files.substring(at + ListedFile.ID_LENGTH, at + ENTRY));
        }
        return versions;
    }

    Predicate<ListedFile> isRead() {
        Map<String, String> versions = versions();
        return file -> versions.containsKey(file.id());
    }

    /** Why rows of the listing would be missed from this position on, if any would. */
    Optional<String> objection(List<ListedFile> listing) {
        Map<String, String> versions = versions();
        for (ListedFile file : listing) {
            if (!versions.getOrDefault(file.id(), file.version()).equals(file.version())) {
                return Optional.of(
                        file.path() + " has changed since it was read. To have it read as a new file, rename it.");
            }
        }
        return Optional.empty();
    }

    String describe() {
        return "file " + (files.length() / ENTRY);
    }
}
