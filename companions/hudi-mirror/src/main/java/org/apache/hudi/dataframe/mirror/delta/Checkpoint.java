package org.apache.hudi.dataframe.mirror.delta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.Closeable;
import java.io.IOException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetReader;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.ReadSupport;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.example.GroupReadSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.util.HadoopOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.parquet.schema.Type;

/** Delta's classic checkpoint: a Parquet file with one action in each row. Removals only serve VACUUM, so it has none. */
final class Checkpoint implements Closeable {
    private static final String TEXTS = "(LIST) { repeated group list { optional binary element (STRING); } }";
    private static final String PAIRS =
            "(MAP) { repeated group key_value { required binary key (STRING); optional binary value (STRING); } }";
    private static final String STATISTICS = "optional binary stats (STRING);";
    private static final String SCHEMA = """
            message checkpoint {
              optional group txn { optional binary appId (STRING); optional int64 version; }
              optional group add {
                optional binary path (STRING); optional group partitionValues PAIRS optional int64 size;
                optional int64 modificationTime; optional boolean dataChange; STATISTICS
              }
              optional group remove { optional binary path (STRING); optional int64 deletionTimestamp; optional boolean dataChange; }
              optional group metaData {
                optional binary id (STRING); optional binary name (STRING); optional binary description (STRING);
                optional group format { optional binary provider (STRING); optional group options PAIRS }
                optional binary schemaString (STRING); optional group partitionColumns TEXTS
                optional group configuration PAIRS optional int64 createdTime;
              }
              optional group protocol {
                optional int32 minReaderVersion; optional int32 minWriterVersion;
                optional group readerFeatures TEXTS optional group writerFeatures TEXTS
              }
              optional group domainMetadata {
                optional binary domain (STRING); optional binary configuration (STRING); optional boolean removed;
              }
            }""".replace("TEXTS", TEXTS).replace("PAIRS", PAIRS);

    static final MessageType COLUMNS = MessageTypeParser.parseMessageType(SCHEMA.replace("STATISTICS", STATISTICS));
    static final MessageType WITHOUT_STATISTICS = MessageTypeParser.parseMessageType(SCHEMA.replace("STATISTICS", ""));

    private final ParquetWriter<Group> writer;

    private Checkpoint(ParquetWriter<Group> writer) {
        this.writer = writer;
    }

    static Checkpoint create(Configuration hadoop, Path file) throws IOException {
        return new Checkpoint(ExampleParquetWriter.builder(HadoopOutputFile.fromPath(file, hadoop))
                .withConf(new Configuration(hadoop))
                .withType(COLUMNS)
                .withCompressionCodec(CompressionCodecName.SNAPPY)
                .build());
    }

    void write(Action action) throws IOException {
        Group row = new SimpleGroup(COLUMNS);
        add(row, COLUMNS.getType(action.kind()), action.body());
        writer.write(row);
    }

    @Override
    public void close() throws IOException {
        writer.close();
    }

    static void read(Configuration hadoop, Path file, MessageType columns, Action.Receiver receiver)
            throws IOException {
        Configuration projecting = new Configuration(hadoop);
        projecting.set(ReadSupport.PARQUET_READ_SCHEMA, columns.toString());
        try (ParquetReader<Group> rows = ParquetReader.builder(new GroupReadSupport(), file)
                .withConf(projecting)
                .build()) {
            for (Group row = rows.read(); row != null; row = rows.read()) {
                JsonNode line = json(row);
                String kind = line.fieldNames().next();
                receiver.accept(new Action(kind, line.get(kind)));
            }
        }
    }

    private static void add(Group parent, Type field, JsonNode value) {
        String name = field.getName();
        if (field.isPrimitive()) {
            switch (field.asPrimitiveType().getPrimitiveTypeName()) {
                case BOOLEAN -> parent.add(name, value.asBoolean());
                case INT32 -> parent.add(name, value.asInt());
                case INT64 -> parent.add(name, value.asLong());
                default -> parent.add(name, value.asText());
            }
            return;
        }
        Group group = parent.addGroup(name);
        if (group.getType().containsField("list")) {
            value.forEach(element -> group.addGroup("list").add("element", element.asText()));
        } else if (group.getType().containsField("key_value")) {
            value.fieldNames()
                    .forEachRemaining(key -> group.addGroup("key_value")
                            .append("key", key)
                            .append("value", value.get(key).asText()));
        } else {
            value.fieldNames()
                    .forEachRemaining(key -> add(group, group.getType().getType(key), value.get(key)));
        }
    }

    private static JsonNode json(Group group) {
        if (group.getType().containsField("list")) {
            ArrayNode list = JsonNodeFactory.instance.arrayNode();
            entries(group).forEach(entry -> list.add(entry.getString("element", 0)));
            return list;
        }
        ObjectNode object = JsonNodeFactory.instance.objectNode();
        if (group.getType().containsField("key_value")) {
            entries(group).forEach(entry -> object.put(entry.getString("key", 0), entry.getString("value", 0)));
            return object;
        }
        for (Type field : group.getType().getFields()) {
            if (group.getFieldRepetitionCount(field.getName()) > 0) {
                object.set(field.getName(), json(group, field));
            }
        }
        return object;
    }

    private static JsonNode json(Group parent, Type field) {
        String name = field.getName();
        if (!field.isPrimitive()) {
            return json(parent.getGroup(name, 0));
        }
        JsonNodeFactory nodes = JsonNodeFactory.instance;
        return switch (field.asPrimitiveType().getPrimitiveTypeName()) {
            case BOOLEAN -> nodes.booleanNode(parent.getBoolean(name, 0));
            case INT32 -> nodes.numberNode(parent.getInteger(name, 0));
            case INT64 -> nodes.numberNode(parent.getLong(name, 0));
            default -> nodes.textNode(parent.getString(name, 0));
        };
    }

    private static Stream<Group> entries(Group collection) {
        return IntStream.range(0, collection.getFieldRepetitionCount(0))
                .mapToObj(index -> collection.getGroup(0, index));
    }
}
