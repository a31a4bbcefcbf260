package org.apache.hudi.dataframe.parity.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hudi.dataframe.parity.harness.Options;
import org.apache.spark.sql.Row;

/** Hudi's change capture query over one step. Its changes must turn the rows before the step into those after it. */
final class CapturedChanges {
    private static final ObjectMapper JSON = new ObjectMapper();

    /** Columns that Hudi's two kinds of JSON print alike, and that no step promotes. */
    private static final List<String> COLUMNS = List.of(Schema.KEY, Schema.ORDERING, "Note", "s.lo", "s.hi");

    private CapturedChanges() {}

    static void check(RealTable table, History.Event event) throws IOException {
        List<Row> changes = table.reader()
                .option("hoodie.datasource.query.type", "incremental")
                .option("hoodie.datasource.query.incremental.format", "cdc")
                .option(
                        Options.READ + "begin.instanttime",
                        table.startOf(event.after().step()))
                .load(table.path())
                .select("op", "before", "after")
                .collectAsList();
        List<List<String>> rows = new ArrayList<>(images(event.before()));
        List<List<String>> added = new ArrayList<>();
        for (Row change : changes) {
            if (!change.getString(0).equals("i")) {
                assertThat(rows.remove(image(change.getString(1))))
                        .as("whether the table held the row of %s", change)
                        .isTrue();
            }
            if (!change.getString(0).equals("d")) {
                added.add(image(change.getString(2)));
            }
        }
        rows.addAll(added);
        assertThat(rows)
                .as("the rows with the captured changes applied")
                .containsExactlyInAnyOrderElementsOf(images(event.after()));
    }

    private static List<List<String>> images(Model model) {
        return model.rows().stream()
                .map(row -> COLUMNS.stream().map(row::get).map(String::valueOf).toList())
                .toList();
    }

    private static List<String> image(String json) throws IOException {
        JsonNode row = JSON.readTree(json);
        return COLUMNS.stream()
                .map(column -> row.at("/" + column.replace('.', '/')).asText("null"))
                .toList();
    }
}
