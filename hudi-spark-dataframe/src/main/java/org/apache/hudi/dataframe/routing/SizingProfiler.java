package org.apache.hudi.dataframe.routing;

import java.util.Map;
import java.util.OptionalDouble;
import org.apache.spark.unsafe.types.UTF8String;

/** Predicts, from what earlier commits recorded, how many bytes of base file a partition's new keys will take. */
interface SizingProfiler {
    /** Empty when no commit tells. */
    OptionalDouble fileBytes(UTF8String partition, Workload.Load newKeys);

    /** What the commit should record for the next one. */
    default Map<String, String> commitMetadata() {
        return Map.of();
    }
}
