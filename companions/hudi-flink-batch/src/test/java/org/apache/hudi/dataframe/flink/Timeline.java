package org.apache.hudi.dataframe.flink;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The files of a test table's finished commits. */
final class Timeline {
    interface Unfinished extends AutoCloseable {
        /** Lets the commit finish. */
        @Override
        void close() throws IOException;
    }

    private Timeline() {}

    static List<String> commits(String table) throws IOException {
        return files(table).stream()
                .map(file -> file.getFileName().toString().substring(0, 17))
                .toList();
    }

    /** Puts a commit back to the moment before its last step. */
    static Unfinished unfinish(String table, int commit) throws IOException {
        Path file = files(table).get(commit);
        Path aside = Files.move(file, SparkRows.FOLDER.resolve(file.getFileName()));
        return () -> Files.move(aside, file);
    }

    private static List<Path> files(String table) throws IOException {
        try (Stream<Path> files = Files.walk(Path.of(SparkRows.path(table), ".hoodie"), 2)) {
            return files.filter(file -> file.getFileName().toString().matches("[\\d_]+\\.(delta)?commit"))
                    .sorted()
                    .toList();
        }
    }
}
