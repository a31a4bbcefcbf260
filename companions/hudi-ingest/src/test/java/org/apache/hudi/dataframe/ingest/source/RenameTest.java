package org.apache.hudi.dataframe.ingest.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Map;
import org.apache.hudi.dataframe.ingest.config.IngestConfig;
import org.apache.hudi.dataframe.ingest.harness.Pipeline;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("wide")
class RenameTest {
    @TempDir
    Path folder;

    private Map<String, StoredPosition> stored = Map.of();

    private void roundAs(String name, Map<String, String> resets) {
        Pipeline pipeline = new Pipeline(folder).source(name, "type=json", "path=f", "schema=id int");
        pipeline.file("f/" + name + ".json", "{}");
        try (MultiSource source =
                new MultiSource(Pipeline.spark(), new IngestConfig(Pipeline.spark(), pipeline.save()))) {
            stored = source.positionsAfter(stored, resets, source.next(stored, resets));
        }
    }

    @Test
    void leavesNoOldPositionToReadFromAgain() {
        roundAs("a", Map.of());
        roundAs("b", Map.of("b", "stored"));
        assertThat(stored).containsOnlyKeys("b");
        assertThatThrownBy(() -> roundAs("a", Map.of())).hasMessageContaining("as 'b'");

        roundAs("c", Map.of("c", "latest"));
        assertThatThrownBy(() -> roundAs("d", Map.of("d", "stored"))).hasMessageContaining("entries [b, c]");
    }
}
