package org.apache.hudi.dataframe.flink.table;

import java.io.Serializable;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.schema.HoodieSchemaType;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.util.PartitionPathEncodeUtils;
import org.jspecify.annotations.Nullable;

/**
 * Takes the values of partition columns from a folder's name, as Spark does. Pruning and rows use the same values, so
 * a pruned read has the rows of a filtered one.
 *
 * @param plain the types of those fields whose folder spells the value itself, and not a formatted time, say
 * @param dropped whether the data files lack the fields
 */
public record PartitionFolders(
        List<String> fields, Map<String, HoodieSchemaType> plain, boolean dashesAsSlashes, boolean dropped)
        implements Serializable {

    static PartitionFolders of(HoodieTableConfig config, HoodieSchema schema) {
        List<String> fields = List.of(config.getPartitionFields().orElse(new String[0]));
        String generator = config.getKeyGeneratorClassName();
        boolean allPlain = generator == null
                || generator.matches("org\\.apache\\.hudi\\.keygen\\.(Simple|Complex)(Avro)?KeyGenerator");
        List<String> kinds =
                HoodieTableConfig.getPartitionFieldsForKeyGenerator(config).orElse(List.of());
        Map<String, HoodieSchemaType> plain = new HashMap<>();
        for (String field : fields) {
            if (allPlain || kinds.stream().anyMatch((field + ":simple")::equalsIgnoreCase)) {
                schema.getField(field)
                        .ifPresent(column -> plain.put(
                                field, column.schema().getNonNullType().getType()));
            }
        }
        return new PartitionFolders(
                fields, plain, config.getSlashSeparatedDatePartitioning(), config.shouldDropPartitionColumns());
    }

    /** Lacks the fields whose values the path does not tell for certain. */
    public Map<String, @Nullable Object> values(String path) {
        List<String> names = List.of(path.split("/", -1));
        Map<String, @Nullable Object> values = new HashMap<>();
        if (names.size() == fields.size()) {
            for (int i = 0; i < names.size(); i++) {
                parse(
                        fields.get(i),
                        PartitionPathEncodeUtils.unescapePathName(withoutField(fields.get(i), names.get(i))),
                        values);
            }
        } else if (fields.size() == 1) {
            String text = withoutField(fields.get(0), path);
            parse(fields.get(0), dashesAsSlashes ? text.replace('/', '-') : text, values);
        }
        return values;
    }

    private static String withoutField(String field, String name) {
        return name.startsWith(field + "=") ? name.substring(field.length() + 1) : name;
    }

    private void parse(String field, String text, Map<String, @Nullable Object> values) {
        HoodieSchemaType type = plain.get(field);
        if (type != null && text.equals(PartitionPathEncodeUtils.DEFAULT_PARTITION_PATH)) {
            values.put(field, null);
        } else if (type != null) {
            parse(type, text).ifPresent(value -> values.put(field, value));
        }
    }

    private static Optional<Object> parse(HoodieSchemaType type, String text) {
        try {
            return switch (type) {
                case STRING -> Optional.of(text);
                case INT -> Optional.of(Integer.valueOf(text));
                case LONG -> Optional.of(Long.valueOf(text));
                case BOOLEAN -> Optional.of(Boolean.valueOf(text));
                case DECIMAL -> Optional.of(new BigDecimal(text));
                case DATE -> Optional.of(LocalDate.parse(text.replace('/', '-')));
                default -> Optional.empty();
            };
        } catch (NumberFormatException | DateTimeParseException e) {
            return Optional.empty();
        }
    }
}
