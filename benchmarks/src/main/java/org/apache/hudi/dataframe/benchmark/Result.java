package org.apache.hudi.dataframe.benchmark;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All rounds of one workload, from one run.
 *
 * @param rows the value of {@code --rows}
 * @param conditions the machine, the warm-up and any changed options
 */
record Result(String workload, long rows, String conditions, Map<Engine, List<Measurement>> rounds) {
    /** The median over the engine's rounds; empty if the engine did not run or has no such figure. */
    OptionalDouble median(Engine engine, Function<Measurement, @Nullable Number> figure) {
        double[] values = rounds.getOrDefault(engine, List.of()).stream()
                .map(figure)
                .filter(Objects::nonNull)
                .mapToDouble(Number::doubleValue)
                .sorted()
                .toArray();
        return values.length == 0
                ? OptionalDouble.empty()
                : OptionalDouble.of((values[(values.length - 1) / 2] + values[values.length / 2]) / 2);
    }

    OptionalDouble seconds(Engine engine) {
        return median(engine, round -> round.cost().seconds());
    }

    /** How many times as fast the engine is as the fastest of the rivals that ran. */
    OptionalDouble speedUp(Engine engine, Engine... rivals) {
        return seconds(engine).stream()
                .flatMap(own -> Stream.of(rivals)
                        .flatMapToDouble(rival -> seconds(rival).stream())
                        .map(other -> other / own))
                .min();
    }
}
