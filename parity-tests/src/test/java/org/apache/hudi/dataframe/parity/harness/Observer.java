package org.apache.hudi.dataframe.parity.harness;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.dataframe.parity.harness.Difference.Kind;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;

/** Reads one table's {@link State} after each step. */
final class Observer {
    /** Change capture returns whole rows as JSON. */
    private static final Pattern PLACEMENT_IN_JSON =
            Pattern.compile("(\"_hoodie_(commit_seqno|file_name)\"):\"[^\"]*\"");

    private static final String REBASE_MODE = "spark.sql.parquet.datetimeRebaseModeInRead";

    private final History history = new History();
    private final MetadataAudit audit = new MetadataAudit();

    /** @param start the time, in Hudi's format, just before the step began */
    State observe(Table table, int step, String start, boolean refused, List<String> filters) throws Exception {
        if (!table.exists()) {
            return State.noTable();
        }
        // Spark reads dates before 1582 only when told how. Writers must manage without being told.
        table.spark().conf().set(REBASE_MODE, "CORRECTED");
        try {
            return read(table, step, start, refused, filters);
        } finally {
            table.spark().conf().unset(REBASE_MODE);
        }
    }

    private State read(Table table, int step, String start, boolean refused, List<String> filters) throws Exception {
        HoodieTableMetaClient meta = table.metaClient();
        History.Timeline timeline = history.advance(meta, step, refused);
        if (refused && timeline.commits().isEmpty()) {
            // Legacy creates the table before it checks the schema, the native writer after.
            return State.noTable();
        }
        StoredFiles files = StoredFiles.inStorage(meta);

        Map<Queries.Query, Rows> results = Queries.unfiltered(table, meta, timeline, files, start);
        Rows snapshot = results.get(Queries.SNAPSHOT);
        Map<Queries.Query, Rows> probes = Queries.skipping(table, meta.getTableConfig(), snapshot, filters);
        List<Difference> faults = new ArrayList<>(audit.check(meta, files, snapshot));
        probes.forEach((query, rows) -> {
            if (rows.rows().isEmpty() && !filters.contains(query.name())) {
                faults.add(new Difference(Kind.DATA_SKIPPING, "a query for " + query.name() + " finds nothing"));
            }
        });
        results.putAll(probes);
        Map<Queries.Query, Rows> comparable = new LinkedHashMap<>();
        results.forEach((query, rows) -> comparable.put(query, comparable(rows, files)));

        Map<String, String> properties = new HashMap<>();
        meta.getTableConfig().getProps().forEach((key, value) -> properties.put(key.toString(), value.toString()));
        properties.remove(HoodieTableConfig.TABLE_CHECKSUM.key()); // Of the table's name.
        Map<String, String> statistics = new TreeMap<>();
        Map<String, String> commitMetadata = new TreeMap<>();
        for (Commit commit : timeline.fresh()) {
            commit.statistics().forEach((key, value) -> statistics.merge(key, value, (a, b) -> a + "; " + b));
            commit.extraMetadata()
                    .forEach((key, value) -> commitMetadata.put(key + " of " + commit.operation(), value));
        }
        return new State(
                comparable(properties, table),
                timeline,
                statistics,
                comparable(commitMetadata, table),
                LogBlocks.kinds(meta, files),
                files,
                comparable,
                faults);
    }

    private Map<String, String> comparable(Map<String, String> entries, Table table) {
        Map<String, String> comparable = new TreeMap<>();
        entries.forEach((key, value) ->
                comparable.put(key, history.withSteps(String.valueOf(value)).replace(table.name(), "$table")));
        return comparable;
    }

    private Rows comparable(Rows result, StoredFiles files) {
        List<String> columns = List.of(result.schema().fieldNames());
        int sequence = columns.indexOf(HoodieRecord.COMMIT_SEQNO_METADATA_FIELD);
        int path = columns.indexOf(HoodieRecord.PARTITION_PATH_METADATA_FIELD);
        int file = columns.indexOf(HoodieRecord.FILENAME_METADATA_FIELD);
        List<Row> rows = new ArrayList<>();
        for (Row row : result.rows()) {
            Object[] values = Batch.values(row);
            if (file >= 0 && values[file] instanceof String name) {
                values[file] = files.describe(String.valueOf(values[path]), name);
            }

            if (sequence >= 0 && values[sequence] instanceof String number) {
                values[sequence] = number.replaceFirst("_\\d+_\\d+$", "_task_row");
            }
            for (int i = 0; i < values.length; i++) {
                if (values[i] instanceof String text) {
                    values[i] =
                            history.withSteps(PLACEMENT_IN_JSON.matcher(text).replaceAll("$1"));
                }
            }
            rows.add(RowFactory.create(values));
        }
        return new Rows(result.schema(), rows);
    }
}
