package org.apache.hudi.dataframe.parity.model;

import java.util.List;
import org.apache.hudi.dataframe.parity.harness.Options;

/**
 * A compaction or a clustering, called as a SQL procedure. It changes no row.
 *
 * @param plannedByTheOtherWriter whether the flag is the other way round while the plan is made
 */
record Service(Kind kind, boolean plannedByTheOtherWriter) implements Step {
    private static final String SORT = "hoodie.clustering.plan.strategy.sort.columns";

    enum Kind {
        COMPACTION,
        UNSORTED_CLUSTERING,
        LINEAR_CLUSTERING,
        ZORDER_CLUSTERING,
        HILBERT_CLUSTERING;

        static Kind clustering(Dice dice) {
            return dice.oneIn(2)
                    ? UNSORTED_CLUSTERING
                    : dice.pick(List.of(LINEAR_CLUSTERING, ZORDER_CLUSTERING, HILBERT_CLUSTERING));
        }

        boolean suits(Settings settings) {
            return this == COMPACTION ? settings.mergeOnRead() : settings.index() != Settings.Index.BUCKET;
        }

        boolean followsACurve() {
            return this == ZORDER_CLUSTERING || this == HILBERT_CLUSTERING;
        }

        /** The options with which a write sets it off. */
        String inline() {
            return this == COMPACTION
                    ? Options.compactEvery(1)
                    : Options.clusterEvery(1, sortColumns())
                            + (sorts() ? "hoodie.layout.optimize.strategy=" + curve() : SORT);
        }

        private String arguments() {
            return sorts() ? ", order => '" + sortColumns() + "', order_strategy => '" + curve() + "'" : "";
        }

        private boolean sorts() {
            return this != COMPACTION && this != UNSORTED_CLUSTERING;
        }

        private String sortColumns() {
            return followsACurve() ? Schema.ORDERING + "," + Schema.KEY : Schema.ORDERING;
        }

        private String curve() {
            return name().replace("_CLUSTERING", "");
        }
    }

    @Override
    public void apply(Model model) {}

    @Override
    public void run(Client client) {
        if (plannedByTheOtherWriter) {
            call(client, "schedule", "," + Options.WRITE + "dataframe.path.enable=" + (client.actor() == Actor.LEGACY));
            call(client, "execute", "");
        } else {
            call(client, "scheduleandexecute", "");
        }
    }

    private void call(Client client, String operation, String moreOptions) {
        client.sql("CALL %s(op => '%s', table => '$table'%s, options => 'hoodie.compact.inline.max.delta.commits=1%s')"
                .formatted(
                        kind == Kind.COMPACTION ? "run_compaction" : "run_clustering",
                        operation,
                        kind.arguments(),
                        moreOptions));
    }

    @Override
    public String toString() {
        return "CALL " + kind + (plannedByTheOtherWriter ? ", planned by the other writer" : "");
    }
}
