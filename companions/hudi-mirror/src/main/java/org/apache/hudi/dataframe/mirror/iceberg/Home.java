package org.apache.hudi.dataframe.mirror.iceberg;

import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.dataframe.mirror.table.HudiTable;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;

/** What knows the current metadata of an Iceberg mirror: a folder or a catalog. */
sealed interface Home extends AutoCloseable permits FolderHome, CatalogHome {
    /** The table property that names the Hudi table's folder, and marks an Iceberg table as a mirror. */
    String SOURCE = "hoodie.mirror.source";

    static Home of(Configuration hadoop, HudiTable hudi, IcebergPlace place) {
        return place.catalog().isEmpty() ? FolderHome.of(hadoop, hudi, place) : CatalogHome.of(hadoop, hudi, place);
    }

    Optional<Table> load() throws IOException;

    /** A new table, which no one sees until its first commit. */
    Catalog.TableBuilder builder(Schema schema);

    @Override
    void close();
}
