package org.apache.hudi.dataframe.parity.model;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A row's values by column. It leaves out the nulls, so a new column changes no row. */
record Cells(Map<String, Object> values) {
    static final Cells EMPTY = new Cells(Map.of());

    /** The value of a column, or of a struct's field such as {@code s.lo}. */
    @Nullable
    Object get(String path) {
        int dot = path.indexOf('.');
        if (dot >= 0 && values.get(path.substring(0, dot)) instanceof Values.Range range) {
            return path.endsWith(".lo") ? range.lo() : range.hi();
        }
        return values.get(path);
    }

    /** A struct that is null and is given a field gets a null in the other. */
    Cells with(String column, @Nullable Object value) {
        int dot = column.indexOf('.');
        if (dot >= 0) {
            String struct = column.substring(0, dot);
            boolean low = column.endsWith(".lo");
            return with(struct, new Values.Range((Integer) (low ? value : get(struct + ".lo")), (Integer)
                    (low ? get(struct + ".hi") : value)));
        }
        Map<String, Object> changed = new LinkedHashMap<>(values);
        changed.compute(column, (name, old) -> value);
        return new Cells(changed);
    }

    Cells filledFrom(Cells other) {
        Map<String, Object> filled = new LinkedHashMap<>(other.values);
        filled.putAll(values);
        return new Cells(filled);
    }

    @Nullable
    Object key() {
        return get(Schema.KEY);
    }

    @Nullable
    Object partition() {
        return get(Schema.PARTITION);
    }

    long ordering() {
        return ((Number) requireNonNull(get(Schema.ORDERING))).longValue();
    }

    boolean isDeleteMarker() {
        return Boolean.TRUE.equals(get(Schema.MARKER));
    }

    @Override
    public String toString() {
        List<String> first = List.of(Schema.KEY, Schema.PARTITION, Schema.ORDERING);
        return Stream.concat(first.stream(), values.keySet().stream().sorted())
                .distinct()
                .filter(values::containsKey)
                .map(name -> name + "=" + Values.sql(get(name)))
                .collect(joining(" ", "(", ")"));
    }
}
