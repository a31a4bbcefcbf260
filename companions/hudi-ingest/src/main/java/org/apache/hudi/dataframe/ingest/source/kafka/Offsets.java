package org.apache.hudi.dataframe.ingest.source.kafka;

import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hudi.dataframe.ingest.api.IngestException;
import org.apache.hudi.dataframe.ingest.config.Json;
import org.apache.kafka.common.TopicPartition;

/**
 * The position of some topics.
 *
 * @param offsets the next offset of each partition of each topic, in the form that Spark's connector takes
 * @param ids the topics' ids, which tell a topic from an earlier one of its name
 */
record Offsets(Map<String, Map<Integer, Long>> offsets, Map<String, String> ids) {
    static Offsets parse(String position) {
        return Json.read(position, Offsets.class)
                .orElseThrow(() -> new IngestException("Its position is not that of a topic."));
    }

    static Offsets of(Map<TopicPartition, Long> offsets, Map<String, String> ids) {
        Map<String, Map<Integer, Long>> byTopic = new TreeMap<>();
        offsets.forEach((partition, offset) -> byTopic.computeIfAbsent(partition.topic(), topic -> new TreeMap<>())
                .put(partition.partition(), offset));
        return new Offsets(byTopic, ids);
    }

    Map<TopicPartition, Long> byPartition() {
        Map<TopicPartition, Long> flat = new HashMap<>();
        offsets.forEach((topic, partitions) ->
                partitions.forEach((number, offset) -> flat.put(new TopicPartition(topic, number), offset)));
        return flat;
    }

    /** A partition that was added later is unread from its very first offset. */
    long at(TopicPartition partition) {
        return offsets.getOrDefault(partition.topic(), Map.of()).getOrDefault(partition.partition(), 0L);
    }
}
