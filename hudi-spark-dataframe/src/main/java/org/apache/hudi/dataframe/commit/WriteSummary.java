package org.apache.hudi.dataframe.commit;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.dataframe.accounting.Count;
import org.apache.hudi.dataframe.accounting.Phases;
import org.apache.hudi.dataframe.reasons.Reason;
import org.apache.hudi.dataframe.stages.WriteContext;
import org.jspecify.annotations.Nullable;

/**
 * What a write or a table service did, for its commit's extra metadata and for the Spark UI.
 *
 * @param hudisHandle why base files were not written by pages
 */
public record WriteSummary(
        ToLongFunction<Count> counts, List<HoodieWriteStat> files, Optional<Reason> hudisHandle, Phases phases) {
    /** The key in the extra metadata of every native commit, and of no other. */
    public static final String KEY = "hoodie.dataframe.write.summary";

    public static final String HANDLE_REASON = "hudiHandleReason";
    public static final String PHASES = "phaseMillis";

    /** Rises when a field changes its meaning or goes. Fields may be added without that. */
    public static final int VERSION = 1;

    /** A figure's label in the UI; its JSON key is the same in camel case. */
    @SuppressWarnings("ImmutableEnumChecker") // The functions hold no state.
    public enum Figure {
        ROWS_IN("rows in", counted(Count.INPUT)),
        ROWS_INSERTED("rows inserted", summed(HoodieWriteStat::getNumInserts)),
        ROWS_UPDATED("rows updated", summed(HoodieWriteStat::getNumUpdateWrites)),
        ROWS_DELETED("rows deleted", summed(HoodieWriteStat::getNumDeletes)),
        ROWS_COPIED(
                "rows copied", summed(file -> file.getNumWrites() - file.getNumInserts() - file.getNumUpdateWrites())),
        ROWS_SUPERSEDED("rows superseded", counted(Count.SUPERSEDED)),
        ROWS_LATE("rows late", counted(Count.LATE, Count.LATE_IN_FILE)),
        ROWS_SKIPPED("rows skipped", counted(Count.SKIPPED, Count.SKIPPED_IN_FILE)),
        FILES_WRITTEN("files written", summed(file -> 1)),
        BYTES_WRITTEN("bytes written", summed(HoodieWriteStat::getTotalWriteBytes)),
        FILES_CREATED("files created", counted(Count.FILES_CREATED)),
        FILES_MERGED_BY_PAGE("files merged by page", counted(Count.FILES_MERGED_BY_PAGE)),
        FILES_MERGED_BY_HUDI("files merged by Hudi", counted(Count.FILES_MERGED_BY_HUDI)),
        LOG_FILES("log files", counted(Count.LOG_FILES)),
        PAGES_COPIED("pages copied", counted(Count.PAGES_COPIED)),
        PAGES_REWRITTEN("pages rewritten", counted(Count.PAGES_REWRITTEN));

        private final String label;
        private final ToLongFunction<WriteSummary> value;

        Figure(String label, ToLongFunction<WriteSummary> value) {
            this.label = label;
            this.value = value;
        }

        public String label() {
            return label;
        }

        /** For a commit without a summary; null unless Hudi's own statistics tell. */
        public @Nullable Long ofFiles(List<HoodieWriteStat> files) {
            return value instanceof Sum sum ? sum.of(files) : null;
        }

        public String key() {
            return Pattern.compile(" (.)")
                    .matcher(label)
                    .replaceAll(word -> word.group(1).toUpperCase(Locale.ROOT));
        }
    }

    WriteSummary(WriteContext write, List<HoodieWriteStat> files) {
        this(write.ledger()::get, files, write.plan().files().handles().merges().hudisFor(), write.phases());
    }

    long get(Figure figure) {
        return figure.value.applyAsLong(this);
    }

    private static ToLongFunction<WriteSummary> counted(Count... counts) {
        return summary -> Stream.of(counts).mapToLong(summary.counts).sum();
    }

    private static ToLongFunction<WriteSummary> summed(ToLongFunction<HoodieWriteStat> ofFile) {
        return new Sum(ofFile);
    }

    private record Sum(ToLongFunction<HoodieWriteStat> ofFile) implements ToLongFunction<WriteSummary> {
        long of(List<HoodieWriteStat> files) {
            return files.stream().mapToLong(ofFile).sum();
        }

        @Override
        public long applyAsLong(WriteSummary summary) {
            return of(summary.files);
        }
    }

    String toJson() {
        ObjectNode json = JsonNodeFactory.instance.objectNode().put("version", VERSION);
        for (Figure figure : Figure.values()) {
            json.put(figure.key(), get(figure));
        }
        hudisHandle.ifPresent(reason -> json.put(HANDLE_REASON, reason.code().name()));
        // What follows the commit cannot be stored in it.
        phases.clock().millis(Phases.Phase.COMMIT).forEach(json.putObject(PHASES)::put);
        return json.toString();
    }
}
