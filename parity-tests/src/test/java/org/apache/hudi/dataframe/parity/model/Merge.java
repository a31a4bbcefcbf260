package org.apache.hudi.dataframe.parity.model;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * SQL's {@code MERGE INTO}, with a delete, an update and an insert clause in that order, or some of them.
 *
 * @param assigned the columns that the update takes from the source; none stands for {@code SET *}
 * @param reversedFields whether the source's structs have their fields in another order than the table's
 */
record Merge(
        @Override List<Cells> rows,
        boolean onPartition,
        Optional<When> delete,
        Optional<When> update,
        List<String> assigned,
        boolean inserts,
        boolean reversedFields)
        implements Step {

    /** What a matched clause asks of the two rows. */
    record When(Condition source, Condition target) {
        static final When ALWAYS = new When(Condition.ALWAYS, Condition.ALWAYS);

        boolean holds(Cells sourceRow, Cells targetRow) {
            return source.holds(sourceRow) && target.holds(targetRow);
        }

        @Override
        public String toString() {
            return " WHEN MATCHED" + (equals(ALWAYS) ? "" : " AND " + source.sql("src.") + " AND " + target.sql("t."));
        }
    }

    Merge withRows(List<Cells> source) {
        return new Merge(source, onPartition, delete, update, assigned, inserts, reversedFields);
    }

    boolean deletes(Cells source, Cells target) {
        return delete.filter(when -> when.holds(source, target)).isPresent();
    }

    boolean updates(Cells source, Cells target) {
        return update.filter(when -> when.holds(source, target)).isPresent();
    }

    Cells updated(Cells source, Cells target) {
        Cells row = assigned.isEmpty() ? source : target;
        for (String column : assigned) {
            row = row.with(column, source.get(column));
        }
        return row;
    }

    @Override
    public void apply(Model model) {
        model.merge(this);
    }

    @Override
    public void run(Client client) {
        Dataset<Row> source = reversedFields ? SparkRows.withReversedFields(client.frame(rows)) : client.frame(rows);
        source.createOrReplaceTempView(sourceName());
        client.sql(toString());
    }

    private String sourceName() {
        return reversedFields ? "source_with_reversed_fields" : "source";
    }

    @Override
    public String toString() {
        String assignments = assigned.isEmpty()
                ? "*"
                : assigned.stream()
                        .map(Schema::quoted)
                        .map(name -> "t." + name + " = src." + name)
                        .collect(joining(", "));
        return "MERGE INTO $table t USING " + sourceName() + " src ON t.id = src.id"
                + (onPartition ? " AND t.p = src.p" : "")
                + delete.map(when -> when + " THEN DELETE").orElse("")
                + update.map(when -> when + " THEN UPDATE SET " + assignments).orElse("")
                + (inserts ? " WHEN NOT MATCHED THEN INSERT *" : "");
    }
}
