package org.apache.hudi.dataframe;

import org.apache.hudi.dataframe.entry.RedirectSaves;
import org.apache.spark.sql.SparkSessionExtensions;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/**
 * Named in {@code spark.sql.extensions} after Hudi's own extension, this sends Hudi writes through {@link
 * DefaultSource}. It changes nothing until {@code hoodie.datasource.write.dataframe.path.enable} is set.
 */
public final class HoodieDataFrameExtension extends AbstractFunction1<SparkSessionExtensions, BoxedUnit> {
    @Override
    public BoxedUnit apply(SparkSessionExtensions extensions) {
        extensions.injectPostHocResolutionRule(session -> new RedirectSaves(DefaultSource::new));
        return BoxedUnit.UNIT;
    }
}
