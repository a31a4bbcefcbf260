package org.apache.hudi.dataframe.files.statistics;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.util.ParquetUtils;
import org.apache.hudi.dataframe.parquet.ChunkBounds;
import org.apache.hudi.dataframe.shim.AvroTypes;
import org.apache.hudi.dataframe.shim.Schemas;
import org.apache.hudi.exception.HoodieIOException;
import org.apache.hudi.hadoop.fs.HadoopFSUtils;
import org.apache.hudi.metadata.HoodieIndexVersion;
import org.apache.hudi.stats.HoodieColumnRangeMetadata;
import org.apache.hudi.stats.ValueMetadata;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.StoragePath;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.io.api.Binary;

/**
 * The statistics of a Parquet file for Hudi's index. It also answers when Hudi asks for those of a file that its own
 * handle wrote, where Hudi's answer takes missing bounds for "all null".
 */
@SuppressWarnings("rawtypes") // As Hudi declares its ranges.
public final class BaseFileStatistics extends ParquetUtils {
    private interface Bounds {
        Statistics<?> of(int group, ColumnChunkMetaData chunk) throws IOException;
    }

    /** From the footer as the page engine has it in memory, which bounds every value. */
    public static void handOver(ParquetMetadata footer, IndexedColumns indexed, HoodieWriteStat file)
            throws IOException {
        if (!indexed.types().isEmpty()) {
            file.setRecordsStats(entries(
                    footer,
                    new StoragePath(file.getPath()),
                    indexed.types().keySet(),
                    indexed.version(),
                    (group, chunk) -> chunk.getStatistics()));
        }
    }

    @Override
    public List<HoodieColumnRangeMetadata<Comparable>> readColumnStatsFromMetadata(
            HoodieStorage storage, StoragePath path, List<String> columns, HoodieIndexVersion version) {
        Configuration hadoop = storage.getConf().unwrapAs(Configuration.class);
        Path place = HadoopFSUtils.convertToHadoopPath(path);
        try (ParquetFileReader file = ParquetFileReader.open(
                HadoopInputFile.fromPath(place, hadoop),
                HadoopReadOptions.builder(hadoop, place).build())) {
            return new ArrayList<>(entries(
                            file.getFooter(),
                            path,
                            columns,
                            version,
                            (group, chunk) -> ChunkBounds.of(file, group, chunk))
                    .values());
        } catch (IOException e) {
            throw new HoodieIOException("Cannot read the statistics of " + path, e);
        }
    }

    private static Map<String, HoodieColumnRangeMetadata<Comparable>> entries(
            ParquetMetadata footer,
            StoragePath path,
            Collection<String> columns,
            HoodieIndexVersion version,
            Bounds bounds)
            throws IOException {
        Optional<Schema> withUuids = Optional.ofNullable(
                        footer.getFileMetaData().getKeyValueMetaData().get("parquet.avro.schema"))
                .filter(schema -> schema.contains("\"logicalType\":\"uuid\""))
                .map(Schemas::parse);
        Map<String, HoodieColumnRangeMetadata<Comparable>> entries = new HashMap<>();
        for (Map.Entry<String, List<ColumnChunkMetaData>> column :
                chunks(footer, columns).entrySet()) {
            List<ColumnChunkMetaData> chunks = column.getValue();
            long bytes = sum(chunks, ColumnChunkMetaData::getTotalSize);
            long uncompressedBytes = sum(chunks, ColumnChunkMetaData::getTotalUncompressedSize);
            ColumnRange range = range(bounds, column.getKey(), chunks, withUuids);
            entries.put(column.getKey(), range.entry(path.getName(), version, bytes, uncompressedBytes));
        }
        return entries;
    }

    /** By the name in the index, which spells a list's element alike for lists of two and of three levels. */
    private static Map<String, List<ColumnChunkMetaData>> chunks(ParquetMetadata footer, Collection<String> columns) {
        Map<String, List<ColumnChunkMetaData>> chunks = new LinkedHashMap<>();
        footer.getBlocks().stream()
                .flatMap(group -> group.getColumns().stream())
                .forEach(chunk -> {
                    String stored = chunk.getPath().toDotString();
                    String name = columns.contains(stored) ? stored : stored.replace(".array", ".list.element");
                    if (columns.contains(name)) {
                        chunks.computeIfAbsent(name, first -> new ArrayList<>()).add(chunk);
                    }
                });
        return chunks;
    }

    private static ColumnRange range(
            Bounds ofChunk, String column, List<ColumnChunkMetaData> chunks, Optional<Schema> withUuids)
            throws IOException {
        Statistics<?> bounds = Statistics.createStats(chunks.get(0).getPrimitiveType());
        for (int group = 0; group < chunks.size(); group++) {
            bounds.mergeStatistics(ofChunk.of(group, chunks.get(group)));
        }
        // Parquet holds a UUID as a string, and Hudi parses its bounds.
        ValueMetadata type = withUuids
                .flatMap(schema -> Schemas.nested(schema, column))
                .filter(schema -> LogicalTypes.uuid().equals(schema.getLogicalType()))
                .map(AvroTypes::statisticsType)
                .orElseGet(() -> ValueMetadata.getValueMetadata(bounds.type(), HoodieIndexVersion.V2));
        return new ColumnRange(
                column,
                type,
                bounds.hasNonNullValue() ? plain(bounds.genericGetMin()) : null,
                bounds.hasNonNullValue() ? plain(bounds.genericGetMax()) : null,
                bounds.getNumNulls(),
                sum(chunks, ColumnChunkMetaData::getValueCount));
    }

    private static long sum(List<ColumnChunkMetaData> chunks, ToLongFunction<ColumnChunkMetaData> figure) {
        return chunks.stream().mapToLong(figure).sum();
    }

    private static Object plain(Object bound) {
        return bound instanceof Binary bytes ? bytes.getBytes() : bound;
    }
}
