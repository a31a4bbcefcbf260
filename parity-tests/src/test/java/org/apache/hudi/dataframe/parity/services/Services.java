package org.apache.hudi.dataframe.parity.services;

import static org.apache.hudi.dataframe.parity.harness.Options.MOR;
import static org.apache.hudi.dataframe.parity.harness.Options.NO_PADDING;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.dataframe.parity.harness.Parity;
import org.apache.hudi.dataframe.parity.harness.Table;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;

/** Steps that run a table service by its procedure, with the step's writer. */
final class Services {
    /** A merge-on-read table that keeps its logs until a case asks for their compaction. */
    static final String ON_CALL = MOR + NO_PADDING + "hoodie.compact.inline=false;";

    static final String ANY_LOG = "hoodie.compact.inline.max.delta.commits=1";
    static final String SCHEMA_ON_READ = "hoodie.schema.on.read.enable=true;";

    static final String LOCKED =
            "hoodie.write.lock.provider=org.apache.hudi.client.transaction.lock.InProcessLockProvider;";

    private Services() {}

    static Parity.Step compact() {
        return compact("run");
    }

    /** @param operation {@code run}, {@code schedule} or {@code execute} */
    static Parity.Step compact(String operation) {
        String call = "CALL run_compaction(op => '%s', path => '$path', options => '%s')".formatted(operation, ANY_LOG);
        return keepingRows(table -> table.sql(call));
    }

    /** @param arguments of the procedure, besides the path */
    static Parity.Step cluster(String... arguments) {
        String call = Stream.concat(Stream.of("path => '$path'"), Stream.of(arguments))
                .collect(Collectors.joining(", ", "CALL run_clustering(", ")"));
        return keepingRows(table -> table.sql(call));
    }

    /** The table needs {@link #LOCKED}. */
    static void indexColumnV(Table table) {
        table.sql("CREATE TABLE $table USING hudi LOCATION '$path'");
        table.sql("CREATE INDEX idx_v ON $table (v)");
    }

    /** Holds the native side to the very rows that it had, with their commit times and sequence numbers. */
    static Parity.Step keepingRows(Parity.Step service) {
        return table -> {
            if (table.isReference()) {
                service.run(table);
                return;
            }
            List<String> before = rowsWithoutFileName(table);
            service.run(table);
            assertThat(rowsWithoutFileName(table)).as("rows after the service").isEqualTo(before);
        };
    }

    private static List<String> rowsWithoutFileName(Table table) {
        Dataset<Row> snapshot = table.read(SCHEMA_ON_READ).drop(HoodieRecord.FILENAME_METADATA_FIELD);
        return snapshot.select(functions.to_json(functions.struct("*"))).collectAsList().stream()
                .map(row -> row.getString(0))
                .sorted()
                .toList();
    }
}
