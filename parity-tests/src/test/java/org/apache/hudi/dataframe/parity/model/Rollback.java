package org.apache.hudi.dataframe.parity.model;

import java.util.List;
import org.apache.hudi.common.table.timeline.HoodieInstant;

/** Rolls back what the step before it committed. */
record Rollback() implements Step {
    @Override
    public void apply(Model model) {
        model.rollBack();
    }

    @Override
    public void run(Client client) {
        List<HoodieInstant> instants = client.table().instantsOfPreviousStep();
        for (int i = instants.size() - 1; i >= 0; i--) {
            client.sql("CALL rollback_to_instant(table => '$table', instant_time => '"
                    + instants.get(i).requestedTime() + "')");
        }
    }

    @Override
    public boolean isHandedOver() {
        return true;
    }

    @Override
    public String toString() {
        return "roll back the previous step";
    }
}
