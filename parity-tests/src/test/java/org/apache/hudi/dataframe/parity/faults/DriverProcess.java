package org.apache.hudi.dataframe.parity.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A driver that {@code spark-submit} has started, with Hudi's bundle and this project's jar in {@code --jars}. */
final class DriverProcess implements AutoCloseable {
    /** A driver with this heap gets no other flag for its JVM. */
    static final String UNTUNED_HEAP = "2g";

    static final Map<String, String> SETTINGS = Map.of(
            "spark.ui.enabled", "false",
            "spark.serializer", "org.apache.spark.serializer.KryoSerializer",
            "spark.kryo.registrator", "org.apache.spark.HoodieSparkKryoRegistrar",
            "spark.sql.extensions",
                    "org.apache.spark.sql.hudi.HoodieSparkSessionExtension,org.apache.hudi.dataframe.HoodieDataFrameExtension");

    record EndedTask(String executor, String job) {}

    private int logStart;
    private final Path log;
    private final Process process;
    private final ObjectOutputStream writes;
    private final BufferedReader reports;

    DriverProcess(SparkHome home, String heap, String... submitFlags) throws IOException {
        List<String> arguments = new ArrayList<>(List.of(submitFlags));
        SETTINGS.forEach((key, value) -> arguments.addAll(List.of("--conf", key + "=" + value)));
        arguments.addAll(home.application());
        log = home.newLog();
        process = home.start(heap, "org.apache.spark.deploy.SparkSubmit", arguments, log);
        writes = new ObjectOutputStream(process.getOutputStream());
        reports = process.inputReader(UTF_8);
    }

    /** Returns whether the driver reported a commit. */
    boolean tryToRun(Work write, Consumer<EndedTask> observer) throws IOException {
        logStart = Files.readString(log).length();
        writes.writeObject(write);
        writes.flush();
        for (String line = reports.readLine(); line != null; line = reports.readLine()) {
            String[] fields = line.split("\t", -1);
            if (fields[0].equals(DriverMain.TASK_ENDED)) {
                observer.accept(new EndedTask(fields[1], fields[2]));
            } else if (line.equals(DriverMain.COMMITTED) || line.equals(DriverMain.FAILED)) {
                return line.equals(DriverMain.COMMITTED);
            }
        }
        return false;
    }

    void run(Work write, Consumer<EndedTask> observer) throws IOException {
        if (!tryToRun(write, observer)) {
            throw new AssertionError("The write failed:\n" + log());
        }
    }

    /** Of the last write. */
    String log() throws IOException {
        return Files.readString(log).substring(logStart);
    }

    void kill() {
        process.toHandle().destroyForcibly();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
