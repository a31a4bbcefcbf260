package org.apache.hudi.dataframe.commit;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.util.StringUtils;
import org.apache.hudi.config.metrics.HoodieMetricsConfig;
import org.apache.hudi.dataframe.accounting.PhaseClock;
import org.apache.hudi.dataframe.accounting.Phases;
import org.apache.hudi.dataframe.planning.Decision;
import org.apache.hudi.hadoop.fs.HadoopFSUtils;
import org.apache.hudi.metrics.Metrics;
import org.apache.hudi.storage.hadoop.HoodieHadoopStorage;
import org.apache.spark.sql.SparkSession;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells Hudi's metrics reporters which way a write has gone, and how long the phases of a native one took. */
public record WriteMetrics(SparkSession spark, Decision way, HoodieMetricsConfig config) {
    private static final Logger LOG = LoggerFactory.getLogger(WriteMetrics.class);

    /** By the metric's full name. Hudi's own counters start again after every save, which drops its registry. */
    private static final Map<String, Long> TOTALS = new ConcurrentHashMap<>();

    public static WriteMetrics ofNative(Decision.Native write) {
        return new WriteMetrics(
                write.request().spark(), write, write.plan().commit().config().getMetricsConfig());
    }

    /** The parameters are the write's options, as Hudi merges them with the table's and its defaults */
    public static WriteMetrics ofLegacy(SparkSession spark, Decision way, Map<String, String> parameters) {
        return new WriteMetrics(
                spark,
                way,
                HoodieMetricsConfig.newBuilder()
                        .fromProperties(TypedProperties.fromMap(parameters))
                        .withPath(parameters.get("path"))
                        .build());
    }

    public void report(PhaseClock clock) {
        if (!config.isMetricsOn()) {
            return;
        }
        try {
            Configuration hadoop = spark.sparkContext().hadoopConfiguration();
            Metrics metrics = Metrics.getInstance(
                    config, new HoodieHadoopStorage(HadoopFSUtils.getFs(config.getBasePath(), hadoop)));
            // Those that stay 0 too, so that an alert on a rise sees the first one.
            count(metrics, "nativeWrites", way instanceof Decision.Native ? 1 : 0);
            count(metrics, "handOvers", way instanceof Decision.HandedOver ? 1 : 0);
            count(metrics, "fallbacks", way instanceof Decision.FallsBack ? 1 : 0);
            if (way instanceof Decision.Native) {
                clock.millis(Phases.Phase.FINISH)
                        .forEach((phase, millis) -> metrics.registerGauge(name("phaseMillis." + phase), millis));
            }
        } catch (RuntimeException e) {
            LOG.warn("The write to {} is committed, but its metrics cannot be reported.", config.getBasePath(), e);
        }
    }

    private void count(Metrics metrics, String metric, long writes) {
        TOTALS.compute(name(metric), (name, before) -> {
            long total = (before == null ? 0 : before) + writes;
            metrics.registerGauge(name, total);
            return total;
        });
    }

    private String name(String metric) {
        String prefix = config.getMetricReporterMetricsNamePrefix();
        return (StringUtils.isNullOrEmpty(prefix) ? "" : prefix + ".") + "dataframe." + metric;
    }
}
