package org.apache.hudi.dataframe.mirror.iceberg;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.dataframe.mirror.commit.LostRace;
import org.apache.hudi.dataframe.mirror.commit.Target;
import org.apache.hudi.dataframe.mirror.commit.Update;
import org.apache.hudi.dataframe.mirror.commit.Watermark;
import org.apache.hudi.dataframe.mirror.footer.ColumnRange;
import org.apache.hudi.dataframe.mirror.footer.Flaw;
import org.apache.hudi.dataframe.mirror.footer.Footer;
import org.apache.hudi.dataframe.mirror.table.HudiTable;
import org.apache.hudi.dataframe.mirror.table.Refusal;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** An unpartitioned Iceberg table over Hudi's files. Those have no field ids, so a name mapping supplies them. */
public final class IcebergMirror implements Target {
    private static final Map<String, String> PROPERTIES = Map.of(
            // Keeps Iceberg's procedures and DROP TABLE PURGE from deleting data files.
            TableProperties.GC_ENABLED, "false",
            TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, "true",
            TableProperties.METADATA_PREVIOUS_VERSIONS_MAX, "20",
            // A sync rewrites each manifest that loses a file.
            TableProperties.MANIFEST_TARGET_SIZE_BYTES, String.valueOf(256 << 10),
            TableProperties.MANIFEST_MIN_MERGE_COUNT, "20");

    private final Home home;
    private final String source;
    private final Map<String, DataFile> files = new HashMap<>();
    private @Nullable TableOperations table;
    private @Nullable TableMetadata base;
    private Optional<Watermark> watermark = Optional.empty();

    private IcebergMirror(Home home, String source) {
        this.home = home;
        this.source = source;
    }

    public static Target open(Configuration hadoop, HudiTable hudi, IcebergPlace place) throws IOException {
        IcebergMirror mirror =
                new IcebergMirror(Home.of(hadoop, hudi, place), hudi.folder().toString());
        try {
            Optional<Table> stored = mirror.home.load();
            if (stored.isPresent()) {
                mirror.read(stored.get());
            }
            return mirror;
        } catch (IOException | RuntimeException e) {
            mirror.close();
            throw e;
        }
    }

    private void read(Table stored) throws IOException {
        if (!source.equals(stored.properties().get(Home.SOURCE))) {
            throw Refusal.FOREIGN_TABLE.of(
                    "The Iceberg table %s is not a mirror of this table. Remove it, or choose another hoodie.mirror.iceberg.location or hoodie.mirror.iceberg.table.",
                    stored.name());
        }
        TableOperations operations = ((HasTableOperations) stored).operations();
        TableMetadata metadata = operations.current();
        table = operations;
        base = metadata;
        Snapshot current = metadata.currentSnapshot();
        if (current == null || !isUntouched(metadata, current)) {
            return;
        }
        try {
            for (ManifestFile manifest : current.dataManifests(operations.io())) {
                try (ManifestReader<DataFile> entries =
                        ManifestFiles.read(manifest, operations.io(), metadata.specsById())) {
                    entries.select(List.of("file_path", "partition"))
                            .forEach(file -> files.put(file.location().substring(source.length() + 1), file));
                }
            }
            watermark = Watermark.parse(current.summary().getOrDefault(Watermark.KEY, ""));
        } catch (NotFoundException lost) {
            files.clear();
        }
    }

    /** Whether the last change was a sync's. Iceberg has no way to keep other writers out. */
    private static boolean isUntouched(TableMetadata table, Snapshot current) {
        return current.summary().containsKey(Watermark.KEY)
                && Objects.equals(current.schemaId(), table.currentSchemaId())
                && table.spec().isUnpartitioned()
                && "false".equals(table.properties().get(TableProperties.GC_ENABLED))
                && nameMapping(table.schema()).equals(table.properties().get(TableProperties.DEFAULT_NAME_MAPPING));
    }

    @Override
    public Optional<Watermark> watermark() {
        return watermark;
    }

    @Override
    public Optional<StructType> columns() {
        return Optional.ofNullable(base)
                .map(metadata -> IcebergColumns.spark(metadata.schema().asStruct()));
    }

    @Override
    public Set<String> files() {
        return files.keySet();
    }

    @Override
    public boolean readsDespite(Flaw.Kind flaw) {
        return flaw == Flaw.Kind.NARROWER_TYPE;
    }

