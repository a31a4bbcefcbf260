package org.apache.hudi.dataframe.benchmark;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Lets engines take turns at a workload, each write on a fresh copy of the base table. */
record Runner(Sessions sessions, WorkFolder work, Map<String, String> hudiOptions) {
    /** Stages the batches and creates the base tables, and times nothing. */
    void stage(Workload workload, List<Engine> engines) throws IOException {
        stageBatches(workload);
        for (Engine engine : engines) {
            freshTarget(workload, engine);
        }
    }

    /** @throws IllegalStateException if the engines leave different tables in the last round */
    Map<Engine, List<Measurement>> run(Workload workload, List<Engine> engines, int rounds, String roundName)
            throws IOException {
        List<Path> batches = stageBatches(workload);
        Map<Engine, List<Measurement>> measurements = new EnumMap<>(Engine.class);
        Map<Engine, Checksum> checksums = new EnumMap<>(Engine.class);
        boolean timesRead =
                workload.hudi().mergesOnRead() && workload.operation().service().isEmpty();
        for (int round = 1; round <= rounds; round++) {
            for (Engine engine : engines) {
                Target target = freshTarget(workload, engine);
                Set<Path> before = work.tableFiles();
                Meter.Cost cost = workload.operation() == Operation.COLD_UPSERT
                        ? ColdWrite.measure(new ColdWrite.Order(
                                workload.name(),
                                workload.source().rows(),
                                engine,
                                work.root().toString(),
                                batches.get(0).toString(),
                                hudiOptions,
                                sessions.overrides()))
                        : Meter.measure(sessions.context(), target.prepare(batches));
                target.verify();
                long bytes = work.tableFiles().stream()
                        .filter(file -> !before.contains(file))
                        .mapToLong(file -> file.toFile().length())
                        .sum();
                Runnable check = () -> target.read().ifPresent(table -> checksums.put(engine, Checksum.of(table)));
                double readSeconds = timesRead || round == rounds ? Meter.seconds(check) : 0;
                Measurement measurement =
                        new Measurement(cost, bytes, target.phaseMillis(), timesRead ? readSeconds : null);
                measurements
                        .computeIfAbsent(engine, unused -> new ArrayList<>())
                        .add(measurement);
                Progress.say(String.format(
                        Locale.ROOT,
                        "%s, %s %d of %d: %-21s %6.2f s, %5.1f task s, %2d jobs %s",
                        workload.name(),
                        roundName,
                        round,
                        rounds,
                        engine.label(),
                        cost.seconds(),
                        cost.taskSeconds(),
                        cost.jobs(),
                        engine.isNative() ? measurement.phaseMillis() : ""));
            }
        }
        requireAgreement(checksums);
        return measurements;
    }

    static void requireAgreement(Map<Engine, Checksum> checksums) {
        if (Set.copyOf(checksums.values()).size() > 1) {
            throw new IllegalStateException("The engines left different tables: " + checksums);
        }
    }

    private List<Path> stageBatches(Workload workload) throws IOException {
        List<Path> staged = new ArrayList<>();
        for (Rows batch : workload.batches()) {
            staged.add(work.stage(sessions.plain(), batch, workload.source().layout()));
        }
        return staged;
    }

    /** The engine's table as the workload finds it. */
    Target freshTarget(Workload workload, Engine engine) throws IOException {
        Target target = Target.of(sessions, work.table(), workload, engine, hudiOptions);
        String base = workload.source().table().name() + "-" + target.baseName();
        if (workload.operation().loads()) {
            work.clearTable();
        } else if (workload.operation() == Operation.COMPACTION) {
            work.restoreTable(base + "-logs", () -> appendLogs(workload.by(Operation.UPSERT)));
        } else {
            work.restoreTable(base, target::create);
        }
        return target;
    }

    /** Both writers append through Hudi's handle, so the faster one stages the logs. A run's options stay out of them. */
    private void appendLogs(Workload upserts) throws IOException {
        List<Path> batches = stageBatches(upserts);
        new Runner(sessions, work, Map.of())
                .freshTarget(upserts, Engine.NATIVE)
                .prepare(batches)
                .run();
    }
}
