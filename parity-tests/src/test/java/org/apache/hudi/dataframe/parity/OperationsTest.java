package org.apache.hudi.dataframe.parity;

import static org.apache.hudi.dataframe.parity.harness.Batch.rows;
import static org.apache.hudi.dataframe.parity.harness.Options.BLOOM;
import static org.apache.hudi.dataframe.parity.harness.Options.BUCKET;
import static org.apache.hudi.dataframe.parity.harness.Options.COW;
import static org.apache.hudi.dataframe.parity.harness.Options.DELETE;
import static org.apache.hudi.dataframe.parity.harness.Options.DROP_PARTITION_COLUMNS;
import static org.apache.hudi.dataframe.parity.harness.Options.HIVE_STYLE;
import static org.apache.hudi.dataframe.parity.harness.Options.INSERT;
import static org.apache.hudi.dataframe.parity.harness.Options.INSERT_OVERWRITE;
import static org.apache.hudi.dataframe.parity.harness.Options.INSERT_OVERWRITE_TABLE;
import static org.apache.hudi.dataframe.parity.harness.Options.METADATA;
import static org.apache.hudi.dataframe.parity.harness.Options.MOR;
import static org.apache.hudi.dataframe.parity.harness.Options.NO_META_FIELDS;
import static org.apache.hudi.dataframe.parity.harness.Options.ORDERED;
import static org.apache.hudi.dataframe.parity.harness.Options.PARQUET_LOGS;
import static org.apache.hudi.dataframe.parity.harness.Options.RECORD_INDEX;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_6;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_9;
import static org.apache.hudi.dataframe.parity.harness.Options.compactEvery;
import static org.apache.hudi.dataframe.parity.harness.Parity.table;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.apache.hudi.client.SparkRDDWriteClient;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.dataframe.parity.harness.Variants;
import org.apache.hudi.dataframe.parity.harness.Wide;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.exception.HoodieClusteringUpdateException;
import org.apache.hudi.exception.HoodieDuplicateKeyException;
import org.apache.hudi.exception.HoodieException;
import org.junit.jupiter.api.Test;

/** Operations and write options on both table types. */
class OperationsTest {
    private static final String STORED = "(1,'a',5,'stored'), (2,'a',5,'stored'), (3,'b',5,'stored')";
    private static final String POLICY = "hoodie.datasource.insert.dup.policy=";

    @Variants({MOR + HIVE_STYLE, COW + BUCKET, MOR + VERSION_6, COW + BLOOM})
    void deleteIgnoresOrderingAndUnknownKeys(String variant) {
        table(ORDERED, variant)
                .write(rows(STORED))
                .write(rows("(1,'a',1,'late'), (1,'a',1,'twice'), (3,'a',9,'elsewhere'), (9,'c',9,'unknown')"), DELETE)
                .expect("id", "2", "3");
    }

    @Test
    void refusesToDeleteFromATableThatDoesNotExist() {
        table().refusing(HoodieException.class, "does not exist").write(rows(STORED), DELETE);
    }

    @Variants({MOR, MOR + RECORD_INDEX, COW + BUCKET, COW + METADATA})
    void upsertsAfterAnOverwrite(String variant) {
        table(ORDERED, variant)
                .write(rows(STORED))
                .write(rows("(2,'a',1,'overwritten'), (4,'a',1,'overwritten')"), INSERT_OVERWRITE)
                .write(rows("(1,'a',1,'back'), (2,'a',2,'updated')"))
                .expect("id,v", "1,back", "2,updated", "3,stored", "4,overwritten");
    }

    @Wide
    @Variants({MOR + METADATA, COW})
    void anEmptyOverwriteEmptiesTheTableButNoPartition(String variant) {
        table(variant)
                .write(rows(STORED))
                .write(rows(""), INSERT_OVERWRITE)
                .expectCount(3)
                .write(rows(""), INSERT_OVERWRITE_TABLE)
                .expectCount(0);
    }

    @Variants({COW, MOR})
    void insertDropsOrRefusesKnownKeysByPolicy(String variant) {
        table(ORDERED, INSERT, variant)
                .write(rows(STORED))
                .refusing(Refusal.DUPLICATE_KEY, HoodieDuplicateKeyException.class)
                .write(rows("(1,'a',9,'known'), (4,'a',1,'new')"), POLICY + "fail")
                .write(rows("(1,'a',9,'known'), (4,'a',1,'new')"), POLICY + "drop")
                .expect("id,v", "1,stored", "2,stored", "3,stored", "4,new");
    }

