package org.apache.hudi.dataframe.ingest.source.kafka;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.hudi.dataframe.ingest.api.IngestException;
import org.apache.hudi.dataframe.ingest.config.FailureText;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;

/** Asks the brokers which offsets some topics hold. */
final class Brokers implements AutoCloseable {
    /** The first offset of each partition, and the one after its last. */
    record Held(Offsets first, Offsets end) {}

    private final Admin admin;
    private final Set<String> topics;
    private final IsolationLevel isolation;

    /** The options are a Kafka client's. */
    Brokers(Map<String, Object> options, Set<String> topics) {
        this.topics = topics;
        this.isolation = "read_uncommitted".equals(options.get("isolation.level"))
                ? IsolationLevel.READ_UNCOMMITTED
                : IsolationLevel.READ_COMMITTED;
        this.admin = Admin.create(options);
    }

    Held held() {
        Map<String, String> ids = new TreeMap<>();
        List<TopicPartition> partitions = new ArrayList<>();
        for (TopicDescription topic :
                await(admin.describeTopics(topics).allTopicNames()).values()) {
            ids.put(topic.name(), String.valueOf(topic.topicId()));
            topic.partitions()
                    .forEach(partition -> partitions.add(new TopicPartition(topic.name(), partition.partition())));
        }
        return new Held(
                Offsets.of(offsets(partitions, OffsetSpec.earliest()), ids),
                Offsets.of(offsets(partitions, OffsetSpec.latest()), ids));
    }

    private Map<TopicPartition, Long> offsets(List<TopicPartition> partitions, OffsetSpec which) {
        Map<TopicPartition, OffsetSpec> request =
                partitions.stream().collect(Collectors.toMap(Function.identity(), partition -> which));
        return await(admin.listOffsets(request, new ListOffsetsOptions(isolation))
                        .all())
                .entrySet()
                .stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, entry -> entry.getValue().offset()));
    }

    private <T> T await(KafkaFuture<T> answer) {
        try {
            return answer.get();
        } catch (ExecutionException e) {
            throw new IngestException("Cannot get the offsets of " + topics + ": " + FailureText.of(e), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IngestException("Interrupted while asking for the offsets of " + topics + ".", e);
        }
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }
}
