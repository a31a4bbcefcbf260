package org.apache.hudi.dataframe.parity.harness;

import static org.apache.hudi.dataframe.parity.harness.Options.READ;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.dataframe.parity.harness.Difference.Kind;
import org.apache.hudi.metadata.MetadataPartitionType;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Runs the queries that can tell something new after a step, in as few Spark jobs as their schemas allow. */
final class Queries {
    static final Query SNAPSHOT = new Query(Kind.SNAPSHOT, "all rows");

    private static final String NO_SKIPPING = "hoodie.enable.data.skipping=false;";
    private static final String SKIPPING = "hoodie.enable.data.skipping=true;";
    private static final Set<DataType> PROBED_TYPES =
            Set.of(DataTypes.StringType, DataTypes.IntegerType, DataTypes.LongType, DataTypes.DoubleType);

    record Query(Kind kind, String name) {}

    private Queries() {}

    static String incremental(String begin) {
        return "hoodie.datasource.query.type=incremental;" + READ + "begin.instanttime=" + begin + ";";
    }

    /** A query that would only repeat the snapshot is left out, such as a read-optimized one without log files. */
    static Map<Query, Rows> unfiltered(
            Table table, HoodieTableMetaClient meta, History.Timeline timeline, StoredFiles files, String stepStart) {
        Map<Query, Dataset<Row>> queries = new LinkedHashMap<>();
        queries.put(SNAPSHOT, table.read(NO_SKIPPING));
        if (files.logFiles() > 0) {
            queries.put(new Query(Kind.READ_OPTIMIZED, "base files"), table.read(Options.READ_OPTIMIZED));
        }
        int earlierCommits = timeline.commits().size() - timeline.fresh().size();
        if (!timeline.fresh().isEmpty() && earlierCommits > 0) {
            if (meta.getTableConfig().populateMetaFields()) {
                queries.put(new Query(Kind.INCREMENTAL, "this step"), table.read(incremental(stepStart)));
            }
            String before = timeline.commits().get(earlierCommits - 1).instant().requestedTime();
            if (canTravelTo(meta, before)) {
                queries.put(new Query(Kind.TIME_TRAVEL, "before this step"), table.read("as.of.instant=" + before));
            }
        }
        if (!timeline.fresh().isEmpty() && meta.getTableConfig().isCDCEnabled()) {
            queries.put(
                    new Query(Kind.CHANGE_CAPTURE, "this step"),
                    table.read(incremental(stepStart), "hoodie.datasource.query.incremental.format=cdc"));
        }
        return collect(queries);
    }

    /** Looks for the newest row by its values and by its key: one wrong index entry hides the row's file. */
    static Map<Query, Rows> skipping(Table table, HoodieTableConfig config, Rows snapshot, List<String> filters) {
        Map<Query, Dataset<Row>> queries = new LinkedHashMap<>();
        filters.forEach(filter -> queries.put(
                new Query(Kind.DATA_SKIPPING, filter), table.read(SKIPPING).where(filter)));
        newest(snapshot).ifPresent(row -> {
            if (config.getMetadataPartitions().stream().anyMatch(Queries::indexesValues)) {
                queries.put(
                        new Query(Kind.DATA_SKIPPING, "the newest row's values"),
                        table.read(SKIPPING).where(sameValues(snapshot.schema(), row, config)));
            }
            if (config.isMetadataPartitionAvailable(MetadataPartitionType.RECORD_INDEX)) {
                String key = HoodieRecord.RECORD_KEY_METADATA_FIELD;
                queries.put(
                        new Query(Kind.DATA_SKIPPING, "the newest row's key"),
                        table.read(SKIPPING)
                                .where(col(key).equalTo(
                                                row.get(snapshot.schema().fieldIndex(key)))));
            }
        });
        return collect(queries);
    }

    private static boolean indexesValues(String metadataPartition) {
        return metadataPartition.equals("column_stats") || metadataPartition.startsWith("secondary_index_");
    }

    /** Hudi refuses to travel past an unfinished write, or to files that the cleaner may have taken. */
    private static boolean canTravelTo(HoodieTableMetaClient meta, String time) {
        return meta.getActiveTimeline().getCleanerTimeline().empty()
                && meta.getCommitsTimeline()
                        .filterInflightsAndRequested()
                        .findInstantsBeforeOrEquals(time)
                        .empty();
    }

    private static Optional<Row> newest(Rows snapshot) {
        Comparator<Row> byCommit = Comparator.comparing(row -> String.valueOf(row.get(0)));
        Comparator<Row> byKeyAndPath = Comparator.comparing(row -> row.get(2) + " " + row.get(3));
        return snapshot.rows().stream().min(byCommit.reversed().thenComparing(byKeyAndPath));
    }

    /** Leaves out the key, which would send the query to the record index. */
    private static Column sameValues(StructType schema, Row row, HoodieTableConfig config) {
        List<String> skipped = new ArrayList<>(HoodieRecord.HOODIE_META_COLUMNS);
        config.getRecordKeyFields().ifPresent(fields -> skipped.addAll(Arrays.asList(fields)));
        config.getPartitionFields().ifPresent(fields -> skipped.addAll(Arrays.asList(fields)));
        Column condition = lit(true);
        for (StructField field : schema.fields()) {
            Object value = row.get(schema.fieldIndex(field.name()));
            if (value != null && PROBED_TYPES.contains(field.dataType()) && !skipped.contains(field.name())) {
                condition = condition.and(col(field.name()).equalTo(value));
            }
        }
        return condition;
    }

    private static Map<Query, Rows> collect(Map<Query, Dataset<Row>> queries) {
        List<Query> numbered = List.copyOf(queries.keySet());
        Map<Query, Rows> results = new LinkedHashMap<>();
        Map<StructType, Dataset<Row>> unions = new LinkedHashMap<>();
        queries.forEach((query, rows) -> {
            results.put(query, new Rows(rows.schema(), new ArrayList<>()));
            unions.merge(rows.schema(), rows.withColumn("_query", lit(numbered.indexOf(query))), Dataset::union);
        });
        unions.forEach((schema, union) -> {
            for (Row row : union.collectAsList()) {
                Row values = RowFactory.create(Arrays.copyOf(Batch.values(row), schema.size()));
                results.get(numbered.get(row.getInt(schema.size()))).rows().add(values);
            }
        });
        return results;
    }
}
