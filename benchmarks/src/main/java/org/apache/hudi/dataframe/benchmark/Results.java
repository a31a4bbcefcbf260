package org.apache.hudi.dataframe.benchmark;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The latest result of each workload. A new result replaces the old one whole, so no ratio spans two runs. */
record Results(List<Result> workloads) {
    private static final ObjectMapper JSON = new ObjectMapper();

    static Results read(Path file) throws IOException {
        return Files.exists(file) ? JSON.readValue(file.toFile(), Results.class) : new Results(List.of());
    }

    void write(Path file) throws IOException {
        Path partial = file.resolveSibling(file.getFileName() + ".partial");
        JSON.writerWithDefaultPrettyPrinter().writeValue(partial.toFile(), this);
        Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
    }

    Results with(Result latest) {
        List<String> order = Workloads.names();
        return new Results(Stream.concat(
                        workloads.stream().filter(old -> !old.workload().equals(latest.workload())), Stream.of(latest))
                .sorted(Comparator.comparingInt(result -> order.indexOf(result.workload())))
                .toList());
    }

    Optional<Result> of(String workload) {
        return workloads.stream()
                .filter(result -> result.workload().equals(workload))
                .findFirst();
    }
}
