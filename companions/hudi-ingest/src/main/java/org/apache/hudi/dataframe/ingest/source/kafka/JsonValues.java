package org.apache.hudi.dataframe.ingest.source.kafka;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.format_string;
import static org.apache.spark.sql.functions.from_json;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.not;
import static org.apache.spark.sql.functions.udf;
import static org.apache.spark.sql.functions.when;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.hudi.dataframe.ingest.api.SourceSettings;
import org.apache.hudi.dataframe.ingest.config.Secrets;
import org.apache.hudi.dataframe.ingest.source.text.Malformed;
import org.apache.hudi.dataframe.ingest.source.text.MisreadTimes;
import org.apache.hudi.dataframe.ingest.source.text.TrailingJson;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Parses the values of Kafka records as JSON, and keeps what identifies each record. */
record JsonValues(SourceSettings settings, StructType schema) implements UnaryOperator<Dataset<Row>> {
    @Override
    public Dataset<Row> apply(Dataset<Row> records) {
        // A plan shows the parser's options.
        Map<String, String> options = settings.optionsWithout();
        options.keySet()
                .removeIf(key ->
                        key.toLowerCase(Locale.ROOT).startsWith(KafkaSource.CLIENT_PREFIX) || Secrets.isSecret(key));
        Column text = col("value").cast(DataTypes.StringType);
        Dataset<Row> parsed = records.withColumn(
                "parsed",
                from_json(text, schema.add(Malformed.COLUMN, DataTypes.StringType), Malformed.keptBy(options)));
        Column malformed = col("value")
                .isNotNull()
                .and(col("parsed")
                        .isNull()
                        .or(col("parsed").getField(Malformed.COLUMN).isNotNull())
                        .or(TrailingJson.in(col("value"), null))
                        .or(udf((UDF1<byte[], Boolean>) JsonValues::isNotUtf8, DataTypes.BooleanType)
                                .apply(col("value")))
                        .or(MisreadTimes.in(col("parsed"), schema)
                                .orElse(lit(false))
                                .eqNullSafe(true)));
        Column place = format_string("%s-%d at offset %d", col("topic"), col("partition"), col("offset"));
        // As a projection, since a filter would parse each value a second time.
        Dataset<Row> checked = Malformed.areDropped(settings)
                ? parsed.where(not(malformed))
                : parsed.withColumn(
                        "offset",
                        when(
                                        malformed,
                                        Malformed.failure(
                                                settings,
                                                place,
                                                text,
                                                "A value holds one record, in UTF-8. " + MisreadTimes.ADVICE))
                                .otherwise(col("offset")));
        return checked.select(
                        col("parsed.*"),
                        col("key").cast(DataTypes.StringType).as("_kafka_key"),
                        col("value").isNull().as("_kafka_tombstone"),
                        col("topic").as("_kafka_topic"),
                        col("partition").as("_kafka_partition"),
                        col("offset").as("_kafka_offset"),
                        col("timestamp").as("_kafka_timestamp"))
                .drop(Malformed.COLUMN);
    }

    /** Spark's parser would replace the bytes that it cannot decode. */
    private static boolean isNotUtf8(byte @Nullable [] value) {
        return value != null
                && StandardCharsets.UTF_8
                        .newDecoder()
                        .decode(ByteBuffer.wrap(value), CharBuffer.allocate(value.length), true)
                        .isError();
    }
}
