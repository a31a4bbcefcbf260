package org.apache.hudi.dataframe.parity.model;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** SQL's {@code MERGE INTO}. {@link Merging} says what it means. */
record Merge(@Override List<Cells> rows, Source source, On on, List<Clause> clauses) implements Step {
    /** Which columns of the rows the statement is given. */
    enum Source {
        ALL_COLUMNS,
        /** Structs have their fields in another order than the table's. */
        REVERSED_FIELDS,
        KEYS_ALONE
    }

    List<Clause> clauses(Clause.When when) {
        return clauses.stream().filter(clause -> clause.when() == when).toList();
    }

    /** Whether it has the form that the manual calls an upsert. Any other is a join. */
    boolean isUpsert(Settings settings) {
        return on.isByKeyAlone(settings) && clauses.equals(List.of(Clause.UPDATE_ALL, Clause.INSERT_ALL));
    }

    @Override
    public void apply(Model model) {
        new Merging(this, model).apply();
    }

    @Override
    public void run(Client client) {
        Dataset<Row> all = client.frame(rows);
        Dataset<Row> given =
                switch (source) {
                    case ALL_COLUMNS -> all;
                    case REVERSED_FIELDS -> SparkRows.withReversedFields(all);
                    case KEYS_ALONE -> all.select(Schema.KEY);
                };
        given.createOrReplaceTempView(view());
        client.sql(toString());
    }

    private String view() {
        return "source_with_" + source.name().toLowerCase(Locale.ROOT);
    }

    @Override
    public String toString() {
        return "MERGE INTO $table t USING " + view() + " src ON " + on
                + clauses.stream().map(clause -> clause.sql(view())).collect(joining());
    }
}
