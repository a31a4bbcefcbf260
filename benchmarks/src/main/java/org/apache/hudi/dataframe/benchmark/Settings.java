package org.apache.hudi.dataframe.benchmark;

import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hudi.dataframe.shim.Versions;

/** What the command line asks to be timed. */
record Settings(
        List<String> workloads,
        List<Engine> engines,
        int rows,
        int rounds,
        String warmUp,
        Path work,
        Map<String, String> hudiOptions,
        Map<String, String> sparkConf) {
    private static final int LEAST_ROWS = 1000;

    static String help() {
        String workloads = Workloads.at(Workloads.DEFAULT_ROWS).stream()
                .map(workload -> "  %-21s %s%n".formatted(workload.name(), workload.description()))
                .collect(Collectors.joining());
        return """
                Usage: benchmarks/run.sh [flags]

                Times writes on an embedded Spark with two cores. Each workload's result is saved when it ends, and
                replaces that workload's earlier result. In the environment, HEAP sets the heap (default 6g), and BUILD=spark4 or BUILD=hudi1.1 another build.

                  --workloads LIST    comma-separated; "published" (default) is those up to spread-cdc, "all" is all
                  --engines LIST      comma-separated, or "all" (default native,legacy,legacy-byte-copy,delta,iceberg); a workload skips those that it does not suit
                  --rows N            rows in the table (default 2000000)
                  --rounds N          timed rounds (default 3)
                  --warm-up SIZE      of the untimed round before each new kind of write: full (default), tenth or none
                  --work FOLDER       keeps batches, base tables and results (default benchmarks/target/work)
                  --option KEY=VALUE  a Hudi option for the timed writes of both writers; may be repeated
                  --conf KEY=VALUE    a Spark setting; may be repeated
                  --stage-only        create the batches and base tables, and time nothing
                  --report-only       print the saved results, and time nothing
                  --publish FOLDER    merge the saved results into benchmarks.json, .md and .svg in this folder
                  --help              print this

                Engines: %s

                Workloads:
                %s""".formatted(String.join(", ", engineFlags()), workloads);
    }

    static Settings from(Flags flags) {
        if (!flags.operands().isEmpty()) {
            throw new IllegalArgumentException(
                    "Unexpected argument '" + flags.operands().get(0) + "'. See --help.");
        }
        String workloads = flags.value("--workloads")
                .orElse("published")
                .replace("published", String.join(",", Workloads.PUBLISHED));
        List<String> engines = choices(
                "--engines",
                flags.value("--engines").orElse("native,legacy,legacy-byte-copy,delta,iceberg"),
                engineFlags());
        return new Settings(
                choices("--workloads", workloads, Workloads.names()),
                Arrays.stream(Engine.values())
                        .filter(engine -> engines.contains(engine.flag()))
                        .toList(),
                flags.number("--rows", LEAST_ROWS, Workloads.DEFAULT_ROWS),
                flags.number("--rounds", 1, 3),
                choice("--warm-up", flags.value("--warm-up").orElse("full"), List.of("full", "tenth", "none")),
                flags.value("--work").map(Path::of).orElseGet(WorkFolder::defaultRoot),
                flags.pairs("--option"),
                flags.pairs("--conf"));
    }

    /** The size of the warm-up round's table, or 0 for no such round. */
    int warmUpRows() {
        return switch (warmUp) {
            case "full" -> rows;

            case "tenth" -> Math.max(LEAST_ROWS, rows / 10);
            default -> 0;
        };
    }

    String conditions() {
        Runtime runtime = Runtime.getRuntime();
        return "%d processors, %s %s, Java %d, %s, %s; rounds: %d; warm-up: %s%s%s"
                .formatted(
                        runtime.availableProcessors(),
                        System.getProperty("os.name"),
                        System.getProperty("os.arch"),
                        Runtime.version().feature(),
                        Versions.RUNNING,
                        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                                .filter(flag -> flag.startsWith("-Xmx"))
                                .findFirst()
                                .orElse("default heap"),
                        rounds,
                        warmUp,
                        hudiOptions.isEmpty() ? "" : "; Hudi options " + hudiOptions,
                        sparkConf.isEmpty() ? "" : "; Spark settings " + sparkConf);
    }

    private static List<String> engineFlags() {
        return Arrays.stream(Engine.values()).map(Engine::flag).toList();
    }

    private static List<String> choices(String flag, String given, List<String> known) {
        return given.equals("all")
                ? known
                : Arrays.stream(given.split(",", -1))
                        .map(name -> choice(flag, name.strip(), known))
                        .distinct()
                        .toList();
    }

    private static String choice(String flag, String given, List<String> known) {
        if (!known.contains(given)) {
            throw new IllegalArgumentException(
                    "%s has no '%s'. Choose from %s.".formatted(flag, given, String.join(", ", known)));
        }
        return given;
    }
}
