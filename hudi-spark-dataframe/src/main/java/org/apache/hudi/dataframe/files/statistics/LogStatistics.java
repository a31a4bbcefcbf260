package org.apache.hudi.dataframe.files.statistics;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.dataframe.plan.FileJob;
import org.apache.hudi.dataframe.shim.AvroTypes;
import org.apache.hudi.dataframe.shim.Schemas;
import org.apache.hudi.stats.HoodieColumnRangeMetadata;
import org.apache.hudi.util.Lazy;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The column statistics of the log files of one append, from the rows of their blocks. */
@SuppressWarnings("rawtypes") // As Hudi declares its records and ranges.
public final class LogStatistics {
    private final Lazy<Function<GenericRecord, InternalRow>> toRow;
    private final StructType rowType;
    private final IndexedColumns indexed;
    private final boolean folds;

    private @Nullable String file;
    private List<LogColumn> columns = List.of();

    public LogStatistics(FileJob job, IndexedColumns indexed) {
        Schema schema = job.format().schema();
        this.toRow = Lazy.lazily(() -> AvroTypes.toRow(schema));
        this.rowType = Schemas.sparkRow(schema);
        this.indexed = indexed;
        this.folds = job.rules().folds();
    }

    /** Gives a log file's status the statistics of its blocks so far, of which the last has these records. */
    public void add(List<HoodieRecord> block, HoodieWriteStat stat) {
        String path = stat.getPath();
        if (!path.equals(file)) {
            startFile(path);
        }
        for (int i = 0; i < block.size() && !columns.isEmpty(); i++) {
            InternalRow row = row(block.get(i).getData());
            for (LogColumn column : columns) {
                column.add(row);
            }
        }
        Map<String, HoodieColumnRangeMetadata<Comparable>> entries = new HashMap<>();
        columns.forEach(column -> entries.put(column.name(), column.range().entry(path, indexed.version(), 0, 0)));
        stat.setRecordsStats(entries);
    }

    private void startFile(String path) {
        file = path;
        columns = indexed.types().entrySet().stream()
                .flatMap(column -> LogColumn.of(column.getKey(), column.getValue(), rowType).stream())
                .toList();
        // Hudi's reader skips a file group unless one of its files fits the whole filter. A folded row is in none.
        if (folds) {
            columns.forEach(LogColumn::addAnyValue);
        }
    }

    private InternalRow row(Object data) {
        return data instanceof InternalRow row ? row : toRow.get().apply((GenericRecord) data);
    }
}
