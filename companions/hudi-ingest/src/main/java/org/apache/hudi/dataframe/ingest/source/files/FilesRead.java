package org.apache.hudi.dataframe.ingest.source.files;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.hudi.dataframe.ingest.api.IngestException;
import org.apache.hudi.dataframe.ingest.config.Json;

/**
 * A folder's position. A time alone would miss a file that is moved in with an old time, so the newest files are known
 * one by one, and the older ones by their number and checksum.
 *
 * @param since files that were modified before this time count as read
 * @param older how many those are
 * @param checksum the sum of their ids' hash codes
 * @param files the id and version of each other file that has been read, end to end
 */
record FilesRead(long since, long older, long checksum, String files) {
    static final FilesRead NONE = new FilesRead(0, 0, 0, "");
    static final int KNOWN_BY_NAME = 1000;

    private static final int ENTRY = ListedFile.ID_LENGTH + ListedFile.VERSION_LENGTH;

    static FilesRead parse(String position) {
        return Json.read(position, FilesRead.class)
                .orElseThrow(() -> new IngestException("Its position is not that of a folder."));
    }

    /** The position at which the files that pass the test have been read. Its time is at least {@code since}. */
    static FilesRead of(List<ListedFile> listing, Predicate<ListedFile> isRead, long since) {
        List<ListedFile> read = listing.stream().filter(isRead).toList();
        long firstUnread = listing.stream()
                .filter(isRead.negate())
                .mapToLong(ListedFile::modified)
                .min()
                .orElse(Long.MAX_VALUE);
        long time = read.size() <= KNOWN_BY_NAME
                ? since
                : Math.max(
                        since,
                        Math.min(
                                firstUnread,
                                read.get(read.size() - KNOWN_BY_NAME).modified()));
        List<ListedFile> older = before(read, time);
        String files = read.stream()
                .filter(file -> file.modified() >= time)
                .map(file -> file.id() + file.version())
                .collect(Collectors.joining());
        return new FilesRead(time, older.size(), checksum(older), files);
    }

    private static List<ListedFile> before(List<ListedFile> files, long time) {
        return files.stream().filter(file -> file.modified() < time).toList();
    }

    private static long checksum(List<ListedFile> files) {
        return files.stream().mapToLong(file -> file.id().hashCode()).sum();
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
        return file -> file.modified() < since || versions.containsKey(file.id());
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
        List<ListedFile> old = before(listing, since);
        if (old.size() > older || (old.size() == older && checksum(old) != checksum)) {
            return Optional.of("A file has arrived whose time is before " + Instant.ofEpochMilli(since)
                    + ", up to which all files count as read. To have it read, give it the present time.");
        }
        return Optional.empty();
    }

    String describe() {
        return "file " + (older + files.length() / ENTRY);
    }
}