    @Wide
    @Variants({COW, MOR})
    void insertCombinesWhenAsked(String type) {
        table(ORDERED, INSERT, type, "hoodie.combine.before.insert=true;hoodie.merge.allow.duplicate.on.inserts=false")
                .write(rows(STORED + ", (1,'a',4,'late')"))
                .write(rows("(1,'a',6,'new'), (4,'a',1,'new')"))
                .expect("id,v", "1,new", "2,stored", "3,stored", "4,new");
    }

    /** Hudi keeps the columns when it creates such a table by an upsert, and then finds the option in conflict. */
    @Wide
    @Variants(MOR)
    void refusesToDropPartitionColumnsOnASecondUpsert(String variant) {
        table(ORDERED, DROP_PARTITION_COLUMNS, variant)
                .write(rows(STORED))
                .refusing(HoodieException.class, "drop.partition.columns")
                .write(rows("(1,'a',6,'new')"));
    }

    @Variants({COW, COW + HIVE_STYLE})
    void updatesATableWithoutItsPartitionColumns(String variant) {
        table(ORDERED, DROP_PARTITION_COLUMNS, variant)
                .write(rows(STORED))
                .write(rows("(1,'a',6,'new'), (4,'a',1,'new')"))
                .expect("id,p,v", "1,a,new", "2,a,stored", "3,b,stored", "4,a,new");
    }

    @Variants({COW, MOR})
    void updatesATableWithoutMetaFields(String type) {
        table(ORDERED, NO_META_FIELDS, type)
                .write(rows(STORED))
                .write(rows("(1,'a',6,'new'), (2,'a',4,'late'), (4,'b',1,'new')"))
                .expect("id,v", "1,new", "2,stored", "3,stored", "4,new");
    }

    @Variants({PARQUET_LOGS, "hoodie.logfile.data.block.format=avro"})
    void padsOnlySlicesWithoutLogsAndCompactsToTheSameRows(String format) {
        table(ORDERED, MOR, format)
                .write(rows(STORED))
                .write(rows("(1,'a',6,'logged'), (4,'b',1,'padded')"))
                .expect("id,_file", "1,log", "2,base file", "3,base file", "4,base file")
                .check(state -> assertThat(state.files().slices()).hasSize(2))
                .check(state -> assertThat(state.logBlocks())
                        .isEqualTo(Map.of(
                                (format.equals(PARQUET_LOGS) ? "PARQUET" : "AVRO") + "_DATA_BLOCK in a",
                                "record positions")))
                .write(rows("(5,'a',1,'apart')"), compactEvery(3))
                .check(state -> assertThat(state.files().slices()).hasSize(3))
                .check(state -> assertThat(state.files().logFiles()).isZero())
                .expect("id,v,_step", "1,logged,2", "2,stored,1", "3,stored,1", "4,padded,2", "5,apart,3");
    }

    @Wide
    @Variants({VERSION_9 + METADATA, VERSION_6})
    void logsBesideAPendingCompaction(String variant) {
        table(ORDERED, MOR, variant, "hoodie.compact.inline=false")
                .write(rows(STORED))
                .write(
                        rows("(1,'a',6,'before')"),
                        "hoodie.compact.schedule.inline=true;hoodie.compact.inline.max.delta.commits=1")
                .check(state -> assertThat(state.actions()).endsWith("step 2 compaction REQUESTED"))
                .write(rows("(2,'a',6,'during'), (4,'a',1,'during')"))
                .step(table -> {
                    String pending = table.metaClient()
                            .getActiveTimeline()
                            .filterPendingCompactionTimeline()
                            .firstInstant()
                            .get()
                            .requestedTime();
                    try (SparkRDDWriteClient<?> client = table.client()) {
                        client.commitCompaction(pending, client.compact(pending), Option.empty());
                    }
                })
                .expect("id,v", "1,before", "2,during", "3,stored", "4,during");
    }

    @Variants({COW, MOR})
    void insertsBesideAPendingClusteringAndRefusesUpdatesToIt(String type) {
        table(ORDERED, type)
                .write(rows(STORED), "hoodie.clustering.schedule.inline=true;hoodie.clustering.async.max.commits=1")
                .check(state -> assertThat(state.actions()).endsWith("step 1 clustering REQUESTED"))
                .refusing(HoodieClusteringUpdateException.class)
                .write(rows("(1,'a',6,'refused')"))
                .write(rows("(4,'a',1,'apart')"))
                .check(state -> assertThat(state.files().slices()).hasSize(3))
                .expectCounts("v", "apart=1 stored=3");
    }
}
