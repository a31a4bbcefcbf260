package org.apache.hudi.dataframe;

import org.apache.hudi.dataframe.entry.RedirectSaves;
import org.apache.hudi.dataframe.sql.RedirectStatements;
import org.apache.hudi.dataframe.sql.RedirectStreams;
import org.apache.spark.sql.SparkSessionExtensions;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/**
 * Named in {@code spark.sql.extensions} after Hudi's own extension, this sends Hudi's saves, SQL statements and
 * streams down the native path. It changes nothing until {@code hoodie.datasource.write.dataframe.path.enable} is set.
 */
public final class HoodieDataFrameExtension extends AbstractFunction1<SparkSessionExtensions, BoxedUnit> {
    @Override
    public BoxedUnit apply(SparkSessionExtensions extensions) {
        extensions.injectPostHocResolutionRule(session -> new RedirectSaves(DefaultSource::new));
        extensions.injectPostHocResolutionRule(RedirectStreams::new);
        // After analysis, so that Spark has checked a statement, and tools that read analyzed plans see Hudi's.
        extensions.injectPlanNormalizationRule(RedirectStatements::new);
        return BoxedUnit.UNIT;
    }
}
