package org.apache.hudi.dataframe.rows.keys;

import static org.apache.hudi.keygen.constant.KeyGeneratorOptions.HIVE_STYLE_PARTITIONING_ENABLE;
import static org.apache.hudi.keygen.constant.KeyGeneratorOptions.URL_ENCODE_PARTITIONING;

import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.avro.Schema;
import org.apache.hudi.common.model.HoodiePartitionMetadata;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.util.PartitionPathEncodeUtils;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.dataframe.shim.HudiTrait;
import org.apache.hudi.dataframe.shim.Schemas;
import org.apache.hudi.exception.HoodieKeyException;
import org.apache.hudi.metadata.HoodieTableMetadata;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/**
 * Finds the partition paths whose rows would not read back. Hudi makes a folder of a path as it is, and its reader takes
 * the partition columns' values from the folder's name, not from the files.
 */
public final class PartitionNames implements Serializable {
    private static final long serialVersionUID = 1L;

    /**
     * What is wrong with a path.
     *
     * @param tableOptions what a table needs to hold such a value, or empty if none can
     * @param misplaced whether the path leads to no folder of its own inside the table
     */
    public record Fault(String problem, List<String> tableOptions, boolean misplaced) {
        public static Fault curedByEncoding(String problem) {
            return new Fault(problem, List.of(ENCODING), false);
        }
    }

    private static final String ENCODING = URL_ENCODE_PARTITIONING.key() + "=true";
    /** Encoding leaves dots and underscores as they are. */
    private static final List<String> ENCODING_AND_PREFIX =
            List.of(ENCODING, HIVE_STYLE_PARTITIONING_ENABLE.key() + "=true");

    private static final String DECODED = "Hudi's reader decodes a '%' that two hexadecimal digits follow";
    private static final Pattern LINE_BREAK_OR_NUL = Pattern.compile("[\\n\\r\\x00]");

    private final KeySettings settings;
    private final List<PathSegment> segments;
    private final Schema schema;
    private final boolean metadataTable;

    public PartitionNames(KeySettings settings, Schema schema, boolean metadataTable) {
        this.settings = settings;
        this.segments = new PartitionPathFormat(settings).segments();
        this.schema = schema;
        this.metadataTable = metadataTable;
    }

    private List<String> fields() {
        return segments.stream().map(PathSegment::field).toList();
    }

    /** The last says where else the value could go. */
    public HoodieKeyException refusal(String path, Fault fault, String newTable) {
        String cure = fault.tableOptions().isEmpty()
                ? "Change the value: no option helps, URL encoding included."
                : "Change the value, or write to " + newTable + " with " + String.join(" and ", fault.tableOptions())
                        + ".";
        return new HoodieKeyException(Refusal.UNREADABLE_PARTITION.message(
                "Cannot write the partition '" + path + "' of " + fields() + ": " + fault.problem() + ". " + cure));
    }

    public Optional<Fault> fault(String path) {
        if (path.isEmpty()) {
            return Optional.empty();
        }
        List<String> folders = List.of(path.split("/", -1));
        return ofFolders(path, folders).or(() -> ofValues(path, folders).map(Fault::curedByEncoding));
    }

    /** For a path as the legacy writer's key generators print it: a time as a number, and bytes in hexadecimal. */
    public Optional<Fault> faultOfType(String path) {
        String[] folders = path.split("/", -1);
        for (int i = 0; i < folders.length && folders.length == segments.size(); i++) {
            DataType type = Schemas.nested(schema, segments.get(i).field())
                    .map(Schemas::sparkType)
                    .orElse(DataTypes.NullType);
            boolean time = type.equals(DataTypes.TimestampType) || type.equals(DataTypes.TimestampNTZType);
            boolean unreadable = time
                    ? folders[i].matches("(.*=)?-?[0-9]+")
                    : type.equals(DataTypes.BinaryType)
                            && !folders[i].endsWith(PartitionPathEncodeUtils.DEFAULT_PARTITION_PATH);
            if (unreadable && segments.get(i) instanceof PlainSegment) {
                return Optional.of(new Fault(
                        "Hudi's reader does not get a " + type.simpleString() + " back from its folder's name",
                        List.of("a date or a string for a partition column"),
                        false));
            }
        }
        return Optional.empty();
    }

