package org.apache.hudi.dataframe.mirror;

import java.io.PrintStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.GnuParser;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;
import org.apache.hudi.dataframe.mirror.sync.MirrorOptions;
import org.apache.hudi.dataframe.mirror.sync.Sync;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;

/** The command line of {@link Mirror}. */
record MirrorCommand(PrintStream out, PrintStream err) {
    static final int SUCCESS = 0;
    static final int FAILED = 1;
    static final int BAD_FLAGS = 2;

    private static final String HELP = """
            Usage: spark-submit --jars HUDI_BUNDLE THIS_JAR --path PATH [flags]

            Brings the Iceberg and Delta metadata of a Hudi table up to date. It copies no data, and
            changes none of Hudi's files. It may run while other jobs write to the table.

              --path PATH         the Hudi table's folder
              --formats LIST      iceberg, delta, or both with a comma (default: both)
              --full              list every partition and read every footer again
              --option KEY=VALUE  any hoodie.mirror.* option; may be repeated
              --verbose           keep Spark's log, and print the stack trace of a failure
              --help              print this

            Exit status: 0 the mirrors are up to date; 1 one was refused or has failed; 2 bad flags.
            """;

    /** The session is started with the settings that the flags ask for. */
    int run(Function<SparkConf, SparkSession> session, String... arguments) {
        boolean verbose = List.of(arguments).contains("--verbose");
        try {
            CommandLine flags = parse(arguments);
            if (flags.hasOption("help")) {
                out.print(HELP);
                return SUCCESS;
            }
            String path = path(flags);
            Map<String, String> options = options(flags);
            SparkSession spark =
                    session.apply(verbose ? new SparkConf() : new SparkConf().set("spark.log.level", "ERROR"));
            new Sync(spark, path, MirrorOptions.onRequest(spark, options), err::println)
                    .run()
                    .forEach(out::println);
            return SUCCESS;
        } catch (ParseException e) {
            err.println(e.getMessage() + ". See --help.");
            return BAD_FLAGS;
        } catch (RuntimeException e) {
            if (verbose) {
                e.printStackTrace(err);
            }
            err.println(e.getMessage());
            return FAILED;
        }
    }

    static SparkSession startSpark(SparkConf conf) {
        return SparkSession.builder().config(conf).getOrCreate();
    }

    @SuppressWarnings("deprecation") // Its successor, DefaultParser, is missing from the commons-cli that Hive brings.
    private static CommandLine parse(String... arguments) throws ParseException {
        Options flags = new Options().addOption("h", "help", false, "");
        List.of("path", "formats", "option").forEach(name -> flags.addOption(null, name, true, ""));
        List.of("full", "verbose").forEach(name -> flags.addOption(null, name, false, ""));
        return new GnuParser().parse(flags, arguments);
    }

    private static String path(CommandLine flags) throws ParseException {
        if (flags.getArgs().length > 0) {
            throw new ParseException("Unexpected argument '" + flags.getArgs()[0] + "'");
        }
        List<String> paths = values(flags, "path");
        if (paths.size() != 1 || paths.get(0).isEmpty()) {
            throw new ParseException("--path must name one table");
        }
        return paths.get(0);
    }

    private static Map<String, String> options(CommandLine flags) throws ParseException {
        Map<String, String> options = new HashMap<>();
        for (String pair : values(flags, "option")) {
            String[] parts = pair.split("=", 2);
            if (parts.length < 2 || !parts[0].startsWith(MirrorOptions.PREFIX)) {
                throw new ParseException(
                        "--option takes " + MirrorOptions.PREFIX + "KEY=VALUE, not '" + parts[0] + "'");
            }
            options.put(parts[0], parts[1]);
        }
        if (flags.hasOption("formats")) {
            options.put(MirrorOptions.FORMATS, String.join(",", values(flags, "formats")));
        }
        if (flags.hasOption("full")) {
            options.put(MirrorOptions.FULL, "true");
        }
        return options;
    }

    private static List<String> values(CommandLine flags, String name) {
        return flags.hasOption(name) ? List.of(flags.getOptionValues(name)) : List.of();
    }
}
