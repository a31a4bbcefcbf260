package org.apache.hudi.dataframe.ingest.sink;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.hudi.dataframe.ingest.api.IngestException;
import org.apache.hudi.dataframe.ingest.config.Json;
import org.apache.hudi.dataframe.ingest.source.StoredPosition;

/**
 * The position of every source, as a commit of the target stores it.
 *
 * @param round counts the commits that have a checkpoint
 * @param id tells this round's commit from that of a rival with the same positions
 */
public record Checkpoint(int version, long round, String id, Map<String, StoredPosition> sources) {
    /** Hudi copies a write option that starts with an underscore into the commit. */
    static final String KEY = "_hoodie.ingest.checkpoint";
    /** Marks a round's own commit. Hudi's rolling metadata can copy an old {@link #KEY} into another writer's. */
    static final String MARK = "_hoodie.ingest.round";

    private static final int VERSION = 1;
    /** Stands before the first round, and is never stored. */
    public static final Checkpoint NONE = new Checkpoint(VERSION, 0, "", Map.of());

    public Checkpoint next(Map<String, StoredPosition> positions) {
        return new Checkpoint(VERSION, round + 1, UUID.randomUUID().toString(), positions);
    }

    /** Empty if the text is damaged. */
    static Optional<Checkpoint> parse(String text) {
        int version = Json.read(text, JsonNode.class)
                .map(json -> json.path("version").asInt())
                .orElse(VERSION);
        if (version > VERSION) {
            throw new IngestException("The target's checkpoint has version " + version + ", and this jar reads version "
                    + VERSION + ". Use a newer jar.");
        }
        return Json.read(text, Checkpoint.class);
    }
}
