package org.apache.hudi.dataframe.planning;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hudi.HoodieWriterUtils;
import org.apache.hudi.common.config.ConfigProperty;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.shim.CheckedStorage;
import org.apache.hudi.dataframe.shim.Scala;

/** The options with which Hudi's write client returns if it has committed, and throws if it has not. */
public final class Safeguards {
    private Safeguards() {}

    /** For a write whose client Hudi makes. */
    public static Map<String, String> addedTo(Map<String, String> options) {
        Map<String, String> all = new HashMap<>(options);
        all.putAll(optionsFor(Scala.javaMap(HoodieWriterUtils.parametersWithWriteDefaults(Scala.map(options)))));
        return all;
    }

    /** What to set over a write's options, as Hudi has merged them with its defaults. */
    static Map<String, String> optionsFor(Map<String, String> given) {
        Map<String, String> options = new HashMap<>();
        String callbacks = HoodieWriteConfig.CLIENT_INIT_CALLBACK_CLASS_NAMES.key();
        String others = given.getOrDefault(callbacks, "");
        options.put(callbacks, CheckedStorage.Installer.class.getName() + (others.isBlank() ? "" : "," + others));

        // A caller that is told of a failed clean or compaction would write the committed rows again.
        ConfigProperty<Boolean> ignore = HoodieWriteConfig.CAN_IGNORE_POST_COMMIT_FAILURES;
        boolean chosen = Stream.concat(
                        Stream.of(ignore.key(), HoodieWriteConfig.FAIL_ON_INLINE_TABLE_SERVICE_EXCEPTION.key()),
                        ignore.getAlternatives().stream())
                .anyMatch(given::containsKey);
        if (!chosen) {
            options.put(ignore.key(), "true");
        }
        return options;
    }
}
