package org.apache.hudi.dataframe.mirror;

import org.apache.hudi.dataframe.mirror.hooks.FollowCommands;
import org.apache.hudi.dataframe.mirror.hooks.FollowStreams;
import org.apache.spark.sql.SparkSessionExtensions;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/**
 * Named anywhere in {@code spark.sql.extensions}, this syncs a table's mirrors after each save, statement and
 * micro-batch. It changes nothing until {@code hoodie.mirror.formats} is set.
 */
public final class HoodieMirrorExtension extends AbstractFunction1<SparkSessionExtensions, BoxedUnit> {
    @Override
    public BoxedUnit apply(SparkSessionExtensions extensions) {
        extensions.injectColumnar(FollowCommands::new);
        extensions.injectResolutionRule(FollowStreams::new);
        return BoxedUnit.UNIT;
    }
}
