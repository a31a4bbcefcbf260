package org.apache.hudi.dataframe.files.pages;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.IndexedRecord;
import org.apache.commons.lang3.function.Failable;
import org.apache.commons.lang3.reflect.ConstructorUtils;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.client.WriteStatus;
import org.apache.hudi.common.config.RecordMergeMode;
import org.apache.hudi.common.engine.HoodieLocalEngineContext;
import org.apache.hudi.common.model.HoodieAvroIndexedRecord;
import org.apache.hudi.common.model.HoodieBaseFile;
import org.apache.hudi.common.model.HoodieEmptyRecord;
import org.apache.hudi.common.model.HoodieIndexDefinition;
import org.apache.hudi.common.model.HoodieKey;
import org.apache.hudi.common.model.HoodieOperation;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieTableType;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.accounting.Counts;
import org.apache.hudi.dataframe.plan.PageFormat;
import org.apache.hudi.dataframe.planning.PageFormats;
import org.apache.hudi.dataframe.shim.Schemas;
import org.apache.hudi.hadoop.fs.HadoopFSUtils;
import org.apache.hudi.io.FileGroupReaderBasedMergeHandle;
import org.apache.hudi.io.HoodieCreateHandle;
import org.apache.hudi.keygen.BaseKeyGenerator;
import org.apache.hudi.keygen.SimpleAvroKeyGenerator;
import org.apache.hudi.metadata.HoodieIndexVersion;
import org.apache.hudi.table.HoodieSparkTable;
import org.apache.hudi.table.HoodieTable;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/** A table with one file group, which is written either by pages or by Hudi's own handles. */
final class HandleTable {
    static final StructType TYPE = StructType.fromDDL("id string not null, ts long not null, city string");
    static final String PARTITION = "p=1";
    static final String FILE_ID = "00000000-0000-0000-0000-000000000000-0";
    static final String FIRST = "20240101000000000";
    static final String SECOND = "20240102000000000";

    record Row(String id, long ts, String city) {
        UTF8String key() {
            return UTF8String.fromString(id);
        }

        InternalRow data() {
            return new GenericInternalRow(new Object[] {key(), ts, UTF8String.fromString(city)});
        }
    }

    enum Kind {
        UPDATE,
        DELETE,
        MOVE,
        APPEND
    }

    record Change(Kind kind, long position, Row row) {}

    final HoodieWriteConfig config;
    final HoodieTable<IndexedRecord, ?, ?, ?> table;
    private final Path directory;
    private final Schema schema;

    HandleTable(Path directory, Map<String, String> options) throws IOException {
        this(directory, TYPE, options, Map.of());
    }

    HandleTable(Path directory, StructType type, Map<String, String> options, Map<String, String> hadoopOptions)
            throws IOException {
        this.directory = directory;
        this.schema = Schemas.avro(type, "row");
        Configuration hadoopConf = new Configuration();
        hadoopOptions.forEach(hadoopConf::set);
        HoodieTableMetaClient metaClient = HoodieTableMetaClient.newTableBuilder()
                .setTableType(HoodieTableType.COPY_ON_WRITE)
                .setTableName("rows")
                .setRecordKeyFields("id")
                .setOrderingFields("ts")
                .setRecordMergeMode(RecordMergeMode.EVENT_TIME_ORDERING)
                .setPopulateMetaFields(!"false".equals(options.get("hoodie.populate.meta.fields")))
                .setCDCEnabled(options.containsKey("hoodie.table.cdc.enabled"))
                .initTable(HadoopFSUtils.getStorageConf(hadoopConf), directory.toString());
        metaClient.buildIndexDefinition(HoodieIndexDefinition.newBuilder()
                .withIndexName("secondary_index_city")
                .withIndexType("secondary_index")
                .withSourceFields(List.of("city"))
                .withVersion(HoodieIndexVersion.V2)
                .build());
        this.config = HoodieWriteConfig.newBuilder()
                .withPath(directory.toString())
                .withSchema(schema.toString())
                .withMarkersType("DIRECT")
                .withEmbeddedTimelineServerEnabled(false)
                .withProps(Map.of(
                        "hoodie.datasource.write.recordkey.field", "id",
                        "hoodie.datasource.write.partitionpath.field", "",
                        "hoodie.parquet.compression.codec", "snappy",
                        "hoodie.write.ignore.failed", "false"))
                .withProps(options)
                .build();
        this.table =
                HoodieSparkTable.create(config, new HoodieLocalEngineContext(metaClient.getStorageConf()), metaClient);
    }

