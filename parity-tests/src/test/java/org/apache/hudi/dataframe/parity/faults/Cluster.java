package org.apache.hudi.dataframe.parity.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;

/** Spark's standalone master and two workers of one core each, as processes on loopback. */
final class Cluster implements AutoCloseable {
    private final List<Process> processes = new ArrayList<>();
    private final String url;

    Cluster(SparkHome home) throws IOException {
        String port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = Integer.toString(free.getLocalPort());
        }
        url = "spark://127.0.0.1:" + port;
        start(home, "master.Master", "--port", port);
        for (int i = 0; i < 2; i++) {
            start(home, "worker.Worker", "--cores", "1", "--memory", "1g", url);
        }
    }

    String url() {
        return url;
    }

    /** Ends an executor at once. Its worker starts another. */
    void killExecutor(String id) {
        List<ProcessHandle> executors = processes.stream()
                .flatMap(Process::children)
                .filter(child -> child.info().commandLine().orElse("").contains(" --executor-id " + id + " "))
                .toList();
        assertThat(executors).hasSize(1).allMatch(ProcessHandle::destroyForcibly);
    }

    @Override
    public void close() {
        for (Process process : processes) {
            List<ProcessHandle> executors = process.children().toList();
            process.destroyForcibly().onExit().join();
            executors.forEach(ProcessHandle::destroyForcibly);
        }
    }

    private void start(SparkHome home, String mainClass, String... more) throws IOException {
        List<String> arguments = new ArrayList<>(List.of("--host", "127.0.0.1", "--webui-port", "0"));
        arguments.addAll(List.of(more));
        processes.add(home.start("256m", "org.apache.spark.deploy." + mainClass, arguments, home.newLog()));
    }
}
