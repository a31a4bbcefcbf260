package org.apache.hudi.dataframe.planning;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hudi.HoodieWriterUtils;
import org.apache.hudi.common.config.ConfigProperty;
import org.apache.hudi.common.model.HoodiePartitionMetadata;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.rows.keys.KeySettings;
import org.apache.hudi.dataframe.rows.keys.PartitionGuard;
import org.apache.hudi.dataframe.shim.HudiLine;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.hudi.hadoop.fs.HadoopFSUtils;
import org.apache.hudi.storage.HoodieStorageUtils;
import org.apache.hudi.storage.StorageConfiguration;
import org.apache.hudi.storage.StoragePath;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** What makes Hudi's write client return if it has committed rows that read back, and throw if it has not. */
public final class Safeguards {
    private Safeguards() {}

    /** For a write whose client Hudi makes. */
    public static Map<String, String> addedTo(Map<String, String> options) {
        Map<String, String> all = new HashMap<>(options);
        all.putAll(optionsFor(Scala.javaMap(HoodieWriterUtils.parametersWithWriteDefaults(Scala.map(options)))));
        return all;
    }

    /** For the same: the request's rows, checked as they pass for partitions that would not read back. */
    public static Dataset<Row> rows(WriteRequest request) {
        WriteTarget target = new WriteTarget(request);
        if (WriteOperationType.isDelete(target.operation())
                || target.operation() == WriteOperationType.DELETE_PARTITION) {
            return request.rows();
        }
        String table = target.path();
        StorageConfiguration<?> conf =
                HadoopFSUtils.getStorageConf(request.spark().sparkContext().hadoopConfiguration());
        return PartitionGuard.ofHudisWrite(
                request.rows(), new KeySettings(target.hoodieConfig().getProps()), partition -> {
                    StoragePath folder = new StoragePath(table, partition);
                    return HoodiePartitionMetadata.hasPartitionMetadata(
                            HoodieStorageUtils.getStorage(folder, conf), folder);
                });
    }

    /** What to set over a write's options, as Hudi has merged them with its defaults. */
    static Map<String, String> optionsFor(Map<String, String> given) {
        Map<String, String> options = new HashMap<>();
        String callbacks = HoodieWriteConfig.CLIENT_INIT_CALLBACK_CLASS_NAMES.key();
        String others = given.getOrDefault(callbacks, "");
        options.put(callbacks, StatisticsHook.class.getName() + (others.isBlank() ? "" : "," + others));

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
}
