package org.apache.hudi.dataframe.benchmark;

import static org.apache.hudi.dataframe.benchmark.Engine.DELTA;
import static org.apache.hudi.dataframe.benchmark.Engine.ICEBERG;
import static org.apache.hudi.dataframe.benchmark.Engine.LEGACY;
import static org.apache.hudi.dataframe.benchmark.Engine.LEGACY_BYTE_COPY;
import static org.apache.hudi.dataframe.benchmark.Engine.NATIVE;

import java.util.ArrayList;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The results as Markdown tables. */
final class Report {
    private Report() {}

    static String markdown(Results results) {
        if (results.workloads().isEmpty()) {
            return "No results are saved.\n\n";
        }
        return overview(results)
                + byteCopy(results)
                + details(results)
                + phases(results)
                + reads(results)
                + growth(results)
                + conditions(results);
    }

    private static String overview(Results results) {
        Table table = new Table(
                "Median seconds",
                "workload",
                "rows",
                "native",
                "legacy",
                "Delta",
                "Iceberg",
                "native against legacy",
                "against the faster of Delta and Iceberg");
        for (Result result : results.workloads()) {
            table.add(
                    result.workload(),
                    String.format(Locale.ROOT, "%,d", result.rows()),
                    format("%.1f", result.seconds(NATIVE)),
                    format("%.1f", result.seconds(LEGACY)),
                    format("%.1f", result.seconds(DELTA)),
                    format("%.1f", result.seconds(ICEBERG)),
                    format("**%.2fx**", result.speedUp(NATIVE, LEGACY)),
                    format("**%.2fx**", result.speedUp(NATIVE, DELTA, ICEBERG)));
        }
        return table.markdown();
    }

    private static String byteCopy(Results results) {
        Table table = new Table(
                "Clustering against Hudi's two strategies",
                "workload",
                "native s",
                "default s",
                "byte copy s",
                "native against the default",
                "against byte copy");
        for (Result result : results.workloads()) {
            if (result.rounds().containsKey(LEGACY_BYTE_COPY)) {
                table.add(
                        result.workload(),
                        format("%.1f", result.seconds(NATIVE)),
                        format("%.1f", result.seconds(LEGACY)),
                        format("%.1f", result.seconds(LEGACY_BYTE_COPY)),
                        format("**%.2fx**", result.speedUp(NATIVE, LEGACY)),
                        format("**%.2fx**", result.speedUp(NATIVE, LEGACY_BYTE_COPY)));
            }
        }
        return table.markdown();
    }

    private static String details(Results results) {
        Table table = new Table(
                "Every engine",
                "workload",
                "engine",
                "median s",
                "range s",
                "against legacy",
                "against Delta, Iceberg",
                "task s",
                "jobs",
                "shuffled MB",
                "written MB");
        for (Result result : results.workloads()) {
            result.rounds().forEach((engine, rounds) -> {
                DoubleSummaryStatistics seconds = rounds.stream()
                        .mapToDouble(round -> round.cost().seconds())
                        .summaryStatistics();
                table.add(
                        result.workload(),
                        engine.label(),
                        format("%.2f", result.seconds(engine)),
                        seconds.getCount() == 1
                                ? ""
                                : String.format(Locale.ROOT, "%.2f–%.2f", seconds.getMin(), seconds.getMax()),
                        format("%.2fx", result.speedUp(engine, LEGACY)),
                        format("%.2fx", result.speedUp(engine, DELTA, ICEBERG)),
                        format(
                                "%.1f",
                                result.median(engine, round -> round.cost().taskSeconds())),
                        format(
                                "%.0f",
                                result.median(engine, round -> round.cost().jobs())),
                        format(
                                "%.1f",
                                result.median(engine, round -> round.cost().shuffleBytes() / 1e6)),
                        format("%.1f", result.median(engine, round -> round.bytesWritten() / 1e6)));
            });
        }
        return table.markdown();
    }

