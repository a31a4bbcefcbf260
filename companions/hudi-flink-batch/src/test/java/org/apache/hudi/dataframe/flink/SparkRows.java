package org.apache.hudi.dataframe.flink;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** The rows that Spark read, kept in files and as text, so that a class loader without Spark can compare them. */
final class SparkRows {
    /** A run that is given the folder of an earlier one does not write the tables again. */
    static final Path FOLDER = Path.of(System.getProperty(
                    "tables", "target/tables-" + ProcessHandle.current().pid()))
            .toAbsolutePath();

    private SparkRows() {}

    static String path(String table) {
        return FOLDER.resolve(table).toString();
    }

    static void save(String read, List<Map<String, String>> rows) throws IOException {
        try (ObjectOutputStream out = new ObjectOutputStream(Files.newOutputStream(FOLDER.resolve(read + ".rows")))) {
            out.writeObject(rows);
        }
    }

    @SuppressWarnings("unchecked")
    static List<Map<String, String>> of(String read) throws IOException, ClassNotFoundException {
        try (ObjectInputStream in = new ObjectInputStream(Files.newInputStream(FOLDER.resolve(read + ".rows")))) {
            return (List<Map<String, String>>) in.readObject();
        }
    }

    /** Names each value's class, so that another type does not pass. A struct is given as a list. */
    static String text(Object value, UnaryOperator<Object> toJava) {
        Object plain = value == null ? null : toJava.apply(value);
        if (plain instanceof byte[] bytes) {
            return "0x" + HexFormat.of().formatHex(bytes);
        }
        if (plain instanceof List<?> list) {
            return list.stream().map(element -> text(element, toJava)).toList().toString();
        }
        if (plain instanceof Map<?, ?> map) {
            Map<String, String> sorted = new TreeMap<>();
            map.forEach((key, element) -> sorted.put(text(key, toJava), text(element, toJava)));
            return sorted.toString();
        }
        return plain == null ? "null" : plain.getClass().getSimpleName() + " " + plain;
    }
}
