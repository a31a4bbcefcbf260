package org.apache.hudi.dataframe.ingest;

import java.io.PrintStream;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.GnuParser;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;
import org.apache.hudi.dataframe.ingest.config.FailureText;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.SignalUtils;

/** Reads what is new in several sources, and writes it to one Hudi table in a commit that also holds their positions. */
public final class Ingest {
    static final int SUCCESS = 0;
    static final int FAILED = 1;
    static final int BAD_FLAGS = 2;

    private static final String HELP = """
            Usage: spark-submit --jars HUDI_BUNDLE,WRITER_JAR --class org.apache.hudi.dataframe.ingest.Ingest THIS_JAR \\
                     --props PATH [flags]

            Reads what is new in each source, transforms it, and commits the rows together with the sources' positions.

              --props PATH           the properties file: hoodie.ingest.* and the target's write options
              --continuous           repeat, at most every hoodie.ingest.interval seconds, until SIGINT or SIGTERM
              --reset NAME=POSITION  start this source's first round from earliest, latest, stored or a position of
                                     its own kind; may be repeated. Leave it out of a command that is restarted
              --verbose              print the stack trace of a failure
              --help                 print this

            A signal lets the round finish. A second one ends the run at once, which is safe too.
            Exit status: 0 done or stopped by a signal; 1 a failure; 2 bad flags.
            """;

    private final PrintStream out;
    private final PrintStream err;
    private final CountDownLatch stopped = new CountDownLatch(1);

    Ingest(PrintStream out, PrintStream err) {
        this.out = out;
        this.err = err;
    }

    /**
     * Runs one round, and leaves the session as it was.
     *
     * @throws IngestException if the round fails
     */
    public static Round runOnce(SparkSession spark, String propsPath) {
        return runOnce(spark, propsPath, Map.of());
    }

    /** Runs one round, in which the named sources start from the given positions, as with {@code --reset}. */
    public static Round runOnce(SparkSession spark, String propsPath, Map<String, String> resets) {
        try (Runner runner = Runner.open(spark, propsPath)) {
            return runner.run(resets);
        }
    }

    public static void main(String[] arguments) {
        Ingest command = new Ingest(System.out, System.err);
        int status = command.run(command::startSpark, arguments);
        if (SparkSession.getDefaultSession().isDefined()) {
            SparkSession.getDefaultSession().get().stop();
        }
        // YARN takes any call of exit for a failure.
        if (status != SUCCESS) {
            System.exit(status);
        }
    }

    private SparkSession startSpark() {
        SparkConf conf = new SparkConf()
                .setIfMissing("spark.app.name", "hudi-ingest")
                .setIfMissing("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
                .setIfMissing("spark.kryo.registrator", "org.apache.spark.HoodieSparkKryoRegistrar")
                .setIfMissing("spark.sql.extensions", "org.apache.spark.sql.hudi.HoodieSparkSessionExtension");
        SparkSession spark = SparkSession.builder().config(conf).getOrCreate();
        // A shutdown hook would be too late, since Spark's own stops the running round.
        List.of("INT", "TERM").forEach(signal -> SignalUtils.register(signal, this::stop));
        return spark;
    }

    /** False if it has been called before, which leaves a second signal to the JVM. */
    synchronized boolean stop() {
        if (stopped.getCount() == 0) {
            return false;
        }
        stopped.countDown();
        return true;
    }

    int run(Supplier<SparkSession> session, String... arguments) {
        try {
            CommandLine flags = parse(arguments);
            if (flags.hasOption("help")) {
                out.print(HELP);
                return SUCCESS;
            } else if (!flags.getArgList().isEmpty()) {
                throw new ParseException("Unexpected argument " + flags.getArgs()[0]);
            } else if (!flags.hasOption("props") || flags.getOptionValues("props").length > 1) {
                throw new ParseException("--props is required, once");
            }
            Map<String, String> resets = resets(flags);
            try (Runner runner = Runner.open(session.get(), flags.getOptionValue("props"))) {
                rounds(runner, resets, flags.hasOption("continuous"));
            }
            return SUCCESS;
        } catch (ParseException e) {
            err.println(e.getMessage() + ". See --help.");
            return BAD_FLAGS;
        } catch (Exception e) {
            if (List.of(arguments).contains("--verbose")) {
                e.printStackTrace(err);
            }
            err.println(FailureText.of(e));
            return FAILED;
        }
    }

    private void rounds(Runner runner, Map<String, String> resets, boolean continuous) throws InterruptedException {
        Map<String, String> pending = resets;
        boolean wasIdle = false;
        while (true) {
            long started = System.nanoTime();
            Round round = runner.run(pending);
            pending = Map.of();
            if (!wasIdle || round.commit().isPresent()) {
                out.println(round);
            }
            wasIdle = round.commit().isEmpty();
            if (!continuous) {
                return;
            }
            Duration rest = runner.interval().minusNanos(System.nanoTime() - started);
            // An interval of 0 must not make an idle runner spin.
            if (stopped.await(Math.max(rest.toMillis(), wasIdle ? 1000 : 0), TimeUnit.MILLISECONDS)) {
                out.println("Stopped");
                return;
            }
        }
    }

    @SuppressWarnings("deprecation") // Its successor, DefaultParser, is missing from the commons-cli that Hive brings.
    private static CommandLine parse(String... arguments) throws ParseException {
        Options flags = new Options()
                .addOption("h", "help", false, "")
                .addOption(null, "props", true, "")
                .addOption(null, "reset", true, "")
                .addOption(null, "continuous", false, "")
                .addOption(null, "verbose", false, "");
        return new GnuParser().parse(flags, arguments);
    }

    private static Map<String, String> resets(CommandLine flags) throws ParseException {
        Map<String, String> resets = new HashMap<>();
        for (String reset : Objects.requireNonNullElse(flags.getOptionValues("reset"), new String[0])) {
            String[] pair = reset.split("=", 2);
            if (pair.length < 2 || pair[1].isEmpty() || resets.put(pair[0], pair[1]) != null) {
                throw new ParseException("--reset needs NAME=POSITION, once for a source, not '" + reset + "'");
            }
        }
        return resets;
    }
}
