package org.apache.hudi.dataframe.benchmark;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The command behind {@code benchmarks/run.sh}. Exits with 1 if a workload is void, and 2 for a bad command line. */
public final class Benchmark {
    private final Settings settings;
    private final Path resultsFile;
    private final Set<List<Object>> warm = new HashSet<>();

    private Benchmark(Settings settings) {
        this.settings = settings;
        this.resultsFile = settings.work().resolve("results.json");
    }

    public static void main(String[] arguments) throws IOException {
        int status;
        try {
            status = run(new Flags(Settings.help(), arguments));
        } catch (IllegalArgumentException e) {
            System.err.println(e.getMessage());
            status = 2;
        }
        // Hudi's streaming sink leaves threads that would keep the JVM alive.
        System.exit(status);
    }

    private static int run(Flags flags) throws IOException {
        if (flags.has("--help")) {
            System.out.print(Settings.help());
            return 0;
        }
        Benchmark benchmark = new Benchmark(Settings.from(flags));
        Publication publication =
                flags.value("--publish").map(Path::of).map(Publication::new).orElse(null);
        List<String> failed =
                flags.has("--report-only") ? List.of() : benchmark.runWorkloads(flags.has("--stage-only"));
        Results results = Results.read(benchmark.resultsFile);
        if (!flags.has("--stage-only")) {
            System.out.print(Report.markdown(results));
        }
        if (publication != null) {
            publication.update(results);
        }
        if (!failed.isEmpty()) {
            System.err.println("Void, and not saved: " + String.join(", ", failed));
        }
        return failed.isEmpty() ? 0 : 1;
    }

    /** Returns the workloads that failed. One failure does not cost the rest of a long run. */
    private List<String> runWorkloads(boolean stageOnly) throws IOException {
        List<String> failed = new ArrayList<>();
        try (WorkFolder work = new WorkFolder(settings.work());
                Sessions sessions = new Sessions(work.root(), settings.sparkConf())) {
            Runner runner = new Runner(sessions, work, settings.hudiOptions());
            for (String name : settings.workloads()) {
                Workload workload = Workloads.named(name, settings.rows());
                List<Engine> engines = settings.engines().stream()
                        .filter(workload.engines()::contains)
                        .toList();
                try {
                    if (engines.isEmpty()) {
                        Progress.say(name + " suits none of the chosen engines");
                    } else if (stageOnly) {
                        stage(runner, workload, engines);
                    } else {
                        time(runner, workload, engines);
                    }
                } catch (Exception e) {
                    Progress.say(name + " is void: " + e);
                    e.printStackTrace(System.err);
                    failed.add(name);
                }
            }
        }
        return failed;
    }

    private void stage(Runner runner, Workload workload, List<Engine> engines) throws IOException {
        if (settings.warmUpRows() > 0) {
            runner.stage(Workloads.named(workload.name(), settings.warmUpRows()), engines);
        }
        runner.stage(workload, engines);
    }

    private void time(Runner runner, Workload workload, List<Engine> engines) throws IOException {
        if (settings.warmUpRows() > 0 && workload.operation() != Operation.COLD_UPSERT && warm.add(workload.kind())) {
            // A new JVM spends its first round loading classes.
            int rounds = warm.size() == 1 ? 2 : 1;
            runner.run(Workloads.named(workload.name(), settings.warmUpRows()), engines, rounds, "warm-up");
        }
        Result result = new Result(
                workload.name(),
                settings.rows(),
                settings.conditions(),
                runner.run(workload, engines, settings.rounds(), "round"));
        Results.read(resultsFile).with(result).write(resultsFile);
    }
}
