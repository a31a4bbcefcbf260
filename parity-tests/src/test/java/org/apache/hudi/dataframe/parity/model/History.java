package org.apache.hudi.dataframe.parity.model;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;

/** Steps, each with what the model expects of it. */
record History(long seed, Settings settings, List<Event> events) {
    /**
     * @param refusal texts that the step's failure must hold, if it must fail
     * @param filters the filtered queries to run after the step
     * @param incrementalFrom the first step whose changes an incremental query then asks for
     * @param queriesChanges whether a change capture query then asks for this step
     */
    record Event(
            Actor actor,
            Step step,
            Tuning tuning,
            Model before,
            Model after,
            Optional<List<String>> refusal,
            List<Condition> filters,
            Optional<Integer> incrementalFrom,
            boolean queriesChanges) {

        boolean isNative() {
            return actor != Actor.LEGACY && !step.isHandedOver();
        }

        boolean replacesTheTable() {
            return refusal.isEmpty()
                    && (step instanceof Create
                            || step instanceof OverwriteFromItself
                            || (step instanceof Write write
                                    && write.operation() == Write.Operation.SAVE_MODE_OVERWRITE));
        }

        String title() {
            return after.step() + ". " + actor + ": " + step + tuning
                    + (refusal.isPresent() ? " (must be refused)" : "");
        }

        @Override
        public String toString() {
            return title() + step.rows().stream().map(row -> "\n     " + row).collect(joining());
        }
    }

    @Override
    public String toString() {
        return "Seed " + seed + ": " + settings
                + events.stream().map(event -> "\n  " + event).collect(joining());
    }
}
