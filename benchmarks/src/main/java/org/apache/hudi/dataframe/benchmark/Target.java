package org.apache.hudi.dataframe.benchmark;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** One engine's table, for one write of one workload. */
interface Target {
    static Target of(Sessions sessions, Path path, Workload workload, Engine engine, Map<String, String> hudiOptions) {
        return switch (engine) {
            case DELTA -> new DeltaTarget(sessions.delta(), path, workload);
            case ICEBERG -> new IcebergTarget(sessions.iceberg(), workload);
            case PARQUET ->
                new ParquetTarget(new HudiTarget(sessions.hudi(), path, workload, Engine.LEGACY, hudiOptions));
            default -> new HudiTarget(sessions.hudi(), path, workload, engine, hudiOptions);
        };
    }

    /** Names the format and options of the base table, which engines with the same name share. */
    String baseName();

    /** Writes the base table. */
    void create();

    /** Does what the write needs but that is not part of it, and returns the write. */
    Runnable prepare(List<Path> batches);

    /** The table's rows; nothing for an engine that does not apply the batch. */
    Optional<Dataset<Row>> read();

    /** Throws unless the last write was made in the way that the workload and the engine name. */
    default void verify() {}

    /** The times that the last write gives for its own phases. */
    default Map<String, Long> phaseMillis() {
        return Map.of();
    }
}
