package org.apache.hudi.dataframe.rehearsal;

import java.io.IOException;
import java.io.PrintStream;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.GnuParser;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.dataframe.HoodieDataFrameExtension;
import org.apache.hudi.dataframe.HoodieDataFrameWriter;
import org.apache.hudi.dataframe.entry.OtherRelease;
import org.apache.hudi.dataframe.entry.Writes;
import org.apache.hudi.dataframe.planning.DataFrameOptions;
import org.apache.hudi.dataframe.planning.Decision;
import org.apache.hudi.dataframe.reasons.Reason;
import org.apache.hudi.dataframe.shim.Redaction;
import org.apache.hudi.dataframe.shim.Versions;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The command that tries the native writer on a user's table and batch, or on a user's platform, and changes neither. */
public final class Rehearsal {
    static final int SUCCESS = 0;
    static final int DIFFERENT = 1;
    static final int FAILED = 2;
    static final int NOT_NATIVE = 3;

    private static final String HELP = """
            Usage: spark-submit --jars HUDI_BUNDLE --class org.apache.hudi.dataframe.rehearsal.Rehearsal THIS_JAR \\
                       explain|compare --table PATH --batch PATH [flags]
                   or: the same with certify [--scratch PATH] [--verbose]

            explain  says whether appending the batch would be native, with the plan, or gives every reason why not
            compare  writes the batch with both writers to scratch copies, and prints the times and any differing rows
            certify  runs a built-in set of writes with both writers on scratch tables, in a few minutes. If all agree,
                     it prints the setting that switches the jar on for these versions of Spark and Hudi
            None changes a table of yours.

              --table PATH        an existing Hudi table
              --batch PATH        a Parquet file or folder, or a CSV or JSON file
              --props PATH        the write options, as a Hudi properties file
              --option KEY=VALUE  a write option, which overrides the file; may be repeated
              --scratch PATH      where the trial tables go (default: the temporary folder); a cluster needs shared storage
              --rounds N          writes by each writer, of which the last is timed (default 2)
              --whole-table       copy every partition, and not only those that the batch touches
              --verbose           keep Spark's log, and print the stack trace of a failure
              --help              print this

            Exit status: 0 native, and the tables agree; 1 they differ; 2 bad input or a failure; 3 not native.
            """;

    private static final List<String> EXTENSIONS =
            List.of("org.apache.spark.sql.hudi.HoodieSparkSessionExtension", HoodieDataFrameExtension.class.getName());

    private final PrintStream out;
    private final PrintStream err;

    Rehearsal(PrintStream out, PrintStream err) {
        this.out = out;
        this.err = err;
    }

    public static void main(String[] arguments) {

        System.exit(new Rehearsal(System.out, System.err).run(() -> startSpark(arguments), arguments));
    }

    int run(Supplier<SparkSession> session, String... arguments) {
        try {
            CommandLine flags = parse(arguments);
            if (flags.hasOption("help")) {
                out.print(HELP);
                return SUCCESS;
            }
            return run(session, flags);
        } catch (ParseException e) {
            err.println(e.getMessage() + ". See --help.");
            return FAILED;
        } catch (Exception | LinkageError | AssertionError | OutOfMemoryError e) {
            // Whatever escapes ends the JVM with 1, which would say that the tables differ.
            if (List.of(arguments).contains("--verbose")) {
                e.printStackTrace(err);
            }
            err.println(FailureText.describe(e));
            return FAILED;
        }
    }

    @SuppressWarnings("deprecation") // Its successor, DefaultParser, is missing from the commons-cli that Hive brings.
    private static CommandLine parse(String... arguments) throws ParseException {
        Options flags = new Options().addOption("h", "help", false, "");
        List.of("table", "batch", "props", "option", "scratch", "rounds")
                .forEach(name -> flags.addOption(null, name, true, ""));
        List.of("whole-table", "verbose").forEach(name -> flags.addOption(null, name, false, ""));
        return new GnuParser().parse(flags, arguments);
    }

    private static List<String> values(CommandLine flags, String name) {
        return flags.hasOption(name) ? List.of(flags.getOptionValues(name)) : List.of();
    }

    private static Optional<String> last(CommandLine flags, String name) {
        return values(flags, name).stream().reduce((earlier, later) -> later);
    }

    private int run(Supplier<SparkSession> session, CommandLine flags) throws Exception {
        if (!Versions.RUNNING.suitJar()) {
            out.println(fallsBack(List.of(OtherRelease.otherJar())));
            return NOT_NATIVE;
        }
        return switch (String.join(" ", flags.getArgs())) {
            case "explain", "compare" -> rehearse(session, flags);
            case "certify" -> certify(session, flags);
            default ->
                throw new ParseException("Expected explain, compare or certify, but found " + flags.getArgList());
        };
    }

