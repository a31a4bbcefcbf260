package org.apache.hudi.dataframe.commit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hudi.DataSourceWriteOptions;
import org.apache.hudi.common.config.ConfigProperty;
import org.apache.hudi.dataframe.planning.Decision;
import org.apache.hudi.dataframe.reasons.Reason;
import org.apache.hudi.dataframe.shim.Redaction;
import org.apache.spark.sql.SparkSession;

/**
 * Why a write went to the legacy writer, as its commit stores it.
 *
 * @param reason in words, and redacted
 */
public record FallbackNote(List<String> codes, String reason) {
    /** Follows the prefix that makes Hudi copy an option into the commit, which is the one way into all of its writes. */
    public static final String KEY = "hoodie.dataframe.write.fallback";

    /** Rises when a field changes its meaning or goes. */
    private static final int VERSION = 1;

    public static FallbackNote of(SparkSession spark, Decision.FallsBack fallback) {
        return new FallbackNote(
                fallback.reasons().stream().map(reason -> reason.code().name()).toList(),
                Redaction.text(spark, Reason.joined(fallback.reasons())));
    }

    /** Empty for a version that this jar does not know. */
    public static Optional<FallbackNote> of(JsonNode json) {
        List<String> codes = new ArrayList<>();
        json.path("codes").forEach(code -> codes.add(code.asText()));
        return json.path("version").asInt() == VERSION
                ? Optional.of(new FallbackNote(codes, json.path("reason").asText()))
                : Optional.empty();
    }

    /** What puts this into the commit of a write with these parameters. */
    public Map<String, String> options(Map<String, String> parameters) {
        ConfigProperty<String> option = DataSourceWriteOptions.COMMIT_METADATA_KEYPREFIX();
        String prefix = parameters.getOrDefault(option.key(), option.defaultValue());
        ObjectNode json = JsonNodeFactory.instance.objectNode().put("version", VERSION);
        codes.forEach(json.putArray("codes")::add);
        return Map.of(
                option.key(), prefix, prefix + KEY, json.put("reason", reason).toString());
    }
}
