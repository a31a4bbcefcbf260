package org.apache.hudi.dataframe.ingest.source.text;

import static org.apache.spark.sql.functions.concat;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.raise_error;
import static org.apache.spark.sql.functions.substring;

import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hudi.dataframe.ingest.api.IngestException;
import org.apache.hudi.dataframe.ingest.api.SourceSettings;
import org.apache.spark.sql.Column;

/** Fails on a record that does not parse, and names it. Spark's own strict mode shows only the values that it could parse. */
public final class Malformed {
    /** The column in which Spark's parser leaves such a record's text. */
    public static final String COLUMN = "_hoodie_malformed";

    private Malformed() {}

    /** Whether the source's {@code option.mode} asks to skip such records. */
    public static boolean areDropped(SourceSettings settings) {
        String mode = settings.optionsWithout().getOrDefault("mode", "FAILFAST").toUpperCase(Locale.ROOT);
        if (!mode.equals("FAILFAST") && !mode.equals("DROPMALFORMED")) {
            throw new IngestException(
                    settings.key("option.mode") + " must be FAILFAST or DROPMALFORMED, not '" + mode + "'.");
        }
        return mode.equals("DROPMALFORMED");
    }

    /** The parser's options under which it fills {@link #COLUMN}. */
    public static Map<String, String> keptBy(Map<String, String> options) {
        Map<String, String> keeping = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        keeping.putAll(options);
        keeping.put("mode", "PERMISSIVE");
        keeping.put("columnNameOfCorruptRecord", COLUMN);
        return keeping;
    }

    /** An expression that fails the round when it is evaluated. */
    public static Column failure(SourceSettings settings, Column place, Column text, String advice) {
        return raise_error(concat(
                lit("Malformed record in "),
                place,
                lit(": "),
                substring(text, 1, 300),
                lit("\nIt must fit " + settings.key("schema") + ". " + advice + "To skip such records, set "
                        + settings.key("option.mode") + "=DROPMALFORMED.")));
    }
}
