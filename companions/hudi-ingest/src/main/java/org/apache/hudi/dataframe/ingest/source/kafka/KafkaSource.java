package org.apache.hudi.dataframe.ingest.source.kafka;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.hudi.dataframe.ingest.api.IncrementalSource;
import org.apache.hudi.dataframe.ingest.api.IngestException;
import org.apache.hudi.dataframe.ingest.api.SourceSettings;
import org.apache.hudi.dataframe.ingest.config.Json;
import org.apache.kafka.common.TopicPartition;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** The records of some topics, through Spark's connector. The limit counts offsets. */
public final class KafkaSource implements IncrementalSource {
    static final String CLIENT_PREFIX = "kafka.";

    private final SparkSession spark;
    private final SourceSettings settings;
    private final Set<String> topics;
    private final Map<String, String> options;
    private final UnaryOperator<Dataset<Row>> decoder;
    private final Brokers brokers;

    public KafkaSource(SparkSession spark, SourceSettings settings, Set<String> topics) {
        this.spark = spark;
        this.settings = settings;
        this.topics = topics;
        this.options = settings.optionsWithout(
                "subscribe",
                "subscribePattern",
                "assign",
                "startingOffsets",
                "endingOffsets",
                "startingTimestamp",
                "endingTimestamp",
                "startingOffsetsByTimestamp",
                "endingOffsetsByTimestamp",
                "maxOffsetsPerTrigger",
                "failOnDataLoss");
        if (!options.containsKey("kafka.bootstrap.servers")) {
            throw new IngestException(settings.key("option.kafka.bootstrap.servers") + " is missing.");
        }
        // Kafka's default would deliver the records of aborted transactions.
        options.putIfAbsent("kafka.isolation.level", "read_committed");
        options.put("failOnDataLoss", "true");
        this.decoder = settings.schema()
                .<UnaryOperator<Dataset<Row>>>map(schema -> new JsonValues(settings, schema))
                .orElse(UnaryOperator.identity());
        Map<String, Object> client = new HashMap<>();
        options.forEach((key, value) -> {
            if (key.startsWith(CLIENT_PREFIX)) {
                client.put(key.substring(CLIENT_PREFIX.length()), value);
            }
        });
        this.brokers = new Brokers(client, topics);
    }

    @Override
    public String start(String wanted) {
        Brokers.Held held = brokers.held();
        if (wanted.equals(EARLIEST) || wanted.equals(LATEST)) {
            return Json.write(wanted.equals(EARLIEST) ? held.first() : held.end());
        }
        Map<TopicPartition, Long> offsets = held.first().byPartition();
        Optional<Map<TopicPartition, Long>> given = Json.read("{\"ids\":{},\"offsets\":" + wanted + "}", Offsets.class)
                .map(Offsets::byPartition);
        if (given.isEmpty() || !given.get().keySet().equals(offsets.keySet())) {
            throw new IngestException("Kafka starts at earliest, latest or an offset for each partition, such as "
                    + Json.write(held.first().offsets()) + ", not at '" + wanted + "'.");
        }
        return Json.write(Offsets.of(given.get(), held.first().ids()));
    }

    @Override
    public String latest(String from, long limit) {
        Offsets start = Offsets.parse(from);
        Brokers.Held held = brokers.held();
        held.end().ids().forEach((topic, id) -> {
            if (!start.ids().getOrDefault(topic, id).equals(id)) {
                throw settings.cannotContinue("The topic " + topic + " has been deleted and created again.");
            }
        });
        Map<TopicPartition, Long> ends = held.end().byPartition();
        long unread = 0;
        for (TopicPartition partition : ends.keySet()) {
            long next = start.at(partition);
            if (next < held.first().at(partition)) {
                throw settings.cannotContinue("Offsets " + next + " to "
                        + (held.first().at(partition) - 1) + " of " + partition + " have expired unread.");
            } else if (next > held.end().at(partition)) {
                throw settings.cannotContinue(partition + " ends at offset "
                        + held.end().at(partition) + ", before the position " + next + ".");
            }
            unread += held.end().at(partition) - next;
        }
        if (unread == 0) {
            return from;
        }
        // Each partition gets its share of the limit, rounded up so that none starves.
        double share = Math.min(1, (double) limit / unread);
        ends.replaceAll((partition, end) ->
                Math.min(end, start.at(partition) + (long) Math.ceil((end - start.at(partition)) * share)));
        return Json.write(Offsets.of(ends, held.end().ids()));
    }

    @Override
    public Dataset<Row> read(String from, String to) {
        Offsets start = Offsets.parse(from);
        Map<TopicPartition, Long> ends = Offsets.parse(to).byPartition();
        ends.entrySet().removeIf(end -> end.getValue() == start.at(end.getKey()));
        DataFrameReader reader = spark.read().format("kafka").options(options);
        if (ends.isEmpty()) {
            StructType columns =
                    reader.option("subscribe", String.join(",", topics)).load().schema();
            return decoder.apply(spark.createDataFrame(List.<Row>of(), columns));
        }
        Map<TopicPartition, Long> starts =
                ends.keySet().stream().collect(Collectors.toMap(Function.identity(), start::at));
        Map<String, List<Integer>> assigned = ends.keySet().stream()
                .collect(Collectors.groupingBy(
                        TopicPartition::topic, Collectors.mapping(TopicPartition::partition, Collectors.toList())));
        return decoder.apply(reader.option("assign", Json.write(assigned))
                .option(
                        "startingOffsets",
                        Json.write(Offsets.of(starts, Map.of()).offsets()))
                .option("endingOffsets", Json.write(Offsets.of(ends, Map.of()).offsets()))
                .load());
    }

    @Override
    public String describe(String position) {
        return Json.write(Offsets.parse(position).offsets());
    }

    @Override
    public void close() {
        brokers.close();
    }
}
