package org.apache.hudi.dataframe.parity.model;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A table's columns, in order. All are nullable. */
record Schema(Map<String, Type> types) {
    static final String KEY = "id";
    static final String ORDERING = "ts";
    static final String PARTITION = "p";
    static final String MARKER = "_hoodie_is_deleted";

    private static final List<Map.Entry<String, Type>> PAYLOAD = List.of(
            Map.entry("n", Type.INT),
            Map.entry("order", Type.LONG),
            Map.entry("f", Type.FLOAT),
            Map.entry("x", Type.DOUBLE),
            Map.entry("Note", Type.STRING),
            Map.entry("_body", Type.BINARY),
            Map.entry("d", Type.DECIMAL_10_2),
            Map.entry("größe", Type.DECIMAL_38_10),
            Map.entry("date", Type.DATE),
            Map.entry("at", Type.TIMESTAMP),
            Map.entry("s", Type.STRUCT),
            Map.entry("ranges", Type.LIST),
            Map.entry("m", Type.MAP));

    static Schema initial(Settings settings) {
        Map<String, Type> types = new LinkedHashMap<>();
        types.put(KEY, settings.key());
        types.put(ORDERING, settings.ordering() == Settings.Ordering.BY_INT ? Type.INT : Type.LONG);
        PAYLOAD.forEach(column -> types.put(column.getKey(), column.getValue()));
        if (settings.has(Settings.Trait.DELETE_MARKERS)) {
            types.put(MARKER, Type.BOOLEAN);
        }
        types.put(PARTITION, Type.STRING);
        return new Schema(types);
    }

    /** The column, or the field of a struct such as {@code s.lo}, as SQL names it. */
    static String quoted(String path) {
        return "`" + path.replace(".", "`.`") + "`";
    }

    List<String> names() {
        return List.copyOf(types.keySet());
    }

    /** The columns that mean nothing to Hudi. */
    List<String> payload() {
        return names().stream()
                .filter(name -> !Set.of(KEY, ORDERING, PARTITION, MARKER).contains(name))
                .toList();
    }

    Type type(String name) {
        return requireNonNull(types.get(name), name);
    }

    Schema with(String name, Type type) {
        Map<String, Type> changed = new LinkedHashMap<>(types);
        changed.put(name, type);
        return new Schema(changed);
    }

    String ddl() {
        return names().stream()
                .map(name -> quoted(name) + " " + type(name).ddl())
                .collect(joining(", "));
    }
}
