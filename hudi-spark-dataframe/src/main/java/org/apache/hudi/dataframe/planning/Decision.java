package org.apache.hudi.dataframe.planning;

import java.util.List;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.dataframe.plan.WritePlan;
import org.apache.hudi.dataframe.reasons.Reason;

/** The way that a write takes, decided before the table is touched. */
public sealed interface Decision {
    /** It is Hudi's to run, and that is no fallback. */
    record HandedOver(Reason reason) implements Decision {}

    /** It needs the legacy writer, for each of these reasons. */
    record FallsBack(List<Reason> reasons) implements Decision {}

    /** It runs as a Catalyst plan. */
    final class Native implements Decision {
        private final WriteSettings settings;
        private final TableState table;
        private final TypedProperties options;
        private final WritePlan plan;

        Native(WriteSettings settings) {
            this.settings = settings;
            this.table = settings.target().state();
            this.options = TypedProperties.copy(settings.config().getProps());
            this.plan = Planner.plan(settings, table);
        }

        public WriteRequest request() {
            return settings.request();
        }

        public WritePlan plan() {
            return plan;
        }

        /**
         * The plan for the table as the commit finds it. Starting the commit may have created or upgraded the table,
         * built an index, or changed the config: to the table's version, and for a delete to its schema.
         */
        public WritePlan planFor(HoodieTableMetaClient started) {
            TableState now = TableState.of(started);
            return now.isLike(table) && options.equals(settings.config().getProps())
                    ? plan
                    : Planner.plan(settings, now);
        }
    }
}
