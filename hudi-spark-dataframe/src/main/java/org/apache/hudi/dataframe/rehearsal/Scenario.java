package org.apache.hudi.dataframe.rehearsal;

import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SaveMode;

/** A short history of a table, which both writers must end alike after every step. */
record Scenario(String name, Map<String, String> options, List<Step> steps) {
    /** One write. Its rows are given as a query. */
    sealed interface Step {
        String name();
    }

    record Save(String name, String rows, SaveMode mode, Map<String, String> options) implements Step {}

    /** A save by the legacy writer on both tables, which shows whether it finds the keys where the other has put them. */
    record Takeover(String name, String rows) implements Step {}

    /** {@code $table} stands for the table's name, and {@code $definition} for its format, place and properties. */
    record Statement(String name, String text) implements Step {}

    record MicroBatch(String name, String rows) implements Step {}
}
