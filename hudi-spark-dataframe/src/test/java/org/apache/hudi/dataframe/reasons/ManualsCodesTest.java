package org.apache.hudi.dataframe.reasons;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

public class ManualsCodesTest {
    /** The rows of the manual's tables of codes, by code. */
    public static Map<String, String> rows() throws IOException {
        return Files.readAllLines(Path.of("../docs/outcomes.md")).stream()
                .filter(line -> line.matches("\\| `[A-Z_]+` \\|.*"))
                .collect(Collectors.toMap(line -> line.split("`", -1)[1], line -> line));
    }

    private static List<Code> codes() {
        return Stream.<Code[]>of(Handover.values(), Fallback.values(), HudiHandle.values(), Refusal.values())
                .flatMap(Arrays::stream)
                .toList();
    }

    @Test
    void theManualListsEachCodeOnceAndNoOther() throws IOException {
        assertThat(codes().stream().map(Code::name)).containsExactlyInAnyOrderElementsOf(rows().keySet());
    }

    @Test
    void theManualGivesTheReasonThatTheMessageGives() throws IOException {
        Map<String, String> rows = rows();
        assertThat(codes())
                .filteredOn(Code.Explained.class::isInstance)
                .allSatisfy(
                        code -> assertThat(rows.get(code.name())).containsIgnoringCase(((Code.Explained) code).why()));
    }
}
