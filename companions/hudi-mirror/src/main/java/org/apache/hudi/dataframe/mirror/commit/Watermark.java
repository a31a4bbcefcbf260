package org.apache.hudi.dataframe.mirror.commit;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.hudi.dataframe.mirror.table.Position;

/**
 * All that a sync remembers. It is stored as JSON in the mirror's own commit, so the two cannot disagree.
 *
 * @param files a digest of the mirror's list of files, which shows whether anything else has changed that
 */
public record Watermark(
        int version, String instant, String completed, List<String> pending, boolean readOptimized, String files) {
    /** What it is stored under. */
    public static final String KEY = "hoodie.mirror.watermark";

    private static final int VERSION = 1;
    private static final ObjectMapper JSON =
            new ObjectMapper().enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES);

    public static Watermark of(Position position, boolean readOptimized, Set<String> files) {
        return new Watermark(
                VERSION, position.instant(), position.completed(), position.pending(), readOptimized, digest(files));
    }

    /** Empty for another version's, so that the mirror is built anew. */
    public static Optional<Watermark> parse(String json) {
        try {
            return Optional.ofNullable(JSON.readValue(json, Watermark.class))
                    .filter(stored -> stored.version() == VERSION);
        } catch (JsonProcessingException otherShape) {
            return Optional.empty();
        }
    }

    public String toJson() {
        return JSON.valueToTree(this).toString();
    }

    public Position position() {
        return new Position(instant, completed, pending);
    }

    public boolean describes(Set<String> mirrored) {
        return files.equals(digest(mirrored));
    }

    private static String digest(Set<String> files) {
        MessageDigest sha = DigestUtils.getSha256Digest();
        files.stream().sorted().forEachOrdered(file -> sha.update((file + "\n").getBytes(StandardCharsets.UTF_8)));
        return HexFormat.of().formatHex(sha.digest());
    }
}
