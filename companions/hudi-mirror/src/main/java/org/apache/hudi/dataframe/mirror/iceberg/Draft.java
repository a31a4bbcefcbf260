package org.apache.hudi.dataframe.mirror.iceberg;

import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/**
 * A table's next metadata, in memory. Iceberg's own transaction would apply its changes again to whatever another sync
 * has committed, though they were worked out for what it has replaced.
 */
final class Draft implements TableOperations {
    private final TableOperations files;
    private TableMetadata metadata;

    Draft(TableOperations table, TableMetadata start) {
        this.files = table.temp(start);
        this.metadata = start;
    }

    @Override
    public TableMetadata current() {
        return metadata;
    }

    @Override
    public TableMetadata refresh() {
        return metadata;
    }

    @Override
    public void commit(TableMetadata base, TableMetadata next) {
        metadata = next;
    }

    @Override
    public FileIO io() {
        return files.io();
    }

    @Override
    public String metadataFileLocation(String name) {
        return files.metadataFileLocation(name);
    }

    @Override
    public LocationProvider locationProvider() {
        return files.locationProvider();
    }
}
