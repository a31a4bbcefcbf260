package org.apache.hudi.dataframe.parity.model;

import static org.apache.hudi.dataframe.reasons.Refusal.BAD_KEY;
import static org.apache.hudi.dataframe.reasons.Refusal.NULL_ELEMENT;

import java.util.Collections;
import java.util.List;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** A write that cannot succeed. The causes strike at different stages, from reading the input to the commit. */
record FailingWrite(Cause cause, Write write) implements Step {
    enum Cause {
        ERROR_IN_THE_INPUT("bad input"),
        NULL_KEY(BAD_KEY.tag()),
        NULL_IN_A_LIST(NULL_ELEMENT.tag()),
        VETO_BEFORE_THE_COMMIT("validation failed");

        private final String mention;

        Cause(String mention) {
            this.mention = mention;
        }
    }

    @Override
    public void apply(Model model) {
        throw new Refusal(cause.mention);
    }

    @Override
    public void run(Client client) {
        Dataset<Row> input = client.frame(rows());
        DataFrameWriter<Row> writer =
                switch (cause) {
                    case ERROR_IN_THE_INPUT ->
                        write.writer(
                                client,
                                // Without the exchange, Spark would raise the error while it plans.
                                input.repartition(1).where("assert_true(ts IS NULL, 'bad input') IS NULL"));
                    case NULL_KEY -> write.writer(client, input.union(client.frame(firstRowWith(Schema.KEY, null))));
                    case NULL_IN_A_LIST ->
                        write.writer(client, client.frame(firstRowWith("ranges", Collections.singletonList(null))));
                    case VETO_BEFORE_THE_COMMIT ->
                        write.writer(client, input)
                                .option(
                                        "hoodie.precommit.validators",
                                        "org.apache.hudi.client.validator.SqlQuerySingleResultPreCommitValidator")
                                .option("hoodie.precommit.validators.single.value.sql.queries", "SELECT 1#2");
                };
        writer.save();
    }

    /** The row is no delete marker and is later than all others, so it has to be stored. */
    private List<Cells> firstRowWith(String column, @Nullable Object value) {
        Cells row = rows().get(0);
        Object latest = row.get(Schema.ORDERING) instanceof Long ? (Object) Long.MAX_VALUE : (Object) Integer.MAX_VALUE;
        return List.of(
                row.with(Schema.MARKER, null).with(Schema.ORDERING, latest).with(column, value));
    }

    @Override
    public List<Cells> rows() {
        return write.rows();
    }

    @Override
    public String toString() {
        return write + " with " + cause;
    }
}