    Path file(WriteStatus status) {
        return directory.resolve(status.getStat().getPath());
    }

    HoodieBaseFile baseFile(WriteStatus status) {
        return new HoodieBaseFile(file(status).toString());
    }

    Destination destination(String instant) {
        return new Destination(
                PageFormats.of(
                        config,
                        table.getMetaClient().getTableConfig(),
                        new PageFormats.Content(
                                schema, config.getInternalSchema(), List.of(), PageFormat.Lists.AS_CONFIGURED)),
                instant,
                table,
                Destination.Purpose.WRITE);
    }

    PageMergeHandle create() {
        return PageMergeHandle.create(destination(FIRST), PARTITION, FILE_ID);
    }

    PageMergeHandle merge(String instant, WriteStatus base) {
        return PageMergeHandle.merge(destination(instant), PARTITION, baseFile(base))
                .orElseThrow();
    }

    WriteStatus createByPages(List<Row> rows) {
        try (PageMergeHandle handle = create()) {
            rows.forEach(row -> handle.append(row.key(), row.data()));
            return handle.finish(new Counts());
        }
    }

    WriteStatus mergeByPages(String instant, WriteStatus base, List<Change> changes) {
        try (PageMergeHandle handle = merge(instant, base)) {
            for (Change change : changes) {
                Row row = change.row();
                switch (change.kind()) {
                    case UPDATE -> handle.update(change.position(), row.key(), row.data());
                    case DELETE -> handle.delete(change.position(), row.key());
                    case MOVE -> handle.moveOut(change.position(), row.key());
                    case APPEND -> handle.append(row.key(), row.data());
                }
            }
            return handle.finish(new Counts());
        }
    }

    WriteStatus createWithHudi(List<Row> rows) {
        HoodieCreateHandle<IndexedRecord, ?, ?, ?> handle =
                new HoodieCreateHandle<>(config, FIRST, table, PARTITION, FILE_ID, table.getTaskContextSupplier());
        rows.forEach(row -> handle.write(record(row), Schemas.hudi(schema), config.getProps()));
        return handle.close().get(0);
    }

    WriteStatus mergeWithHudi(String instant, WriteStatus base, List<Change> changes) {
        List<HoodieRecord<IndexedRecord>> records = new ArrayList<>();
        for (Change change : changes) {
            HoodieRecord<IndexedRecord> record = record(change.row());
            if (change.kind() == Kind.DELETE || change.kind() == Kind.MOVE) {
                record = new HoodieEmptyRecord<>(
                        record.getKey(), HoodieOperation.DELETE, 0, HoodieRecord.HoodieRecordType.AVRO);
                record.setIgnoreIndexUpdate(change.kind() == Kind.MOVE);
            }
            records.add(record);
        }
        Option<BaseKeyGenerator> keys =
                config.populateMetaFields() ? Option.empty() : Option.of(new SimpleAvroKeyGenerator(config.getProps()));
        // From Hudi 1.2.1 on, the constructor takes the records inside a context.
        Class<?> context = Stream.of(FileGroupReaderBasedMergeHandle.class.getConstructors())
                .filter(made -> made.getParameterCount() == 9)
                .findFirst()
                .orElseThrow()
                .getParameterTypes()[3];
        FileGroupReaderBasedMergeHandle<?, ?, ?, ?> handle = Failable.get(() -> ConstructorUtils.invokeConstructor(
                FileGroupReaderBasedMergeHandle.class,
                config,
                instant,
                table,
                context == Iterator.class
                        ? records.iterator()
                        : MethodUtils.invokeStaticMethod(context, "create", records.iterator()),
                PARTITION,
                FILE_ID,
                table.getTaskContextSupplier(),
                baseFile(base),
                keys));
        handle.doMerge();
        return handle.close().get(0);
    }

    private HoodieRecord<IndexedRecord> record(Row row) {
        GenericData.Record data = new GenericData.Record(schema);
        data.put("id", row.id());
        data.put("ts", row.ts());
        data.put("city", row.city());
        return new HoodieAvroIndexedRecord(new HoodieKey(row.id(), PARTITION), data, row.ts());
    }
}
