package org.apache.hudi.dataframe.parity.harness;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;

/** The result of a query. */
public record Rows(StructType schema, List<Row> rows) {
    static final Rows NONE = new Rows(new StructType(), List.of());

    private static final Map<String, String> META_COLUMNS = Map.of(
            "_key", HoodieRecord.RECORD_KEY_METADATA_FIELD,
            "_path", HoodieRecord.PARTITION_PATH_METADATA_FIELD,
            "_step", HoodieRecord.COMMIT_TIME_METADATA_FIELD,
            "_file", HoodieRecord.FILENAME_METADATA_FIELD);

    /**
     * Each row's values of the given columns, joined by commas. {@code _key}, {@code _path}, {@code _step} and {@code
     * _file} are short for the meta columns.
     */
    public List<String> text(String columns) {
        return rows.stream()
                .map(row -> Stream.of(columns.split(",", -1))
                        .map(column -> row.get(schema.fieldIndex(META_COLUMNS.getOrDefault(column, column))))
                        .map(Rows::valueText)
                        .collect(Collectors.joining(",")))
                .toList();
    }

    /** How many rows have each value, as in {@code a=2 b=1}. */
    public String counts(String columns) {
        return text(columns).stream()
                .collect(Collectors.groupingBy(Function.identity(), TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .map(Object::toString)
                .collect(Collectors.joining(" "));
    }

    private static String valueText(Object value) {
        if (value instanceof Row struct) {
            return joined(Stream.of(Batch.values(struct)), "(", ")");
        } else if (value instanceof scala.collection.Seq<?> array) {
            return joined(Scala.list(array).stream(), "[", "]");
        } else if (value instanceof scala.collection.Map<?, ?> map) {
            return joined(
                    Scala.javaMap(map).entrySet().stream()
                            .map(entry -> entry.getKey() + ":" + valueText(entry.getValue()))
                            .sorted(),
                    "{",
                    "}");
        }
        return String.valueOf(value);
    }

    private static String joined(Stream<?> values, String open, String close) {
        return values.map(Rows::valueText).collect(Collectors.joining(",", open, close));
    }
}
