package org.apache.hudi.dataframe.planning;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hudi.dataframe.plan.Layout.Profiler;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.exception.HoodieException;
import org.apache.hudi.exception.HoodieNotSupportedException;
import org.apache.spark.unsafe.types.UTF8String;

/** This project's own options, resolved once for a write. */
public record DataFrameOptions(boolean enabled, OnFallback fallback, Profiler profiler) {
    public static final String PREFIX = "hoodie.datasource.write.dataframe.";

    public static final String ENABLE = "hoodie.datasource.write.dataframe.path.enable";
    public static final String FALLBACK = "hoodie.datasource.write.dataframe.fallback";
    public static final String PROFILER = "hoodie.datasource.write.dataframe.profiler";
    public static final List<String> KEYS = List.of(ENABLE, FALLBACK, PROFILER);

    /** A setting of the session, not of a write. Its value names the one untested pair of versions that is accepted. */
    public static final String CERTIFIED = "hoodie.datasource.write.dataframe.certified";

    /** What happens to a write that cannot be native. */
    public enum OnFallback {
        LEGACY,
        FAIL
    }

    private enum Flag {
        TRUE,
        FALSE
    }

    /** With the flag off the other two options are not read, so they cannot fail a legacy write. */
    public static DataFrameOptions of(OptionSources sources) {
        requireKnown(sources);
        if (choice(sources, ENABLE, Flag.FALSE) == Flag.FALSE) {
            return new DataFrameOptions(false, OnFallback.LEGACY, Profiler.METADATA);
        }
        return new DataFrameOptions(
                true, choice(sources, FALLBACK, OnFallback.LEGACY), choice(sources, PROFILER, Profiler.METADATA));
    }

    /** As options, for a write that must not look them up again. */
    public Map<String, String> spelled() {
        return Map.of(ENABLE, String.valueOf(enabled), FALLBACK, fallback.name(), PROFILER, profiler.name());
    }

    /** The words for a write that falls back for these reasons. Under {@code fallback=fail} they are thrown. */
    public String admit(String reasons) {
        String message = "Cannot write on the DataFrame path with " + reasons;
        if (fallback == OnFallback.FAIL) {
            throw new HoodieNotSupportedException(message + ". Nothing was written, as " + FALLBACK + "=fail.");
        }
        return message;
    }

    /** Also with the flag off, which is where a misspelled flag leaves it. */
    private static void requireKnown(OptionSources sources) {
        List<String> known = Stream.concat(KEYS.stream(), Stream.of(CERTIFIED)).toList();
        sources.placesOfKeys(PREFIX).forEach((key, place) -> {
            if (!known.contains(key)) {
                UTF8String given = UTF8String.fromString(key.toLowerCase(Locale.ROOT));
                String nearest = Collections.min(
                        known,
                        Comparator.comparingInt(option -> given.levenshteinDistance(UTF8String.fromString(option))));
                throw new HoodieException(Refusal.BAD_OPTION.message("Cannot write with " + key + ", from " + place
                        + ": there is no such option. The nearest is " + nearest));
            }
        });
    }

    private static <E extends Enum<E>> E choice(OptionSources sources, String key, E defaultChoice) {
        String value = sources.get(key).orElse(defaultChoice.name());
        List<String> names = new ArrayList<>();
        for (E choice : defaultChoice.getDeclaringClass().getEnumConstants()) {
            if (choice.name().equalsIgnoreCase(value.trim())) {
                return choice;
            }
            names.add(choice.name().toLowerCase(Locale.ROOT));
        }
        throw new HoodieException(Refusal.BAD_OPTION.message(
                "Cannot write with " + key + "=" + value + ": expected " + String.join(" or ", names)));
    }
}
