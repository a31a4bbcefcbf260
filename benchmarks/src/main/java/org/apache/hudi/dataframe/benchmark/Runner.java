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
    /** Stages the batch and creates the base tables, and times nothing. */
    void stage(Workload workload, List<Engine> engines) throws IOException {
        stageBatch(workload);
        for (Engine engine : engines) {
            freshTarget(workload, engine);
        }
    }

    /** @throws IllegalStateException if the engines leave different tables in the last round */
    Map<Engine, List<Measurement>> run(Workload workload, List<Engine> engines, int rounds, String roundName)
            throws IOException {
        Path batch = stageBatch(workload);
        Map<Engine, List<Measurement>> measurements = new EnumMap<>(Engine.class);
        Map<Engine, Checksum> checksums = new EnumMap<>(Engine.class);
        boolean timesRead = workload.hudi().mergesOnRead();
        for (int round = 1; round <= rounds; round++) {
            for (Engine engine : engines) {
                Target target = freshTarget(workload, engine);
                Meter.Cost cost = Meter.measure(sessions.context(), target.prepare(batch));
                Runnable check = () -> target.read().ifPresent(table -> checksums.put(engine, Checksum.of(table)));
                double readSeconds = timesRead || round == rounds ? Meter.seconds(check) : 0;
                Measurement measurement = new Measurement(cost, target.phaseMillis(), timesRead ? readSeconds : null);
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

    private Path stageBatch(Workload workload) throws IOException {
        return work.stage(sessions.plain(), workload.batch(), workload.source().layout());
    }

    /** The engine's table as the workload finds it. */
    Target freshTarget(Workload workload, Engine engine) throws IOException {
        Target target = target(workload, engine);
        if (workload.operation() == Operation.LOAD) {
            work.clearTable();
        } else {
            work.restoreTable(workload.source().table().name() + "-" + target.baseName(), target::create);
        }
        return target;
    }

    private Target target(Workload workload, Engine engine) {
        return switch (engine) {
            case DELTA -> new DeltaTarget(sessions.delta(), work.table(), workload);
            case ICEBERG -> new IcebergTarget(sessions.iceberg(), workload);
            case PARQUET -> new ParquetTarget(hudiTarget(workload, Engine.LEGACY));
            default -> hudiTarget(workload, engine);
        };
    }

    private HudiTarget hudiTarget(Workload workload, Engine engine) {
        return new HudiTarget(sessions.hudi(), work.table(), workload, engine, hudiOptions);
    }
}
