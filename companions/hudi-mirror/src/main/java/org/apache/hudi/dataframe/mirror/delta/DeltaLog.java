package org.apache.hudi.dataframe.mirror.delta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedWriter;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.dataframe.mirror.commit.LostRace;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The folder {@code _delta_log}, as it was listed. Each file appears whole, by a rename. */
final class DeltaLog {
    private static final Logger LOG = LoggerFactory.getLogger(DeltaLog.class);
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String COMMIT = ".json";
    private static final String CHECKPOINT = ".checkpoint.parquet";
    private static final Pattern NAME = Pattern.compile("(\\d{20})(\\.json|\\.checkpoint\\.parquet)");
    private static final int COMMITS_PER_CHECKPOINT = 10;

    /** Older versions name files that Hudi has cleaned away. */
    private static final int OLD_CHECKPOINTS_KEPT = 2;

    private final Configuration hadoop;
    private final FileSystem storage;
    private final Path folder;
    private final NavigableSet<Long> commits = new TreeSet<>();
    private final NavigableSet<Long> checkpoints = new TreeSet<>();
    private @Nullable FileStatus lastListed;
    private boolean hasGap;

    private DeltaLog(Configuration hadoop, Path folder) throws IOException {
        this.hadoop = hadoop;
        this.storage = folder.getFileSystem(hadoop);
        this.folder = folder;
    }

    static DeltaLog in(Configuration hadoop, Path table) throws IOException {
        DeltaLog log = new DeltaLog(hadoop, new Path(table, "_delta_log"));
        if (log.storage.exists(log.folder)) {
            for (FileStatus file : log.storage.listStatus(log.folder)) {
                Matcher name = NAME.matcher(file.getPath().getName());
                if (name.matches()) {
                    (name.group(2).equals(COMMIT) ? log.commits : log.checkpoints).add(Long.parseLong(name.group(1)));
                }
            }
        }
        if (!log.commits.isEmpty()) {
            log.lastListed = log.storage.getFileStatus(log.path(log.commits.last(), COMMIT));
        }
        for (long version = last(log.commits); version > last(log.checkpoints) && !log.hasGap; version--) {
            // A listing can miss a file that appears meanwhile.
            log.hasGap = !log.commits.contains(version) && !log.storage.exists(log.path(version, COMMIT));
        }
        return log;
    }

    Path folder() {
        return folder;
    }

    boolean isEmpty() {
        return commits.isEmpty() && checkpoints.isEmpty();
    }

    /** Whether a commit that the latest version builds on is lost, so that no one can read the log. */
    boolean hasGap() {
        return hasGap;
    }

    void clear() throws IOException {
        requireSameLog();
        storage.delete(folder, /* recursive= */ true);
        commits.clear();
        checkpoints.clear();
        lastListed = null;
        hasGap = false;
    }

    /** An overwrite or TRUNCATE deletes the log with the table's folder, and a sync may have begun another since. */
    private void requireSameLog() throws IOException {
        if (lastListed == null) {
            return;
        }
        try {
            FileStatus now = storage.getFileStatus(lastListed.getPath());
            if (now.getLen() != lastListed.getLen() || now.getModificationTime() != lastListed.getModificationTime()) {
                throw new LostRace(new IOException(now.getPath() + " has been replaced"));
            }
        } catch (FileNotFoundException e) {
            throw new LostRace(e);
        }
    }

    /** The program that made the last commit, or empty if it does not say. */
    String lastEngine() throws IOException {
        try (InputStream in = storage.open(path(last(commits), COMMIT))) {
            return JSON.readTree(in).path(Action.COMMIT_INFO).path("engineInfo").asText();
        }
    }

