package org.apache.hudi.dataframe.commit;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Locale;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.dataframe.accounting.Count;
import org.apache.hudi.dataframe.accounting.Ledger;
import org.apache.hudi.dataframe.accounting.Phases;
import org.apache.hudi.dataframe.plan.Handles;
import org.apache.hudi.dataframe.stages.WriteContext;

/** What a write did, for its commit's extra metadata and for the Spark UI. */
public final class WriteSummary {
    /** The key in the extra metadata of every native commit, and of no other. */
    public static final String KEY = "hoodie.dataframe.write.summary";

    /** Rises when a field changes its meaning or goes. Fields may be added without that. */
    private static final int VERSION = 1;

    /** A figure's label in the UI; its JSON key is the same in camel case. */
    public enum Figure {
        ROWS_IN("rows in"),
        ROWS_INSERTED("rows inserted"),
        ROWS_UPDATED("rows updated"),
        ROWS_DELETED("rows deleted"),
        ROWS_COPIED("rows copied"),
        ROWS_SUPERSEDED("rows superseded"),
        ROWS_LATE("rows late"),
        ROWS_SKIPPED("rows skipped"),
        FILES_WRITTEN("files written"),
        BYTES_WRITTEN("bytes written"),
        FILES_CREATED("files created"),
        FILES_MERGED_BY_PAGE("files merged by page"),
        FILES_MERGED_BY_HUDI("files merged by Hudi"),
        LOG_FILES("log files"),
        PAGES_COPIED("pages copied"),
        PAGES_REWRITTEN("pages rewritten");

        private final String label;

        Figure(String label) {
            this.label = label;
        }

        public String label() {
            return label;
        }

        public String key() {
            return Pattern.compile(" (.)")
                    .matcher(label)
                    .replaceAll(word -> word.group(1).toUpperCase(Locale.ROOT));
        }
    }

    private final WriteContext write;
    private final List<HoodieWriteStat> files;

    WriteSummary(WriteContext write, List<HoodieWriteStat> files) {
        this.write = write;
        this.files = files;
    }

    long get(Figure figure) {
        Ledger ledger = write.ledger();
        return switch (figure) {
            case ROWS_IN -> ledger.get(Count.INPUT);
            case ROWS_INSERTED -> sum(HoodieWriteStat::getNumInserts);
            case ROWS_UPDATED -> sum(HoodieWriteStat::getNumUpdateWrites);
            case ROWS_DELETED -> sum(HoodieWriteStat::getNumDeletes);
            case ROWS_COPIED -> sum(file -> file.getNumWrites() - file.getNumInserts() - file.getNumUpdateWrites());
            case ROWS_SUPERSEDED -> ledger.get(Count.SUPERSEDED);
            case ROWS_LATE -> ledger.get(Count.LATE) + ledger.get(Count.LATE_IN_FILE);
            case ROWS_SKIPPED -> ledger.get(Count.SKIPPED) + ledger.get(Count.SKIPPED_IN_FILE);
            case FILES_WRITTEN -> files.size();
            case BYTES_WRITTEN -> sum(HoodieWriteStat::getTotalWriteBytes);
            case FILES_CREATED -> ledger.get(Count.FILES_CREATED);
            case FILES_MERGED_BY_PAGE -> ledger.get(Count.FILES_MERGED_BY_PAGE);
            case FILES_MERGED_BY_HUDI -> ledger.get(Count.FILES_MERGED_BY_HUDI);
            case LOG_FILES -> ledger.get(Count.LOG_FILES);
            case PAGES_COPIED -> ledger.get(Count.PAGES_COPIED);
            case PAGES_REWRITTEN -> ledger.get(Count.PAGES_REWRITTEN);
        };
    }

    private long sum(ToLongFunction<HoodieWriteStat> figure) {
        return files.stream().mapToLong(figure).sum();
    }

    String toJson() {
        ObjectNode json = JsonNodeFactory.instance.objectNode().put("version", VERSION);
        for (Figure figure : Figure.values()) {
            json.put(figure.key(), get(figure));
        }
        Handles handles = write.plan().files().handles();
        handles.merges()
                .hudisFor()
                .ifPresent(reason -> json.put("hudiHandleReason", reason.code().name()));
        ObjectNode phases = json.putObject("phaseMillis");
        for (Phases.Phase phase : Phases.Phase.values()) {
            phases.put(phase.name().toLowerCase(Locale.ROOT), write.phases().millis(phase));
        }
        return json.toString();
    }
}
