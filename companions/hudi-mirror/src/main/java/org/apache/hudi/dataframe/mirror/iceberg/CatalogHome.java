package org.apache.hudi.dataframe.mirror.iceberg;

import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.dataframe.mirror.table.HudiTable;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.hadoop.HadoopFileIO;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An Iceberg table in a catalog. */
record CatalogHome(Catalog catalog, TableIdentifier name, Optional<String> location) implements Home {
    private static final Logger LOG = LoggerFactory.getLogger(CatalogHome.class);

    /** In parts, or the build would relocate this text with the classes. */
    private static final String ICEBERGS_PACKAGE = String.join(".", "org", "apache", "iceberg", "");

    static CatalogHome of(Configuration hadoop, HudiTable hudi, IcebergPlace place) {
        Map<String, String> properties = new HashMap<>(place.catalog());
        String catalogName = Objects.requireNonNullElse(properties.remove("name"), "hudi_mirror");
        properties.replaceAll((key, value) -> value.startsWith(ICEBERGS_PACKAGE)
                ? CatalogUtil.class.getPackageName() + "." + value.substring(ICEBERGS_PACKAGE.length())
                : value);
        // The jar has no other, and the job can reach its storage through Hadoop.
        properties.put(CatalogProperties.FILE_IO_IMPL, HadoopFileIO.class.getName());
        TableIdentifier name = place.table()
                .map(TableIdentifier::parse)
                .orElseGet(() -> TableIdentifier.of(hudi.database(), hudi.name()));
        return new CatalogHome(
                CatalogUtil.buildIcebergCatalog(catalogName, properties, hadoop), name, place.location());
    }

    @Override
    public Optional<Table> load() {
        try {
            return Optional.of(catalog.loadTable(name));
        } catch (NoSuchTableException absent) {
            return Optional.empty();
        }
    }

    @Override
    public Catalog.TableBuilder builder(Schema schema) {
        if (catalog instanceof SupportsNamespaces namespaces && !namespaces.namespaceExists(name.namespace())) {
            namespaces.createNamespace(name.namespace());
        }
        return catalog.buildTable(name, schema).withLocation(location.orElse(null));
    }

    @Override
    public void close() {
        try {
            if (catalog instanceof Closeable connected) {
                connected.close();
            }
        } catch (IOException | RuntimeException e) {
            LOG.warn("Cannot close the Iceberg catalog {}.", catalog.name(), e);
        }
    }
}