    private int certify(Supplier<SparkSession> session, CommandLine flags) throws Exception {
        for (Option flag : flags.getOptions()) {
            if (!List.of("scratch", "verbose").contains(flag.getLongOpt())) {
                throw new ParseException(
                        "certify brings its own tables and options, and takes no --" + flag.getLongOpt());
            }
        }

        Set<String> faults = LinkCheck.faults();
        if (!faults.isEmpty()) {
            out.println("The jar does not link against " + Versions.RUNNING + ":\n  " + String.join("\n  ", faults));
            return NOT_NATIVE;
        }
        SparkSession spark = session.get();
        err.println("Certifying " + Versions.RUNNING);
        Optional<String> difference = new Certification(spark, err::println).run(scratch(spark, flags));
        out.println(difference.orElse(
                "Both writers agree on every write. To accept this pair of versions, add to your jobs:\n  --conf spark."
                        + DataFrameOptions.CERTIFIED + "=" + Versions.RUNNING.pair()));
        return difference.isPresent() ? DIFFERENT : SUCCESS;
    }

    private int rehearse(Supplier<SparkSession> session, CommandLine flags) throws IOException, ParseException {
        String table = last(flags, "table").orElseThrow(() -> new ParseException("--table is required"));
        String batchFile = last(flags, "batch").orElseThrow(() -> new ParseException("--batch is required"));
        int rounds = NumberUtils.toInt(last(flags, "rounds").orElse("2"));
        if (rounds < 1) {
            throw new ParseException("--rounds needs a whole number from 1 up");
        }

        SparkSession spark = session.get();
        if (OtherRelease.isRunning(spark)) {
            out.println(fallsBack(List.of(OtherRelease.reason(spark))));
            return NOT_NATIVE;
        }
        Trial trial = new Trial(spark, table, options(spark, flags), err::println);
        err.println("Reading " + batchFile);
        Dataset<Row> batch = new BatchFile(spark, Tables.schema(spark, table)).read(batchFile);
        Decision decision = Writes.decide(trial.request(batch));
        if (!(decision instanceof Decision.Native accepted)) {
            out.println(
                    decision instanceof Decision.HandedOver handedOver
                            ? "This write would be left to Hudi, which is no fallback: " + handedOver.reason()
                            : fallsBack(((Decision.FallsBack) decision).reasons()));
            return NOT_NATIVE;
        }
        if (flags.getArgList().contains("explain")) {
            out.println("This write would be native, with this plan:\n"
                    + Redaction.text(spark, HoodieDataFrameWriter.explain(accepted)));
            return SUCCESS;
        }
        Trial.Extent extent =
                flags.hasOption("whole-table") ? Trial.Extent.WHOLE_TABLE : Trial.Extent.TOUCHED_PARTITIONS;
        Trial.Outcome outcome = trial.run(batch, scratch(spark, flags), extent, rounds);
        out.println(outcome.report());
        return outcome.comparison().agrees() ? SUCCESS : DIFFERENT;
    }

    private static String fallsBack(List<Reason> reasons) {
        return reasons.stream()
                .map(reason -> "\n  " + reason)
                .collect(Collectors.joining("", "This write would fall back to the legacy writer:", ""));
    }

    private static Map<String, String> options(SparkSession spark, CommandLine flags) throws ParseException {
        Map<String, String> options = new HashMap<>();
        last(flags, "props")
                .ifPresent(path -> options.putAll(
                        OptionsFile.read(new Path(path), spark.sessionState().newHadoopConf())));
        for (String option : values(flags, "option")) {
            String[] pair = option.split("=", 2);
            if (pair.length < 2 || pair[0].isBlank()) {
                throw new ParseException("--option needs KEY=VALUE, not '" + option + "'");
            }
            options.put(pair[0].strip(), pair[1]);
        }
        return options;
    }

    private static String scratch(SparkSession spark, CommandLine flags) {
        if (!flags.hasOption("scratch") && !spark.sparkContext().isLocal()) {
            throw new IllegalArgumentException("On a cluster, give --scratch a folder that every executor can reach.");
        }
        return last(flags, "scratch").orElse("file:" + System.getProperty("java.io.tmpdir"));
    }

    /** Adds what Hudi and the native writer need to the user's Spark settings. */
    private static SparkSession startSpark(String... arguments) {
        SparkConf conf = new SparkConf()
                .setIfMissing("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
                .setIfMissing("spark.kryo.registrator", "org.apache.spark.HoodieSparkKryoRegistrar");
        Set<String> extensions =
                new LinkedHashSet<>(List.of(conf.get("spark.sql.extensions", "").split("\\s*,\\s*", -1)));
        extensions.remove("");
        extensions.addAll(EXTENSIONS);
        conf.set("spark.sql.extensions", String.join(",", extensions));
        if (List.of(arguments).contains("certify")) {
            Certification.isolate(conf);
        }
        if (!List.of(arguments).contains("--verbose")) {
            conf.set("spark.log.level", "ERROR");
        }
        return SparkSession.builder().config(conf).getOrCreate();
    }
}
