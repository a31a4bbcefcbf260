package org.apache.hudi.dataframe.mirror.delta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.dataframe.mirror.commit.Target;
import org.apache.hudi.dataframe.mirror.commit.Update;
import org.apache.hudi.dataframe.mirror.commit.Watermark;
import org.apache.hudi.dataframe.mirror.footer.Flaw;
import org.apache.hudi.dataframe.mirror.footer.Footer;
import org.apache.hudi.dataframe.mirror.table.HudiTable;
import org.apache.hudi.dataframe.mirror.table.Refusal;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** An unpartitioned Delta table over Hudi's files, in the same folder. */
public final class DeltaMirror implements Target {
    /** No Delta writer knows this feature, so by the protocol none may change the table or delete its files. */
    private static final String OWN_FEATURE = "hudiMirror";

    private static final String LOCAL_TIMESTAMPS = "timestampNtz";
    private static final String ENGINE = "hudi-mirror";

    private final DeltaLog log;
    private final String name;
    private final Set<String> files = new HashSet<>();
    /** The latest action of each kind but those for files. */
    private final Map<String, JsonNode> state = new HashMap<>();

    private DeltaMirror(DeltaLog log, String name) {
        this.log = log;
        this.name = name;
    }

    public static Target open(Configuration hadoop, HudiTable hudi) throws IOException {
        DeltaLog log = DeltaLog.in(hadoop, hudi.folder());
        if (!log.isEmpty() && !log.lastEngine().equals(ENGINE)) {
            throw Refusal.FOREIGN_TABLE.of(
                    "Another program has written %s. Stop that, and remove the folder.", log.folder());
        }
        DeltaMirror mirror = new DeltaMirror(log, hudi.name());
        if (log.hasGap()) {
            return mirror;
        }
        log.replay(Checkpoint.WITHOUT_STATISTICS, action -> {
            if (action.kind().equals(Action.ADD)) {
                mirror.files.add(URI.create(action.path()).getPath());
            } else {
                mirror.state.put(action.kind(), action.body());
            }
        });
        return mirror;
    }

    @Override
    public Optional<Watermark> watermark() {
        return Watermark.parse(stored("domainMetadata").path("configuration").asText());
    }

    @Override
    public Optional<StructType> columns() {
        return Optional.ofNullable(stored("metaData").path("schemaString").textValue())
                .map(json -> (StructType) DataType.fromJson(json));
    }

    private JsonNode stored(String kind) {
        return state.getOrDefault(kind, MissingNode.getInstance());
    }

    @Override
    public Set<String> files() {
        return files;
    }

    @Override
    public boolean readsDespite(Flaw.Kind flaw) {
        return flaw == Flaw.Kind.TWO_LEVEL_LIST || flaw == Flaw.Kind.FIELD_ID || flaw == Flaw.Kind.MILLISECONDS;
    }

    @Override
    public void commit(Update update) throws IOException {
        long now = System.currentTimeMillis();
        List<Action> head = new ArrayList<>();
        head.add(new Action(
                Action.COMMIT_INFO,
                object().put("timestamp", now).put("operation", "WRITE").put("engineInfo", ENGINE)));
        if (!columns().equals(Optional.of(update.columns()))) {
            ObjectNode protocol = protocol(update.columns());
            if (!protocol.equals(stored("protocol"))) {
                head.add(new Action("protocol", protocol));
            }
            head.add(new Action("metaData", metadata(update.columns(), now)));
        }
        head.add(new Action(
                "domainMetadata",
                object().put("domain", Watermark.KEY)
                        .put("configuration", update.watermark().toJson())
                        .put("removed", false)));
        Stream<Action> removals = update.removed().stream()
                .map(file -> new Action(Action.REMOVE, file(file).put("deletionTimestamp", now)));
        if (log.hasGap()) {
            log.clear();
        }
        log.append(Stream.concat(
                Stream.concat(head.stream(), removals), update.added().stream().map(DeltaMirror::addition)));
    }

    /** Every reader can read the table, unless it has or had a timestamp without a zone. */
    private ObjectNode protocol(StructType columns) {
        boolean hasLocalTimes = stored("protocol").has("readerFeatures")
                || columns.existsRecursively(type -> type.equals(DataTypes.TimestampNTZType));
        ObjectNode protocol =
                object().put("minReaderVersion", hasLocalTimes ? 3 : 1).put("minWriterVersion", 7);
        ArrayNode ofWriters = protocol.putArray("writerFeatures")
                .add(OWN_FEATURE)
                .add("domainMetadata")
                .add("checkConstraints");
        if (hasLocalTimes) {
            ofWriters.add(LOCAL_TIMESTAMPS);
            protocol.putArray("readerFeatures").add(LOCAL_TIMESTAMPS);
        }
        return protocol;
    }

    private ObjectNode metadata(StructType columns, long now) {
        ObjectNode metadata = object().put(
                        "id",
                        stored("metaData").path("id").asText(UUID.randomUUID().toString()))
                .put("name", name)
                .put("schemaString", columns.json())
                .put("createdTime", stored("metaData").path("createdTime").asLong(now));
        metadata.putObject("format").put("provider", "parquet").putObject("options");
        metadata.putArray("partitionColumns");
        metadata.putObject("configuration")
                .put("delta.dataSkippingNumIndexedCols", "-1")
                // Delta checks its features only at the commit, and would leave its files among Hudi's by then.
                // A constraint that calls an unknown function stops it before the first.
                .put("delta.constraints.read_only", OWN_FEATURE + "_is_read_only()")
                // Old releases run VACUUM without a look at the writer features. No file is old enough for them.
                .put("delta.deletedFileRetentionDuration", "interval 36500 days");
        return metadata;
    }

    private static Action addition(Footer footer) {
        ObjectNode add = file(footer.path())
                .put("size", footer.bytes())
                .put("modificationTime", footer.modifiedMillis())
                .put("stats", DeltaStatistics.json(footer));
        add.putObject("partitionValues");
        return new Action(Action.ADD, add);
    }

    /** Delta names a file by a relative URI. */
    private static ObjectNode file(String path) {
        String uri = URLEncoder.encode(path, StandardCharsets.UTF_8)
                .replace("+", "%20")
                .replace("%2F", "/")
                .replace("%3D", "=");
        return object().put("path", uri).put("dataChange", true);
    }

    private static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }
}
