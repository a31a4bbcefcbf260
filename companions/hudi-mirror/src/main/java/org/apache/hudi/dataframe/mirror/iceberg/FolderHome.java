package org.apache.hudi.dataframe.mirror.iceberg;

import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.dataframe.mirror.table.HudiTable;
import org.apache.hudi.dataframe.mirror.table.Refusal;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.hadoop.HadoopTables;

/** An Iceberg table that readers find by its folder. */
record FolderHome(Configuration hadoop, Path folder, Path hudiFolder, List<String> warehouses) implements Home {
    private static final Pattern ICEBERGS_FILE =
            Pattern.compile("v\\d+\\.metadata\\.json|version-hint\\.text|.*\\.avro");

    static FolderHome of(Configuration hadoop, HudiTable hudi, IcebergPlace place) {
        return new FolderHome(
                hadoop,
                place.location().map(path -> HudiTable.qualified(hadoop, path)).orElse(hudi.folder()),
                hudi.folder(),
                place.warehouses());
    }

    @Override
    public Optional<Table> load() {
        return stored().filter(table -> !hasMoved(table));
    }

    private Optional<Table> stored() {
        try {
            return Optional.of(new HadoopTables(hadoop).load(folder.toString()));
        } catch (NoSuchTableException absent) {
            return Optional.empty();
        }
    }

    /** Whether the metadata was moved or copied here with the Hudi table. Its paths are all those of the old folder. */
    private boolean hasMoved(Table table) {
        String source = table.properties().get(SOURCE);
        return folder.equals(hudiFolder) && source != null && !source.equals(hudiFolder.toString());
    }

    private void clear() throws IOException {
        FileSystem storage = folder.getFileSystem(hadoop);
        for (FileStatus file : storage.listStatus(new Path(folder, "metadata"))) {
            if (file.isFile() && ICEBERGS_FILE.matcher(file.getPath().getName()).matches()) {
                storage.delete(file.getPath(), /* recursive= */ false);
            }
        }
    }

    @Override
    public Catalog.TableBuilder builder(Schema schema) throws IOException {
        if (folder.equals(hudiFolder)) {
            requireOutsideWarehouses();
        } else {
            Home.requireApart(folder, hudiFolder);
        }
        // No sooner, since a sync that is refused must leave the mirror as it was.
        if (stored().filter(this::hasMoved).isPresent()) {
            clear();
        }
        return new HadoopTables(hadoop).buildTable(folder.toString(), schema);
    }

    private void requireOutsideWarehouses() throws IOException {
        FileSystem storage = folder.getFileSystem(hadoop);
        for (String warehouse : warehouses) {
            // Not by the warehouse's own file system, which this job may be unable to reach.
            Path root =
                    new Path(warehouse).makeQualified(FileSystem.getDefaultUri(hadoop), storage.getWorkingDirectory());
            if (Objects.equals(root.toUri().getHost(), folder.toUri().getHost()) && Home.holds(root, folder)) {
                throw Refusal.BAD_OPTION.of(
                        "The table lies in %s, the warehouse of an Iceberg catalog whose DROP TABLE would delete Hudi's files with the mirror. Set hoodie.mirror.iceberg.location to a folder apart from the Hudi table's.",
                        warehouse);
            }
        }
    }

    @Override
    public void close() {}
}
