package org.apache.hudi.dataframe.ingest.transform;

import java.util.Map;
import java.util.Objects;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.dataframe.ingest.api.IngestException;
import org.apache.hudi.dataframe.ingest.api.MultiDatasetTransformer;
import org.apache.hudi.dataframe.ingest.config.FailureText;
import org.apache.hudi.dataframe.ingest.config.TextFile;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkSqlParser;

/** Runs the one query of a SQL file, in which each input is a view. */
public final class SqlFileTransformer implements MultiDatasetTransformer {
    private final Path file;
    private final String query;

    public SqlFileTransformer(Path file, Configuration conf) {
        this.file = file;
        this.query = TextFile.read(file, conf);
        try {
            // Spark would run any other statement at once, outside the round's commit.
            // Spark 4's rule for a query alone takes no semicolon at its end.
            new SparkSqlParser().parseQuery(query.replace(';', ' '));
        } catch (Exception e) {
            throw new IngestException(file + " must hold one query: " + FailureText.of(e), e);
        }
    }

    @Override
    public Dataset<Row> apply(SparkSession spark, Map<String, Dataset<Row>> sources, Map<String, String> properties) {
        for (String name : sources.keySet()) {
            // An input that is never asked for is never opened.
            if (StringUtils.containsIgnoreCase(query, name)) {
                // Replacing a view that came from the caller's session would drop its cached rows.
                spark.sessionState().catalog().dropTempView(name);
                Objects.requireNonNull(sources.get(name)).createOrReplaceTempView(name);
            }
        }
        try {
            return spark.sql(query);
        } catch (Exception e) {
            throw new IngestException(
                    "Cannot run " + file + ", whose views are " + sources.keySet() + ": " + FailureText.of(e), e);
        }
    }
}