    private Optional<Fault> ofFolders(String path, List<String> folders) {
        if (folders.contains(".") || folders.contains("..")) {
            return Optional.of(new Fault("'.' and '..' name other folders", ENCODING_AND_PREFIX, true));
        }
        if (path.startsWith("/")) {
            return Optional.of(new Fault("a leading slash leaves the table's folder", List.of(ENCODING), true));
        }
        if (folders.get(0).contains(":")) {
            return Optional.of(
                    new Fault("Hudi takes what is before a colon for a URI's scheme", List.of(ENCODING), true));
        }
        if (path.contains(HoodieTableMetaClient.MARKER_EXTN)) {
            return Optional.of(
                    new Fault("Hudi cuts a file's path short at '.marker' when it cleans up", List.of(), false));
        }
        if (path.equals(HoodieTableMetadata.RECORDKEY_PARTITION_LIST)
                || folders.stream().anyMatch(PartitionNames::isHudis)) {
            return Optional.of(new Fault("Hudi keeps that name for itself", ENCODING_AND_PREFIX, false));
        }
        // A listing of storage finds such a folder, and a formatted time is read from the files.
        if (folders.contains("") && (metadataTable || !formatsTimes())) {
            return Optional.of(Fault.curedByEncoding("a folder's name loses a trailing or doubled slash"));
        }
        return LINE_BREAK_OR_NUL.matcher(path).find()
                ? Optional.of(Fault.curedByEncoding("Hudi's list of written files cannot hold a line break or NUL"))
                : Optional.empty();
    }

    private static boolean isHudis(String folder) {
        return folder.equals(HoodieTableMetaClient.METAFOLDER_NAME)
                || folder.startsWith(HoodiePartitionMetadata.HOODIE_PARTITION_METAFILE_PREFIX);
    }

    /** The reader parses a path in one way if it has a folder for each field, and in another if it has more. */
    private Optional<String> ofValues(String path, List<String> folders) {
        if (settings.urlEncoded() || segments.isEmpty()) {
            return Optional.empty();
        }
        if (folders.size() == segments.size()) {
            for (int i = 0; i < folders.size(); i++) {
                String folder = folders.get(i);
                if (isText(segments.get(i))
                        && !PartitionPathEncodeUtils.unescapePathName(folder).equals(folder)) {
                    return Optional.of(DECODED);
                }
                if (isText(segments.get(i)) && !settings.hiveStyle() && folder.contains("=")) {
                    return Optional.of("Hudi's reader takes what is before '=' for a column's name");
                }
            }
            return Optional.empty();
        }
        if (HudiTrait.DECODES_SLASHED_PARTITIONS.holds()
                && segments.stream().anyMatch(this::isText)
                && !PartitionPathEncodeUtils.unescapePathName(path).equals(path)) {
            return Optional.of(DECODED);
        }
        if (formatsTimes() || settings.slashedDates()) {
            return Optional.empty();
        }
        if (segments.size() == 1) {
            return !settings.hiveStyle() && path.startsWith(segments.get(0).field() + "=")
                    ? Optional.of("Hudi's reader takes what is before '=' for a column's name")
                    : Optional.empty();
        }
        return settings.hiveStyle() && splitsByName(folders)
                ? Optional.empty()
                : Optional.of("with a slash in a value, Hudi's reader cannot tell the columns' values apart");
    }

    /** The reader then starts a value at each '=', and knows no null, date, time or decimal. */
    private boolean splitsByName(List<String> folders) {
        return folders.stream().filter(folder -> folder.contains("=")).count() == segments.size()
                && folders.stream()
                        .noneMatch(folder -> folder.endsWith("=" + PartitionPathEncodeUtils.DEFAULT_PARTITION_PATH))
                && segments.stream().allMatch(segment -> switch (type(segment)) {
                    case STRING, INT, LONG, FLOAT, DOUBLE, BOOLEAN -> true;
                    default -> false;
                });
    }

    private boolean formatsTimes() {
        return segments.stream().anyMatch(TimestampSegment.class::isInstance);
    }

    private boolean isText(PathSegment segment) {
        return segment instanceof PlainSegment && type(segment) == Schema.Type.STRING;
    }

    /** Null for a date, a time, a decimal or another logical type. */
    private Schema.Type type(PathSegment segment) {
        return Schemas.nested(schema, segment.field())
                .filter(field -> field.getLogicalType() == null)
                .map(Schema::getType)
                .orElse(Schema.Type.NULL);
    }
}
