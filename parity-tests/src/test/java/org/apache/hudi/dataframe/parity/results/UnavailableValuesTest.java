package org.apache.hudi.dataframe.parity.results;

import static org.apache.hudi.dataframe.parity.harness.Options.COW;
import static org.apache.hudi.dataframe.parity.harness.Options.MOR;
import static org.apache.hudi.dataframe.parity.harness.Options.PAYLOAD;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_6;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_8;
import static org.apache.hudi.dataframe.parity.harness.Options.ordering;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import org.apache.hudi.dataframe.parity.harness.Batch;
import org.apache.hudi.dataframe.parity.harness.Variants;

/** Debezium sends a placeholder for a large Postgres value that has not changed, and the table must keep the value. */
class UnavailableValuesTest {
    @Variants(
            always = 2,
            value = {COW, MOR + VERSION_6, MOR, COW + VERSION_8, MOR + VERSION_8, COW + VERSION_6})
    void thePlaceholderIsNeverStored(String variant) {
        UserTable table = new UserTable(
                        PAYLOAD + "debezium.PostgresDebeziumAvroPayload", ordering("_event_lsn"), variant)
                .write(changes("(1,1,'one'), (2,1,'two'), (3,1,'three'), (4,1,'four')"))
                .write(changes(
                        "(1,2,$), (2,2,'edited'), (2,3,$), (3,2,'edited'), (4,2,'first'), (4,4,$), (4,3,'edited')"))
                .write(changes("(3,3,$), (1,1,'late')"))
                .expectByPages();
        assertThat(UserTable.text(
                        table.read().selectExpr("id", "_event_lsn lsn", "note", "string(body) body"),
                        "id,lsn,note,body"))
                .containsExactlyInAnyOrder(
                        "1,2,one,one", "2,3,edited,edited", "3,3,edited,edited", "4,4,edited,edited");
    }

    /** Rows of id, log position and value, where {@code $} is the placeholder. */
    private static Batch changes(String values) {
        return Batch.rows("id int, _event_lsn long, note string", values.replace("$", "'__debezium_unavailable_value'"))
                .add("p string", "a")
                .add("_change_operation_type string", "u")
                .add("body binary", null)
                .compute("body", row -> row.getString(2).getBytes(StandardCharsets.UTF_8));
    }
}
