package org.apache.hudi.dataframe.parity.harness;

import java.util.List;
import java.util.stream.Collectors;

/** The two tables differ after a step. */
public final class ParityError extends AssertionError {
    private static final long serialVersionUID = 1L;

    private final transient List<Difference> differences;

    ParityError(int step, List<Difference> differences, Throwable cause) {
        super(
                differences.stream()
                        .map(Difference::toString)
                        .collect(Collectors.joining("\n", "The tables differ after step " + step + "\n", "")),
                cause);
        this.differences = differences;
    }

    public List<Difference> differences() {
        return differences;
    }
}