    private static String phases(Results results) {
        Table table = new Table(
                "Where the native writer's time goes",
                "workload",
                "engine",
                "median ms by phase",
                "cores busy in the write stage");
        for (Result result : results.workloads()) {
            result.rounds().forEach((engine, rounds) -> {
                if (engine.isNative()) {
                    String phases = rounds.get(0).phaseMillis().keySet().stream()
                            .map(phase -> phase
                                    + format(
                                            " %.0f",
                                            result.median(
                                                    engine,
                                                    round -> round.phaseMillis().get(phase))))
                            .collect(Collectors.joining(", "));
                    OptionalDouble busyPercent = result
                            .median(engine, round -> round.cost().busyShare())
                            .stream()
                            .map(share -> share * 100)
                            .findFirst();
                    table.add(result.workload(), engine.label(), phases, format("%.0f%%", busyPercent));
                }
            });
        }
        return table.markdown();
    }

    private static String reads(Results results) {
        Table table = new Table("Reading a merge-on-read table after the write", "workload", "written by", "median s");
        for (Result result : results.workloads()) {
            for (Engine engine : result.rounds().keySet()) {
                OptionalDouble seconds = result.median(engine, Measurement::readSeconds);
                if (seconds.isPresent()) {
                    table.add(result.workload(), engine.label(), format("%.2f", seconds));
                }
            }
        }
        return table.markdown();
    }

    private static String growth(Results results) {
        Table table =
                new Table("Growth of the native writer's time", "figure", "table", "table ten times larger", "growth");
        addGrowth(
                table,
                "seconds for spread",
                results,
                "spread",
                "spread-10x",
                round -> round.cost().seconds());
        addGrowth(
                table,
                "ms to tag a fixed batch by the record index",
                results,
                "lookup-small",
                "lookup-large",
                round -> round.phaseMillis().get("tag"));
        return table.markdown();
    }

    private static void addGrowth(
            Table table,
            String label,
            Results results,
            String small,
            String large,
            Function<Measurement, @Nullable Number> figure) {
        Result before = results.of(small).orElse(null);
        Result after = results.of(large).orElse(null);
        if (before != null && after != null && before.rows() == after.rows()) {
            OptionalDouble from = before.median(NATIVE, figure);
            OptionalDouble to = after.median(NATIVE, figure);
            if (from.isPresent() && to.isPresent()) {
                table.add(
                        label,
                        format("%.1f", from),
                        format("%.1f", to),
                        String.format(Locale.ROOT, "%.2fx", to.getAsDouble() / from.getAsDouble()));
            }
        }
    }

    private static String conditions(Results results) {
        Map<String, List<String>> workloads = new LinkedHashMap<>();
        results.workloads()
                .forEach(result -> workloads
                        .computeIfAbsent(result.conditions(), unused -> new ArrayList<>())
                        .add(result.workload()));
        Table table = new Table("Conditions", "workloads", "measured with");
        workloads.forEach((conditions, names) -> table.add(String.join(", ", names), conditions));
        return table.markdown();
    }

    private static String format(String pattern, OptionalDouble value) {
        return value.isPresent() ? String.format(Locale.ROOT, pattern, value.getAsDouble()) : "";
    }

    /** A titled table, which is left out while it has no rows. */
    private static final class Table {
        private final String head;
        private final StringBuilder body = new StringBuilder();

        Table(String title, String... columns) {
            this.head =
                    "### " + title + "\n\n" + line(List.of(columns)) + line(Collections.nCopies(columns.length, "---"));
        }

        void add(String... cells) {
            body.append(line(List.of(cells)));
        }

        String markdown() {
            return body.isEmpty() ? "" : head + body + "\n";
        }

        private static String line(List<String> cells) {
            return cells.stream()
                    .map(cell -> cell.replace("|", "\\|").replace("<", "&lt;"))
                    .collect(Collectors.joining(" | ", "| ", " |\n"));
        }
    }
}
