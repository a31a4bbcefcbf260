package org.apache.hudi.dataframe.planning;

import java.util.HashMap;
import java.util.Map;
import org.apache.hudi.common.model.WriteConcurrencyMode;
import org.apache.hudi.config.HoodieWriteConfig;

/** How often a write is repeated after a conflict. As in Hudi, only the write's own options say so. */
public final class Retries {
    private static final String OPTION = HoodieWriteConfig.NUM_RETRIES_ON_CONFLICT_FAILURES.key();

    private Retries() {}

    public static int of(Map<String, String> options) {
        return allowSeveralWriters(options) ? Integer.parseInt(options.getOrDefault(OPTION, "0")) : 0;
    }

    public static boolean allowSeveralWriters(Map<String, String> options) {
        return WriteConcurrencyMode.supportsMultiWriter(options.getOrDefault(
                HoodieWriteConfig.WRITE_CONCURRENCY_MODE.key(),
                HoodieWriteConfig.WRITE_CONCURRENCY_MODE.defaultValue()));
    }

    /** For a write that its caller repeats. */
    public static Map<String, String> without(Map<String, String> options) {
        Map<String, String> once = new HashMap<>(options);
        once.replace(OPTION, "0");
        return once;
    }
}
