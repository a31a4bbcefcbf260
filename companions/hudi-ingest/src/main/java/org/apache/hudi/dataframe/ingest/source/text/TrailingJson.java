package org.apache.hudi.dataframe.ingest.source.text;

import static org.apache.spark.sql.functions.udf;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** Finds text after a first JSON value, which Spark's parser would drop in silence. */
public final class TrailingJson {
    private static final JsonFactory LENIENT = lenient();

    private TrailingJson() {}

    /** Accepts whatever Spark's parser does under any of its options. */
    private static JsonFactory lenient() {
        JsonFactoryBuilder factory = new JsonFactoryBuilder();
        for (JsonReadFeature feature : JsonReadFeature.values()) {
            factory.enable(feature);
        }
        return factory.streamReadConstraints(StreamReadConstraints.builder()
                        .maxNestingDepth(Integer.MAX_VALUE)
                        .maxNumberLength(Integer.MAX_VALUE)
                        .maxStringLength(Integer.MAX_VALUE)
                        .build())
                .build();
    }

    /** Whether there is such text. False for null, and for a broken first value, which Spark's parser reports. */
    public static Column in(Column text, @Nullable String encoding) {
        UDF1<byte[], Boolean> test = bytes -> bytes != null && follows(bytes, encoding);
        return udf(test, DataTypes.BooleanType).apply(text.cast(DataTypes.BinaryType));
    }

    private static boolean follows(byte[] text, @Nullable String encoding) {
        boolean pastFirst = false;
        try (JsonParser parser =
                encoding == null ? LENIENT.createParser(text) : LENIENT.createParser(new String(text, encoding))) {
            parser.nextToken();
            parser.skipChildren();
            pastFirst = true;
            return parser.nextToken() != null;
        } catch (IOException e) {
            return pastFirst;
        }
    }
}
