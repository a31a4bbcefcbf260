package org.apache.hudi.dataframe.parity.model;

import java.util.List;
import org.apache.hudi.client.SparkRDDWriteClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;

/** Rolls back what the step before it committed. */
record Rollback() implements Step {
    @Override
    public void apply(Model model) {
        model.rollBack();
    }

    @Override
    public void run(Client client) throws Exception {
        List<HoodieInstant> instants = client.table().instantsOfPreviousStep();
        // The SQL procedure for this cannot open a table of version 6.
        try (SparkRDDWriteClient<?> hudi = client.hudisClient()) {
            for (int i = instants.size() - 1; i >= 0; i--) {
                hudi.rollback(instants.get(i).requestedTime());
            }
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
