package org.apache.hudi.dataframe.planning;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hudi.HoodieWriterUtils;
import org.apache.hudi.common.config.ConfigProperty;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.rows.keys.KeySettings;
import org.apache.hudi.dataframe.rows.keys.PartitionGuard;
import org.apache.hudi.dataframe.shim.HudiLine;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.hudi.dataframe.table.NewPartitions;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** What makes Hudi's write client return if it has committed rows that read back, and throw if it has not. */
public final class Safeguards {
    private Safeguards() {}

    /** For a write whose client Hudi makes. */
    public static Map<String, String> addedTo(Map<String, String> options) {
        Map<String, String> all = new HashMap<>(options);
        all.putAll(optionsFor(withDefaults(options)));
        return all;
    }

    /** Over {@code hudi-defaults.conf} and the defaults of Hudi's data source. */
    public static Map<String, String> withDefaults(Map<String, String> options) {
        return Scala.javaMap(HoodieWriterUtils.parametersWithWriteDefaults(Scala.map(options)));
    }

    /** For the same: the request's rows, checked as they pass for partitions that would not read back. */
    public static Dataset<Row> rows(WriteRequest request) {
        WriteTarget target = new WriteTarget(request);
        if (WriteOperationType.isDelete(target.operation())
                || target.operation() == WriteOperationType.DELETE_PARTITION) {
            return request.rows();
        }
        return PartitionGuard.ofHudisWrite(
                request.rows(),
                new KeySettings(target.hoodieConfig().getProps()),
                NewPartitions.stored(
                        target.path(), request.spark().sparkContext().hadoopConfiguration()));
    }

    /** What to set over a write's options, as Hudi has merged them with its defaults. */
    static Map<String, String> optionsFor(Map<String, String> given) {
        Map<String, String> options =
                new HashMap<>(statistics(given.get(HoodieWriteConfig.CLIENT_INIT_CALLBACK_CLASS_NAMES.key())));

        // A caller that is told of a failed clean or compaction would write the committed rows again.
        ConfigProperty<Boolean> ignore = HudiLine.IGNORE_FAILURES_AFTER_COMMIT;
        boolean chosen = Stream.concat(
                        Stream.of(ignore.key(), HoodieWriteConfig.FAIL_ON_INLINE_TABLE_SERVICE_EXCEPTION.key()),
                        ignore.getAlternatives().stream())
                .anyMatch(given::containsKey);
        if (!chosen) {
            options.putAll(HudiLine.RETURN_ONCE_COMMITTED);
        }
        return options;
    }

    /** The option that calls {@link StatisticsHook}, and then the user's own callbacks. */
    static Map<String, String> statistics(@Nullable String others) {
        return Map.of(
                HoodieWriteConfig.CLIENT_INIT_CALLBACK_CLASS_NAMES.key(),
                StatisticsHook.class.getName() + (others == null || others.isBlank() ? "" : "," + others));
    }
}
