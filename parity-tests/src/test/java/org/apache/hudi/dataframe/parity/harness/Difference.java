package org.apache.hudi.dataframe.parity.harness;

/** One way in which the native writer's table is not the legacy writer's. */
public record Difference(Kind kind, String detail) {
    public enum Kind {
        /** One writer refused the step and the other did not, or they threw different exceptions. */
        OUTCOME,
        /** A commit came from the other writer than the step asked for. */
        WRITER,
        PROPERTIES,
        TIMELINE,
        STATISTICS,
        SCHEMA,
        LOG_BLOCKS,
        SNAPSHOT,
        INCREMENTAL,
        TIME_TRAVEL,
        READ_OPTIMIZED,
        CHANGE_CAPTURE,
        DATA_SKIPPING,
        /** The metadata table disagrees with the files or rows of its own table. */
        METADATA_TABLE
    }

    @Override
    public String toString() {
        return kind + ": " + detail;
    }
}
