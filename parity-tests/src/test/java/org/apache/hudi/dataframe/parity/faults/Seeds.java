package org.apache.hudi.dataframe.parity.faults;

import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The seeds of the trials. */
final class Seeds {
    private Seeds() {}

    /** Those that {@code -Dfaults.seeds} names, or else the first so many. */
    static IntStream chosenOr(int count) {
        String chosen = System.getProperty("faults.seeds");
        return chosen != null
                ? Stream.of(chosen.split(",", -1)).mapToInt(Integer::parseInt)
                : IntStream.range(0, count);
    }

    /** Spreads the seeds, as the first draws from neighbouring ones are alike. */
    static Random random(int seed) {
        return new Random(seed * 0x9E3779B97F4A7C15L);
    }
}
