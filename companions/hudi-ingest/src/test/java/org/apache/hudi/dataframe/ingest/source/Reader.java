package org.apache.hudi.dataframe.ingest.source;

import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hudi.dataframe.ingest.api.IngestException;
import org.apache.hudi.dataframe.ingest.config.IngestConfig;
import org.apache.hudi.dataframe.ingest.harness.Pipeline;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Reads a pipeline's one source round by round, without a target. */
final class Reader {
    private final Pipeline pipeline;
    private final String name;
    private final String[] columns;
    private Map<String, StoredPosition> stored = Map.of();
    private List<String> all;

    /** The columns are expressions. */
    Reader(Pipeline pipeline, String name, String... columns) {
        this.pipeline = pipeline;
        this.name = name;
        this.columns = columns;
    }

    List<String> next() {
        return next(Map.of());
    }

    List<String> from(String reset) {
        return next(Map.of(name, reset));
    }

    private List<String> next(Map<String, String> resets) {
        try (MultiSource source =
                new MultiSource(Pipeline.spark(), new IngestConfig(Pipeline.spark(), pipeline.save()))) {
            Map<String, Range> ranges = source.next(stored, resets);
            try (Inputs inputs = source.read(ranges)) {
                Dataset<Row> whole = inputs.byName().get(name + "_all");
                all = whole == null ? null : Pipeline.text(whole.selectExpr(columns));
                stored = source.positionsAfter(stored, resets, ranges);
                return Pipeline.text(inputs.byName().get(name).selectExpr(columns));
            }
        }
    }

    /** What {@code _all} held in the last round. */
    List<String> all() {
        return all;
    }

    String failure() {
        return Objects.requireNonNull(
                        catchThrowableOfType(IngestException.class, this::next), "The round has not failed")
                .getMessage();
    }
}
