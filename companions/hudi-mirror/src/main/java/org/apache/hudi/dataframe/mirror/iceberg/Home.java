package org.apache.hudi.dataframe.mirror.iceberg;

import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.dataframe.mirror.table.HudiTable;
import org.apache.hudi.dataframe.mirror.table.Refusal;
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
    Catalog.TableBuilder builder(Schema schema) throws IOException;

    /** Some catalogs delete the folder of a table that is dropped, and TRUNCATE would leave theirs without metadata. */
    static void requireApart(Path own, Path hudis) {
        if (holds(own, hudis) || holds(hudis, own)) {
            throw Refusal.BAD_OPTION.of(
                    "The Iceberg table needs a folder apart from the Hudi table's, and not %s. Set hoodie.mirror.iceberg.location to one.",
                    own);
        }
    }

    /** Without regard to scheme and port, since one store can have several. A path without a host may be on any. */
    static boolean holds(Path outer, Path inner) {
        String host = outer.toUri().getHost();
        String other = inner.toUri().getHost();
        return (host == null || other == null || host.equals(other))
                && (inner.toUri().getPath() + "/")
                        .startsWith(outer.toUri().getPath().replaceFirst("/?$", "/"));
    }

    @Override
    void close();
}
