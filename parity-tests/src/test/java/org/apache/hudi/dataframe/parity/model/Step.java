package org.apache.hudi.dataframe.parity.model;

import java.util.List;

/** One thing that a user does to a table. Its text is what a failed history prints. */
interface Step {
    /** Does it to the model, or throws a {@link Refusal}. */
    void apply(Model model);

    /** Does it to the real table. */
    void run(Client client) throws Exception;

    /** The rows that it brings. */
    default List<Cells> rows() {
        return List.of();
    }

    default boolean isBulkInsert() {
        return false;
    }

    /** Whether Hudi's own code does the work, even with the flag on. */
    default boolean isHandedOver() {
        return false;
    }
}
