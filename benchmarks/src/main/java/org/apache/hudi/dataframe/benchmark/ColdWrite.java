package org.apache.hudi.dataframe.benchmark;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One write in a JVM of its own, as a nightly job makes it. The time to start Spark is not counted. */
public final class ColdWrite {
    private static final ObjectMapper JSON = new ObjectMapper();

    private ColdWrite() {}

    /** What the other JVM is told. The batch and the table are in place already. */
    record Order(
            String workload,
            long rows,
            Engine engine,
            String work,
            String batch,
            Map<String, String> hudiOptions,
            Map<String, String> sparkConf) {}

    static Meter.Cost measure(Order order) throws IOException {
        Path exchange = Path.of(order.work(), "cold.json");
        JSON.writeValue(exchange.toFile(), order);
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(
                List.of("-cp", System.getProperty("java.class.path"), ColdWrite.class.getName(), exchange.toString()));
        int status =
                new ProcessBuilder(command).inheritIO().start().onExit().join().exitValue();
        if (status != 0) {
            throw new IllegalStateException("The JVM of a cold write exited with " + status + ".");
        }
        return JSON.readValue(exchange.toFile(), Meter.Cost.class);
    }

    /** The argument names a file with the order, which the result replaces. */
    public static void main(String[] arguments) throws IOException {
        File exchange = new File(arguments[0]);
        Order order = JSON.readValue(exchange, Order.class);
        Path work = Path.of(order.work());
        try (Sessions sessions = new Sessions(work, order.sparkConf())) {
            Target target = Target.of(
                    sessions,
                    WorkFolder.tableIn(work),
                    Workloads.named(order.workload(), order.rows()),
                    order.engine(),
                    order.hudiOptions());
            JSON.writeValue(
                    exchange, Meter.measure(sessions.context(), target.prepare(List.of(Path.of(order.batch())))));
        }
        System.exit(0);
    }
}
