package org.apache.hudi.dataframe.ingest.harness;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.spark.util.Utils;

/** A real broker on loopback that asks for a password. It has a JVM of its own, which ends with this one. */
public final class KafkaBroker {
    public static final String PASSWORD = "h4rd-to-gu3ss";
    private static final String MODULE = "org.apache.kafka.common.security.plain.PlainLoginModule required ";
    private static final String LOGIN = MODULE + "username=\"reader\" password=\"" + PASSWORD + "\"";

    private static KafkaBroker shared;

    private final Process process;
    private final Path log;
    private final Map<String, Object> client;

    private KafkaBroker() throws IOException {
        Path folder = Utils.createTempDir(System.getProperty("java.io.tmpdir"), "kafka")
                .toPath();
        String address;
        String controller;
        try (ServerSocket first = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                ServerSocket second = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            address = "127.0.0.1:" + first.getLocalPort();
            controller = "127.0.0.1:" + second.getLocalPort();
        }
        Path data = Files.createDirectory(folder.resolve("data"));
        Files.writeString(data.resolve("meta.properties"), "version=1\nnode.id=1\ncluster.id=" + Uuid.randomUuid());
        Path settings = Files.writeString(
                folder.resolve("server.properties"), """
                process.roles=broker,controller
                node.id=1
                log.dirs=%s
                listeners=CLIENT://%s,CONTROLLER://%s
                controller.quorum.voters=1@%3$s
                controller.listener.names=CONTROLLER
                inter.broker.listener.name=CLIENT
                listener.security.protocol.map=CLIENT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT
                sasl.enabled.mechanisms=PLAIN
                sasl.mechanism.inter.broker.protocol=PLAIN
                listener.name.client.plain.sasl.jaas.config=%s user_reader="%s";
                auto.create.topics.enable=false
                log.cleaner.enable=false
                offsets.topic.replication.factor=1
                offsets.topic.num.partitions=1
                transaction.state.log.replication.factor=1
                transaction.state.log.min.isr=1
                transaction.state.log.num.partitions=1
                """.formatted(data, address, controller, LOGIN, PASSWORD));
        log = folder.resolve("broker.log");
        process = Jvm.command(List.of("-Xmx512m"), KafkaBroker.class.getName(), settings.toString())
                .redirectOutput(log.toFile())
                .start();
        client = Map.of(
                "bootstrap.servers",
                address,
                "security.protocol",
                "SASL_PLAINTEXT",
                "sasl.mechanism",
                "PLAIN",
                "sasl.jaas.config",
                LOGIN + ";");
    }

    /** Returns while the broker starts. Its clients wait for it. */
    public static synchronized KafkaBroker shared() {
        try {
            shared = shared == null ? new KafkaBroker() : shared;
            return shared;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static void main(String[] arguments) throws IOException {
        new Thread(() -> kafka.Kafka.main(arguments)).start();
        // The pipe closes when the tests' JVM ends, however it ends.
        System.in.transferTo(OutputStream.nullOutputStream());
        Runtime.getRuntime().halt(0);
    }

    /** The options of Spark's connector. */
    public Map<String, String> options() {
        return client.entrySet().stream()
                .collect(Collectors.toMap(entry -> "kafka." + entry.getKey(), entry -> (String) entry.getValue()));
    }

    /** Creates a topic of two partitions, and makes it a source. */
    public void source(Pipeline pipeline, String name, String topic, String schema) throws Exception {
        create(topic);
        pipeline.source(name, "type=kafka", "path=" + topic, "schema=" + schema);
        options().forEach((key, value) -> pipeline.source(name, "option." + key + "=" + value));
    }

    public void create(String topic) throws Exception {
        try (Admin admin = admin()) {
            admin.createTopics(List.of(new NewTopic(topic, 2, (short) 1))).all().get();
        } catch (ExecutionException e) {
            throw new IllegalStateException(
                    (process.isAlive() ? "The broker's log: " : "The broker has ended: ") + Files.readString(log), e);
        }
    }

    public Admin admin() {
        return Admin.create(client);
    }

    public KafkaProducer<String, String> producer(Map<String, Object> options) {
        Map<String, Object> all = new HashMap<>(client);
        all.putAll(options);
        all.put("key.serializer", StringSerializer.class);
        all.put("value.serializer", StringSerializer.class);
        return new KafkaProducer<>(all);
    }

    public void send(String topic, int partition, String... values) throws Exception {
        try (KafkaProducer<String, String> producer = producer(Map.of("enable.idempotence", "false"))) {
            List<Future<RecordMetadata>> sent = Stream.of(values)
                    .map(value -> producer.send(new ProducerRecord<>(topic, partition, "key", value)))
                    .toList();
            for (var record : sent) {
                record.get();
            }
        }
    }
}
