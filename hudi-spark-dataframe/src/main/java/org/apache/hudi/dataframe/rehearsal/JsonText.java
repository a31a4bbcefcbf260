package org.apache.hudi.dataframe.rehearsal;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Reads the rows of a JSON file: an array of objects, or objects one after another, however they are laid out. */
final class JsonText {
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(JsonReadFeature.ALLOW_TRAILING_COMMA, JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    private JsonText() {}

    static List<ObjectNode> parse(SavedText saved) throws IOException {
        List<ObjectNode> rows = new ArrayList<>();
        try (JsonParser parser = JSON.createParser(saved.text())) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token == JsonToken.START_OBJECT) {
                    rows.add(parser.readValueAsTree());
                } else if (token.isScalarValue()) {
                    throw saved.fault(
                            parser.currentLocation().getLineNr(),
                            "a row must be a JSON object, not " + parser.getText() + ".");
                }
            }
        } catch (JsonProcessingException e) {
            throw saved.fault(
                    e.getLocation() == null ? 1 : e.getLocation().getLineNr(),
                    "this is not JSON. " + e.getOriginalMessage());
        }
        if (rows.stream().allMatch(ObjectNode::isEmpty)) {
            throw saved.fault("it has no rows.");
        }
        return rows;
    }
}
