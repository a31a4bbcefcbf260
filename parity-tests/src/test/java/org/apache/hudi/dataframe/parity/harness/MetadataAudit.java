package org.apache.hudi.dataframe.parity.harness;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.hudi.common.config.HoodieMetadataConfig;
import org.apache.hudi.common.data.HoodieListData;
import org.apache.hudi.common.engine.HoodieLocalEngineContext;
import org.apache.hudi.common.model.HoodieIndexDefinition;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieRecordGlobalLocation;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.dataframe.parity.harness.Difference.Kind;
import org.apache.hudi.metadata.HoodieBackedTableMetadata;
import org.apache.hudi.metadata.HoodieMetadataPayload;
import org.apache.hudi.metadata.MetadataPartitionType;
import org.apache.hudi.metadata.RecordIndexRawKey;

/** Checks one table's metadata table against its files and rows, through Hudi's own look-ups and without Spark. */
public final class MetadataAudit {
    /** Values of earlier steps are looked up too, to find entries that should have gone. */
    private final Set<String> secondaryKeysSeen = new HashSet<>();

    public List<Difference> check(HoodieTableMetaClient table, Rows snapshot) throws Exception {
        return check(table, StoredFiles.inStorage(table), snapshot);
    }

    List<Difference> check(HoodieTableMetaClient table, StoredFiles files, Rows snapshot) throws Exception {
        List<Difference> faults = new ArrayList<>();
        if (!table.getTableConfig().isMetadataTableAvailable()) {
            return faults;
        }
        try (HoodieBackedTableMetadata metadata = new HoodieBackedTableMetadata(
                new HoodieLocalEngineContext(table.getStorageConf()),
                table.getStorage(),
                HoodieMetadataConfig.newBuilder().enable(true).build(),
                table.getBasePath().toString())) {
            for (String index : table.getTableConfig().getMetadataPartitions()) {
                Map<String, String> actual = new TreeMap<>();
                Map<String, String> indexed = new TreeMap<>();
                if (index.equals("files")) {
                    actual.putAll(files.lengths());
                    indexed.putAll(StoredFiles.listedBy(metadata, table).lengths());
                } else if (index.equals("column_stats")) {
                    new StatisticsAudit(table, metadata).check(files, actual, indexed);
                } else if (index.equals("record_index")) {
                    recordIndex(metadata, snapshot, actual, indexed);
                } else if (index.startsWith("secondary_index_")) {
                    secondaryIndex(
                            table.getIndexForMetadataPartition(index).get(), metadata, snapshot, actual, indexed);
                }
                faults.addAll(Comparison.entries(Kind.METADATA_TABLE, "the table", actual, index, indexed));
            }
        }
        return faults;
    }

    private static void recordIndex(
            HoodieBackedTableMetadata metadata,
            Rows snapshot,
            Map<String, String> actual,
            Map<String, String> indexed) {
        List<String> keys = snapshot.text("_key,_path");
        List<String> fileNames = snapshot.text("_file");
        for (int i = 0; i < keys.size(); i++) {
            actual.put(keys.get(i), StoredFiles.fileId(fileNames.get(i)));
        }
        for (HoodieRecord<HoodieMetadataPayload> entry : metadata.getRecordsByKeyPrefixes(
                        HoodieListData.eager(List.of(new RecordIndexRawKey(""))),
                        MetadataPartitionType.RECORD_INDEX.getPartitionPath(),
                        true)
                .collectAsList()) {
            HoodieRecordGlobalLocation place = entry.getData().getRecordGlobalLocation();
            indexed.put(entry.getRecordKey() + "," + place.getPartitionPath(), place.getFileId());
        }
    }

    private void secondaryIndex(
            HoodieIndexDefinition index,
            HoodieBackedTableMetadata metadata,
            Rows snapshot,
            Map<String, String> actual,
            Map<String, String> indexed) {
        String column = index.getSourceFields().get(0);
        List<String> values = snapshot.text(column);
        List<String> keys = snapshot.text("_key");
        for (int i = 0; i < keys.size(); i++) {
            if (!snapshot.rows().get(i).isNullAt(snapshot.schema().fieldIndex(column))) {
                secondaryKeysSeen.add(values.get(i));
                actual.put(values.get(i) + " of " + keys.get(i), "present");
            }
        }
        metadata.readSecondaryIndexDataTableRecordKeysWithKeys(
                        HoodieListData.eager(new ArrayList<>(new TreeSet<>(secondaryKeysSeen))), index.getIndexName())
                .collectAsList()
                .forEach(entry -> indexed.put(entry.getKey() + " of " + entry.getValue(), "present"));
    }
}
