package org.apache.hudi.dataframe;

import java.util.Set;
import java.util.function.Supplier;
import org.apache.hudi.dataframe.entry.OtherRelease;
import org.apache.hudi.dataframe.entry.OtherReleaseCheck;
import org.apache.hudi.dataframe.entry.sql.AdmitUpdates;
import org.apache.hudi.dataframe.entry.sql.RedirectStatements;
import org.apache.hudi.dataframe.entry.sql.RedirectStreams;
import org.apache.hudi.dataframe.entry.sql.ReturnAffectedRows;
import org.apache.hudi.dataframe.history.WritesFunction;
import org.apache.hudi.dataframe.shim.TableFunctions;
import org.apache.hudi.dataframe.shim.Versions;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.datasources.SaveIntoDataSourceCommand;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/**
 * Named in {@code spark.sql.extensions} after Hudi's own extension, this sends Hudi's saves, SQL statements and
 * streams down the native path. It changes nothing until {@code hoodie.datasource.write.dataframe.path.enable} is set.
 * On versions of Spark and Hudi that are neither tested nor certified, it redirects nothing.
 */
public final class HoodieDataFrameExtension extends AbstractFunction1<SparkSessionExtensions, BoxedUnit> {
    @Override
    public BoxedUnit apply(SparkSessionExtensions extensions) {
        extensions.injectCheckRule(OtherReleaseCheck::new);
        if (Versions.RUNNING.suitJar()) {
            Rules.inject(extensions);
        }
        return BoxedUnit.UNIT;
    }

    /** A class of its own, so that the JVM loads none of the rules where another jar is needed. */
    private static final class Rules {
        static void inject(SparkSessionExtensions extensions) {
            extensions.injectResolutionRule(spark -> new UnlessOtherRelease(spark, () -> new AdmitUpdates(spark)));
            TableFunctions.inject(extensions, WritesFunction.NAME, arguments -> WritesFunction.plan(arguments));
            extensions.injectPostHocResolutionRule(spark -> new UnlessOtherRelease(spark, () -> new RedirectSaves()));
            extensions.injectPostHocResolutionRule(
                    spark -> new UnlessOtherRelease(spark, () -> new RedirectStreams(spark)));
            // The last rule of the analysis, since the others expect a command at the root.
            extensions.injectPostHocResolutionRule(
                    spark -> new UnlessOtherRelease(spark, () -> new ReturnAffectedRows(spark)));
            // After analysis, so that Spark has checked a statement, and tools that read analyzed plans see Hudi's.
            extensions.injectPlanNormalizationRule(
                    spark -> new UnlessOtherRelease(spark, () -> new RedirectStatements(spark)));
        }
    }

    /** Makes its rule only when that may run, since the rule need not link on another release. */
    private static final class UnlessOtherRelease extends Rule<LogicalPlan> {
        private final SparkSession spark;
        private final Supplier<Rule<LogicalPlan>> rule;

        UnlessOtherRelease(SparkSession spark, Supplier<Rule<LogicalPlan>> rule) {
            this.spark = spark;
            this.rule = rule;
        }

        @Override
        public LogicalPlan apply(LogicalPlan plan) {
            return OtherRelease.isRunning(spark) ? plan : rule.get().apply(plan);
        }
    }

    /** Gives a {@code df.write.format("hudi").save} our data source in place of Hudi's. */
    private static final class RedirectSaves extends Rule<LogicalPlan> {
        /** By exact name: a subclass is someone else's source, or ours on a second pass. */
        private static final Set<String> HUDIS_SOURCES = Set.of(
                "org.apache.hudi.DefaultSource",
                "org.apache.hudi.BaseDefaultSource",
                "org.apache.hudi.Spark4DefaultSource");

        @Override
        public LogicalPlan apply(LogicalPlan plan) {
            if (plan instanceof SaveIntoDataSourceCommand save
                    && HUDIS_SOURCES.contains(save.dataSource().getClass().getName())) {
                return new SaveIntoDataSourceCommand(save.query(), new DefaultSource(), save.options(), save.mode());
            }
            return plan;
        }
    }
}
