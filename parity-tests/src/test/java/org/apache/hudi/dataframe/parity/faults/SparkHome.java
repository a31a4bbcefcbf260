package org.apache.hudi.dataframe.parity.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.dataframe.HoodieDataFrameExtension;
import org.apache.spark.launcher.JavaModuleOptions;

/** A Spark installation made of the jars that Maven resolved. As in a real one, Hudi and this project are not in it. */
final class SparkHome {
    private final Path root = FaultySpark.newFolder();
    private final List<Path> userJars = new ArrayList<>();
    private final Path application;

    SparkHome() throws IOException {
        Path jars = Files.createDirectory(root.resolve("jars"));
        Path hudi = origin(HoodieTableMetaClient.class);
        Path ours = origin(HoodieDataFrameExtension.class);
        // A class path may name a jar twice.
        for (String entry : new LinkedHashSet<>(
                List.of(System.getProperty("java.class.path").split(File.pathSeparator, -1)))) {
            Path jar = Path.of(entry);
            if (entry.endsWith(".jar") && !jar.equals(hudi) && !jar.equals(ours)) {
                Files.createSymbolicLink(jars.resolve(jar.getFileName()), jar);
            }
        }
        Files.createFile(root.resolve("RELEASE"));
        Files.writeString(Files.createDirectory(root.resolve("conf")).resolve("log4j2.properties"), """
                rootLogger.level = warn
                rootLogger.appenderRef.console.ref = console
                appender.console.type = Console
                appender.console.name = console
                appender.console.target = SYSTEM_ERR
                """);
        userJars.add(hudi);
        // Under "mvn verify" this is the packaged jar; under "mvn test" there is none yet.
        userJars.add(Files.isDirectory(ours) ? pack("ours.jar", ours, ".") : ours);
        application = pack(
                "application.jar",
                origin(DriverMain.class),
                DriverMain.class.getPackageName().replace('.', '/'));
    }

    /** The arguments of {@code spark-submit} that name the jars and the main class. */
    List<String> application() {
        return List.of(
                "--jars",
                userJars.stream().map(Path::toString).collect(Collectors.joining(",")),
                "--class",
                DriverMain.class.getName(),
                application.toString());
    }

    /** Starts one of Spark's main classes, with its log in a file. */
    Process start(String heap, String mainClass, List<String> arguments, Path log) throws IOException {
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-Xmx" + heap));
        command.addAll(List.of(JavaModuleOptions.defaultModuleOptions().split(" ", -1)));
        command.addAll(
                List.of("-cp", root.resolve("conf") + File.pathSeparator + root.resolve("jars") + "/*", mainClass));
        command.addAll(arguments);
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(root.toFile()).redirectError(log.toFile());
        builder.environment()
                .putAll(Map.of(
                        "SPARK_HOME",
                        root.toString(),
                        "SPARK_SCALA_VERSION",
                        "2.12",
                        "SPARK_LOCAL_IP",
                        "127.0.0.1",
                        "SPARK_LOCAL_DIRS",
                        root.toString(),
                        // For short lives the optimizing compiler costs more than it returns.
                        "JDK_JAVA_OPTIONS",
                        heap.equals(DriverProcess.UNTUNED_HEAP) ? "" : "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"));
        return builder.start();
    }

    long shuffleBytes() throws IOException {
        try (Stream<Path> files = Files.find(
                root,
                Integer.MAX_VALUE,
                (file, unused) -> file.getFileName().toString().startsWith("shuffle_"))) {
            return files.mapToLong(file -> file.toFile().length()).sum();
        }
    }

    Path newLog() throws IOException {
        return Files.createTempFile(root, "process", ".log");
    }

    private Path pack(String name, Path classes, String content) {
        Path jar = root.resolve(name);
        int status = ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(System.out, System.err, "cf", jar.toString(), "-C", classes.toString(), content);
        assertThat(status).isZero();
        return jar;
    }

    private static Path origin(Class<?> type) {
        return Path.of(URI.create(
                type.getProtectionDomain().getCodeSource().getLocation().toString()));
    }
}
