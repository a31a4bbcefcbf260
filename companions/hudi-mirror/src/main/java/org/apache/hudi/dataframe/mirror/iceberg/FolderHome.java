package org.apache.hudi.dataframe.mirror.iceberg;

import java.io.IOException;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.dataframe.mirror.table.HudiTable;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.hadoop.HadoopTables;

/** An Iceberg table that readers find by its folder. */
record FolderHome(Configuration hadoop, Path folder, Path hudiFolder) implements Home {
    private static final Pattern ICEBERGS_FILE =
            Pattern.compile("v\\d+\\.metadata\\.json|version-hint\\.text|.*\\.avro");

    static FolderHome of(Configuration hadoop, HudiTable hudi, IcebergPlace place) {
        return new FolderHome(
                hadoop,
                place.location().map(path -> HudiTable.qualified(hadoop, path)).orElse(hudi.folder()),
                hudi.folder());
    }

    @Override
    public Optional<Table> load() throws IOException {
        Table table;
        try {
            table = new HadoopTables(hadoop).load(folder.toString());
        } catch (NoSuchTableException absent) {
            return Optional.empty();
        }
        String source = table.properties().get(SOURCE);
        if (folder.equals(hudiFolder) && source != null && !source.equals(hudiFolder.toString())) {
            clear();
            return Optional.empty();
        }
        return Optional.of(table);
    }

    /** For metadata that was moved or copied here with the Hudi table. Its paths are all those of the old folder. */
    private void clear() throws IOException {
        FileSystem storage = folder.getFileSystem(hadoop);
        for (FileStatus file : storage.listStatus(new Path(folder, "metadata"))) {
            if (file.isFile() && ICEBERGS_FILE.matcher(file.getPath().getName()).matches()) {
                storage.delete(file.getPath(), /* recursive= */ false);
            }
        }
    }

    @Override
    public Catalog.TableBuilder builder(Schema schema) {
        return new HadoopTables(hadoop).buildTable(folder.toString(), schema);
    }

    @Override
    public void close() {}
}
