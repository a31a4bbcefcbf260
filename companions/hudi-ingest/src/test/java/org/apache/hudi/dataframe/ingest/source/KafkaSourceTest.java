package org.apache.hudi.dataframe.ingest.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hudi.dataframe.ingest.harness.KafkaBroker;
import org.apache.hudi.dataframe.ingest.harness.Pipeline;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("wide")
class KafkaSourceTest {
    private final KafkaBroker kafka = KafkaBroker.shared();
    private final String topic = "topic-" + UUID.randomUUID();
    private Pipeline pipeline;
    private Reader reader;

    @BeforeEach
    void createTopic(@TempDir Path folder) throws Exception {
        pipeline = new Pipeline(folder);
        kafka.source(pipeline, "k", topic, "id int");
        reader = new Reader(pipeline, "k", "id", "_kafka_tombstone");
    }

    @Test
    void readsByItsLimitAndFindsNewPartitions() throws Exception {
        pipeline.source("k", "limit=2");
        kafka.send(topic, 0, "{\"id\":1}", "{\"id\":2}", null);
        assertThat(reader.next()).containsExactly("1 false", "2 false");
        try (Admin admin = kafka.admin()) {
            admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(3)))
                    .all()
                    .get();
        }
        kafka.send(topic, 2, "{\"id\":3}");
        assertThat(reader.next()).containsExactly("3 false", "null true");
        assertThat(reader.next()).isEmpty();
        assertThat(reader.from("{\"" + topic + "\":{\"0\":1,\"1\":0,\"2\":1}}"))
                .containsExactly("2 false", "null true");
    }

    @Test
    void leavesOutAnAbortedTransaction() throws Exception {
        try (KafkaProducer<String, String> producer = kafka.producer(Map.of("transactional.id", topic))) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>(topic, 0, null, "{\"id\":1}")).get();
            producer.abortTransaction();
            // This record cannot be sent before the broker has ended the transaction above.
            producer.beginTransaction();
            producer.send(new ProducerRecord<>(topic, 1, null, "{\"id\":2}")).get();
            kafka.send(topic, 0, "{\"id\":3}");
            assertThat(reader.next()).containsExactly("3 false");
        }
    }

    @Test
    void stopsAtAMalformedRecordAtExpiredOffsetsAndAtANewTopicOfTheSameName() throws Exception {
        reader.next();
        kafka.send(topic, 1, "{\"id\":1}", "{\"id\":", "{\"id\":3}");
        assertThat(reader.failure()).contains("Source 'k'", topic + "-1 at offset 1: {\"id\":");

        try (Admin admin = kafka.admin()) {
            admin.deleteRecords(Map.of(new TopicPartition(topic, 1), RecordsToDelete.beforeOffset(1)))
                    .all()
                    .get();
            assertThat(reader.failure())
                    .contains("Offsets 0 to 0 of " + topic + "-1 have expired", "--reset k=earliest");
            pipeline.source("k", "option.mode=DROPMALFORMED");
            assertThat(reader.from("earliest")).containsExactly("3 false");
            admin.deleteTopics(List.of(topic)).all().get();
        }
        kafka.create(topic);
        kafka.send(topic, 1, "{}", "{}", "{}", "{}");
        assertThat(reader.failure()).contains("deleted and created again");
    }

    @Test
    void aValueThatSparkWouldMisreadIsMalformed() throws Exception {
        pipeline.source("k", "schema=id int, name string, at array<struct<t: timestamp>>");
        kafka.send(
                topic,
                0,
                "{\"id\":1,\"name\":\"Zoë\",\"at\":[{\"t\":1769867100},null,{}]}",
                "{\"id\":2,\"at\":[{\"t\":1769867100000}]}",
                "{\"id\":3}");
        try (KafkaProducer<String, String> producer =
                kafka.producer(Map.of("value.serializer.encoding", "ISO-8859-1"))) {
            producer.send(new ProducerRecord<>(topic, 0, null, "{\"id\":4,\"name\":\"Zoë\"}"))
                    .get();
        }
        assertThat(reader.failure()).contains(topic + "-0 at offset 1", "declare a long");
        pipeline.source("k", "option.mode=DROPMALFORMED");
        assertThat(reader.next()).containsExactly("1 false", "3 false");
    }

    @Test
    void aValueWithTwoRecordsIsMalformed() throws Exception {
        kafka.send(topic, 0, "{\"id\":1}\n{\"id\":2}", "{\"id\":3}\n", null);
        assertThat(reader.failure()).contains(topic + "-0 at offset 0", "one record");
        pipeline.source("k", "option.mode=DROPMALFORMED");
        assertThat(reader.next()).containsExactly("3 false", "null true");
    }
}