    /** Passes on the actions that make up the latest version, the newest first, so that only their subjects are held. */
    void replay(MessageType columns, Action.Receiver receiver) throws IOException {
        Set<String> superseded = new HashSet<>(Set.of(Action.COMMIT_INFO));
        for (long version = last(commits); version > last(checkpoints); version--) {
            read(version, action -> {
                if (superseded.add(action.subject()) && !action.kind().equals(Action.REMOVE)) {
                    receiver.accept(action);
                }
            });
        }
        if (!checkpoints.isEmpty()) {
            Checkpoint.read(hadoop, path(last(checkpoints), CHECKPOINT), columns, action -> {
                if (!superseded.contains(action.subject())) {
                    receiver.accept(action);
                }
            });
        }
    }

    private void read(long version, Action.Receiver receiver) throws IOException {
        try (InputStream in = storage.open(path(version, COMMIT));
                MappingIterator<JsonNode> lines = JSON.readerFor(JsonNode.class).readValues(in)) {
            while (lines.hasNextValue()) {
                JsonNode line = lines.nextValue();
                String kind = line.fieldNames().next();
                receiver.accept(new Action(kind, line.get(kind)));
            }
        } catch (FileNotFoundException e) {
            throw new LostRace(e);
        }
    }

    /** Commits the next version, or throws {@link LostRace} if that exists or the log has been replaced. */
    void append(Stream<Action> actions) throws IOException {
        long version = last(commits) + 1;
        publish(path(version, COMMIT), draft -> {
            try (Writer out =
                    new BufferedWriter(new OutputStreamWriter(storage.create(draft), StandardCharsets.UTF_8))) {
                for (Iterator<Action> next = actions.iterator(); next.hasNext(); ) {
                    Action action = next.next();
                    out.write(JSON.createObjectNode().set(action.kind(), action.body()) + "\n");
                }
            }
        });
        commits.add(version);
        if (version - Math.max(0, last(checkpoints)) >= COMMITS_PER_CHECKPOINT) {
            try {
                checkpoint(version);
            } catch (IOException | RuntimeException e) {
                LOG.warn(
                        "Version {} in {} is committed, but has no checkpoint. The next sync makes one.",
                        version,
                        folder,
                        e);
            }
        }
    }

    private void checkpoint(long version) throws IOException {
        AtomicLong rows = new AtomicLong();
        publish(path(version, CHECKPOINT), draft -> {
            try (Checkpoint checkpoint = Checkpoint.create(hadoop, draft)) {
                replay(Checkpoint.COLUMNS, action -> {
                    checkpoint.write(action);
                    rows.incrementAndGet();
                });
            }
        });
        try (OutputStream out = storage.create(new Path(folder, "_last_checkpoint"))) {
            out.write(JSON.writeValueAsBytes(Map.of("version", version, "size", rows.get())));
        }
        long oldestKept = checkpoints.descendingSet().stream()
                .skip(OLD_CHECKPOINTS_KEPT - 1)
                .findFirst()
                .orElse(0L);
        for (long old : commits.headSet(oldestKept)) {
            storage.delete(path(old, COMMIT), /* recursive= */ false);
        }
        for (long old : checkpoints.headSet(oldestKept)) {
            storage.delete(path(old, CHECKPOINT), /* recursive= */ false);
        }
    }

    private interface Content {
        void writeTo(Path draft) throws IOException;
    }

    private void publish(Path file, Content content) throws IOException {
        Path draft = new Path(folder, "." + UUID.randomUUID() + ".tmp");
        boolean renamed = false;
        try {
            content.writeTo(draft);
            requireSameLog();
            // A local disk would replace the file.
            renamed = !storage.exists(file) && storage.rename(draft, file);
            if (!renamed) {
                throw storage.exists(file)
                        ? new FileAlreadyExistsException(file.toString())
                        : new IOException("Storage refused to create " + file);
            }
        } catch (FileAlreadyExistsException e) {
            throw new LostRace(e);
        } finally {
            if (!renamed) {
                storage.delete(draft, /* recursive= */ false);
            }
        }
    }

    private Path path(long version, String suffix) {
        return new Path(folder, String.format(Locale.ROOT, "%020d%s", version, suffix));
    }

    private static long last(NavigableSet<Long> versions) {
        return versions.isEmpty() ? -1 : versions.last();
    }
}
