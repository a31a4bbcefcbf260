package org.apache.hudi.dataframe.parity.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.sql.Date;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.avro.model.HoodieMetadataColumnStats;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieBaseFile;
import org.apache.hudi.common.model.HoodieIndexDefinition;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.util.DateTimeUtils;
import org.apache.hudi.common.util.collection.Pair;
import org.apache.hudi.metadata.HoodieBackedTableMetadata;
import org.apache.hudi.stats.HoodieColumnRangeMetadata;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.example.DummyRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.spark.sql.catalyst.util.SQLOrderingUtil;

/** Checks the column statistics of base files against their rows: exact counts, and bounds around every value. */
record StatisticsAudit(HoodieTableMetaClient table, HoodieBackedTableMetadata metadata) {
    private static final String COUNTS = "%d nulls in %d";

    void check(StoredFiles files, Map<String, String> actual, Map<String, String> indexed) throws IOException {
        List<String> columns = table.getIndexForMetadataPartition("column_stats")
                .map(HoodieIndexDefinition::getSourceFields)
                .orElse(List.of());
        Map<Pair<String, String>, HoodieBaseFile> bases = new HashMap<>();
        for (FileSlice slice : files.slices()) {
            slice.getBaseFile()
                    .ifPresent(base -> bases.put(Pair.of(slice.getPartitionPath(), base.getFileName()), base));
        }
        if (bases.isEmpty() || columns.isEmpty()) {
            return;
        }
        var entries = metadata.getColumnStats(List.copyOf(bases.keySet()), columns);
        for (var base : bases.entrySet()) {
            String in = " in " + base.getValue().getFileName();
            Map<String, Stored> stored = read(base.getValue(), columns);
            stored.forEach((column, values) -> actual.put(column + in, values.counts()));
            for (HoodieMetadataColumnStats entry : entries.getOrDefault(base.getKey(), List.of())) {
                Stored values = stored.get(entry.getColumnName());
                indexed.put(
                        entry.getColumnName() + in,
                        COUNTS.formatted(entry.getNullCount(), entry.getValueCount())
                                + (values == null
                                        ? ""
                                        : values.outside(HoodieColumnRangeMetadata.fromColumnStats(entry))));
            }
        }
    }

    private Map<String, Stored> read(HoodieBaseFile base, List<String> columns) throws IOException {
        Map<String, Stored> stored = new HashMap<>();
        Configuration hadoop = table.getStorageConf().unwrapAs(Configuration.class);
        try (ParquetFileReader file = ParquetFileReader.open(
                HadoopInputFile.fromPath(new Path(base.getStoragePath().toUri()), hadoop))) {
            MessageType schema = file.getFileMetaData().getSchema();
            for (PageReadStore group = file.readNextRowGroup(); group != null; group = file.readNextRowGroup()) {
                ColumnReadStoreImpl store = new ColumnReadStoreImpl(
                        group,
                        new DummyRecordConverter(schema).getRootConverter(),
                        schema,
                        file.getFileMetaData().getCreatedBy());
                for (ColumnDescriptor column : schema.getColumns()) {
                    String name = String.join(".", column.getPath()).replace(".array", ".list.element");
                    if (columns.contains(name)) {
                        long count = group.getPageReader(column).getTotalValueCount();
                        stored.computeIfAbsent(name, first -> new Stored(column.getPrimitiveType(), new ArrayList<>()))
                                .add(store.getColumnReader(column), count);
                    }
                }
            }
        }
        return stored;
    }

    private record Stored(PrimitiveType type, List<Object> values) {
        void add(ColumnReader column, long count) {
            for (long i = 0; i < count; i++, column.consume()) {
                boolean isNull = column.getCurrentDefinitionLevel()
                        < column.getDescriptor().getMaxDefinitionLevel();
                values.add(isNull ? null : value(column));
            }
        }

        private Object value(ColumnReader column) {
            Object value =
                    switch (type.getPrimitiveTypeName()) {
                        case BOOLEAN -> column.getBoolean();
                        case INT32 -> (long) column.getInteger();
                        case INT64 -> column.getLong();
                        case FLOAT -> (double) column.getFloat();
                        case DOUBLE -> column.getDouble();
                        default -> column.getBinary().copy();
                    };
            if (type.getLogicalTypeAnnotation() instanceof DecimalLogicalTypeAnnotation decimal) {
                return value instanceof Binary bytes
                        ? new BigDecimal(new BigInteger(bytes.getBytes()), decimal.getScale())
                        : BigDecimal.valueOf((long) value, decimal.getScale());
            }
            return value;
        }

        String counts() {
            return COUNTS.formatted(values.stream().filter(Objects::isNull).count(), values.size());
        }

        String outside(HoodieColumnRangeMetadata<?> range) {
            Object min = range.getMinValue();
            Object max = range.getMaxValue();
            return values.stream()
                    .filter(Objects::nonNull)
                    .filter(value -> min == null || max == null || compare(value, min) < 0 || compare(value, max) > 0)
                    .findFirst()
                    .map(value -> ", with %s outside %s to %s".formatted(value, min, max))
                    .orElse("");
        }

        private int compare(Object value, Object bound) {
            if (value instanceof Binary bytes) {
                Binary other = bound instanceof ByteBuffer buffer
                        ? Binary.fromConstantByteBuffer(buffer)
                        : Binary.fromConstantByteArray(bound.toString().getBytes(UTF_8));
                return Arrays.compareUnsigned(bytes.getBytes(), other.getBytes());
            } else if (value instanceof Double number) {
                // The index has infinity for NaN, as Hudi's reader cannot compare with that.
                return SQLOrderingUtil.compareDoubles(
                        number.isNaN() ? Double.POSITIVE_INFINITY : number, ((Number) bound).doubleValue());
            } else if (value instanceof BigDecimal number) {
                return number.compareTo((BigDecimal) bound);
            } else if (value instanceof Boolean flag) {
                return flag.compareTo((Boolean) bound);
            }
            return Long.compare((long) value, number(bound));
        }

        private long number(Object bound) {
            if (bound instanceof Date date) {
                return number(date.toLocalDate());
            } else if (bound instanceof LocalDate date) {
                return date.toEpochDay();
            } else if (bound instanceof LocalDateTime time) {
                return number(time.toInstant(ZoneOffset.UTC));
            } else if (bound instanceof Instant time) {
                return ((TimestampLogicalTypeAnnotation) type.getLogicalTypeAnnotation()).getUnit() == TimeUnit.MILLIS
                        ? time.toEpochMilli()
                        : DateTimeUtils.instantToMicros(time);
            }
            return ((Number) bound).longValue();
        }
    }
}
