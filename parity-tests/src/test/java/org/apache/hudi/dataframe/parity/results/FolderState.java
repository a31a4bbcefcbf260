package org.apache.hudi.dataframe.parity.results;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What a folder holds, to compare with what it held. */
public final class FolderState {
    public static final String FOLDER = "folder";

    private FolderState() {}

    /** A hash for each file and {@link #FOLDER} for each folder, by relative path. Hadoop's checksum files are left out. */
    public static Map<String, String> of(Path folder) throws IOException {
        Map<String, String> state = new TreeMap<>();
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path path :
                    paths.filter(file -> !file.toString().endsWith(".crc")).toList()) {
                state.put(
                        folder.relativize(path).toString(),
                        Files.isDirectory(path)
                                ? FOLDER
                                : Integer.toHexString(Arrays.hashCode(Files.readAllBytes(path))));
            }
        }
        return state;
    }
}