    @Override
    public void commit(Update update) throws IOException {
        try {
            if (table == null || base == null) {
                create(update);
            } else {
                change(table, base, update);
            }
        } catch (CommitFailedException | AlreadyExistsException e) {
            throw new LostRace(e);
        }
    }

    private void create(Update update) throws IOException {
        BaseTransaction creation =
                (BaseTransaction) home.builder(IcebergColumns.schema(update.columns(), new Schema(), 0))
                        .withProperty(TableProperties.FORMAT_VERSION, "2")
                        .createTransaction();
        TableMetadata empty = creation.currentMetadata();
        if (home instanceof CatalogHome) {
            Home.requireApart(new Path(empty.location()), new Path(source));
        }
        publish(creation.underlyingOps(), null, withFiles(creation.underlyingOps(), empty, update));
    }

    private void change(TableOperations operations, TableMetadata old, Update update) {
        Schema schema = IcebergColumns.schema(update.columns(), old.schema(), old.lastColumnId());
        TableMetadata.Builder start = TableMetadata.buildFrom(old);
        if (update.rebuilds()) {
            // There is one name mapping for all snapshots, and the new one need not fit the old.
            start.removeSnapshots(old.snapshots()).setDefaultPartitionSpec(PartitionSpec.unpartitioned());
        }
        start.setCurrentSchema(schema, Math.max(old.lastColumnId(), schema.highestFieldId()));
        TableMetadata next = Expiry.withoutOldSnapshots(withFiles(operations, start.build(), update));
        publish(operations, old, next);
        Expiry.deleteManifests(operations.io(), old, next.snapshots());
    }

    private TableMetadata withFiles(TableOperations operations, TableMetadata start, Update update) {
        Map<String, String> properties = new HashMap<>(PROPERTIES);
        properties.put(Home.SOURCE, source);
        properties.put(TableProperties.DEFAULT_NAME_MAPPING, nameMapping(start.schema()));
        // If an Iceberg job does write to the mirror, its files stay out of Hudi's partitions.
        properties.put(TableProperties.WRITE_DATA_LOCATION, start.location() + "/metadata/not-hudi");
        Draft draft = new Draft(
                operations,
                TableMetadata.buildFrom(start).setProperties(properties).build());
        OverwriteFiles change = new BaseTable(draft, source).newOverwrite();
        if (!update.rebuilds()) {
            update.removed().forEach(file -> change.deleteFile(files.get(file)));
        }
        update.added().forEach(footer -> change.addFile(dataFile(start, footer)));
        change.set(Watermark.KEY, update.watermark().toJson()).commit();
        return draft.current();
    }

    @SuppressWarnings("ReferenceEquality") // As Iceberg tells versions of metadata apart.
    private static void publish(TableOperations operations, @Nullable TableMetadata old, TableMetadata next) {
        try {
            // In a folder, the next version's name is free again once many later syncs have deleted it.
            if (old != null && operations.refresh() != old) {
                throw new CommitFailedException("The table has changed");
            }
            operations.commit(old, next);
        } catch (CommitFailedException | AlreadyExistsException e) {
            Expiry.deleteManifests(operations.io(), next, old == null ? List.of() : old.snapshots());
            throw e;
        }
    }

    private static String nameMapping(Schema schema) {
        return NameMappingParser.toJson(MappingUtil.create(schema));
    }

    private DataFile dataFile(TableMetadata metadata, Footer footer) {
        Map<Integer, Long> values = new HashMap<>();
        Map<Integer, Long> nulls = new HashMap<>();
        Map<Integer, ByteBuffer> lower = new HashMap<>();
        Map<Integer, ByteBuffer> upper = new HashMap<>();
        for (ColumnRange range : footer.ranges()) {
            Types.NestedField field = metadata.schema().findField(range.name());
            if (range.nulls() != null) {
                values.put(field.fieldId(), footer.rows());
                nulls.put(field.fieldId(), range.nulls());
            }
            if (range.lower() != null && range.upper() != null) {
                lower.put(field.fieldId(), Conversions.toByteBuffer(field.type(), range.lower()));
                upper.put(field.fieldId(), Conversions.toByteBuffer(field.type(), range.upper()));
            }
        }
        return DataFiles.builder(metadata.spec())
                .withPath(source + "/" + footer.path())
                .withFormat(FileFormat.PARQUET)
                .withFileSizeInBytes(footer.bytes())
                .withMetrics(new Metrics(footer.rows(), null, values, nulls, null, lower, upper))
                .build();
    }

    @Override
    public void close() {
        home.close();
    }
}
