package org.apache.hudi.dataframe.ingest.source;

import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.dataframe.ingest.api.IncrementalSource;
import org.apache.hudi.dataframe.ingest.api.IngestException;
import org.apache.hudi.dataframe.ingest.api.SourceSettings;
import org.apache.hudi.dataframe.ingest.config.IngestConfig;
import org.apache.hudi.dataframe.ingest.config.Secrets;
import org.apache.hudi.dataframe.ingest.config.UserClass;
import org.apache.hudi.dataframe.ingest.source.files.FolderSource;
import org.apache.hudi.dataframe.ingest.source.hudi.HudiChangeSource;
import org.apache.hudi.dataframe.ingest.source.hudi.HudiTableSource;
import org.apache.hudi.dataframe.ingest.source.kafka.KafkaSource;
import org.apache.spark.sql.SparkSession;

/** Opens a source by its {@code type}. */
final class SourceKinds {
    private SourceKinds() {}

    static NamedSource open(SparkSession spark, IngestConfig config, SourceSettings settings) {
        return switch (settings.type()) {
            case "hudi" -> stored(spark, config, settings, path -> new HudiTableSource(spark, settings, path));
            case "hudi_changes" -> stored(spark, config, settings, path -> new HudiChangeSource(spark, settings, path));
            case "json", "csv", "parquet" ->
                stored(spark, config, settings, path -> new FolderSource(spark, settings, path));
            case "kafka" -> kafka(spark, settings);
            default -> {
                if (!settings.type().contains(".")) {
                    throw new IngestException(
                            settings.key("type") + " must be hudi, hudi_changes, kafka, json, csv, parquet"
                                    + " or the full name of a class, not '" + settings.type() + "'.");
                }
                yield new NamedSource(
                        settings,
                        "",
                        UserClass.create(
                                settings.key("type"), settings.type(), IncrementalSource.class, spark, settings));
            }
        };
    }

    private static NamedSource stored(
            SparkSession spark,
            IngestConfig config,
            SourceSettings settings,
            Function<Path, IncrementalSource> source) {
        Path path = config.resolve(settings.requiredPath(), FolderSource.hadoopConf(spark, settings));
        return new NamedSource(settings, Secrets.withoutPassword(path.toString()), source.apply(path));
    }

    private static NamedSource kafka(SparkSession spark, SourceSettings settings) {
        SortedSet<String> topics = new TreeSet<>(List.of(settings.requiredPath().split("\\h*,\\h*", -1)));
        try {
            return new NamedSource(settings, String.join(",", topics), new KafkaSource(spark, settings, topics));
        } catch (NoClassDefFoundError e) {
            throw new IngestException(
                    "Kafka needs Spark's connector. Add org.apache.spark:spark-sql-kafka-0-10 to --packages.", e);
        }
    }
}
