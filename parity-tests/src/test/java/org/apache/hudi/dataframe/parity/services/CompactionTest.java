package org.apache.hudi.dataframe.parity.services;

import static org.apache.hudi.dataframe.parity.harness.Batch.rows;
import static org.apache.hudi.dataframe.parity.harness.Options.BLOOM;
import static org.apache.hudi.dataframe.parity.harness.Options.BUCKET;
import static org.apache.hudi.dataframe.parity.harness.Options.DELETE;
import static org.apache.hudi.dataframe.parity.harness.Options.HIVE_STYLE;
import static org.apache.hudi.dataframe.parity.harness.Options.INSERT;
import static org.apache.hudi.dataframe.parity.harness.Options.METADATA;
import static org.apache.hudi.dataframe.parity.harness.Options.MOR;
import static org.apache.hudi.dataframe.parity.harness.Options.NO_PADDING;
import static org.apache.hudi.dataframe.parity.harness.Options.OPTIMISTIC;
import static org.apache.hudi.dataframe.parity.harness.Options.ORDERED;
import static org.apache.hudi.dataframe.parity.harness.Options.PARTIAL_UPDATES;
import static org.apache.hudi.dataframe.parity.harness.Options.READ_OPTIMIZED;
import static org.apache.hudi.dataframe.parity.harness.Options.RECORD_INDEX;
import static org.apache.hudi.dataframe.parity.harness.Options.ROWS_MOVE;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_6;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_8;
import static org.apache.hudi.dataframe.parity.harness.Options.compactEvery;
import static org.apache.hudi.dataframe.parity.harness.Parity.table;
import static org.apache.hudi.dataframe.parity.services.Services.ANY_LOG;
import static org.apache.hudi.dataframe.parity.services.Services.ON_CALL;
import static org.apache.hudi.dataframe.parity.services.Services.compact;
import static org.assertj.core.api.Assertions.assertThat;

import org.apache.hudi.client.SparkRDDWriteClient;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.dataframe.parity.harness.Batch;
import org.apache.hudi.dataframe.parity.harness.Commit;
import org.apache.hudi.dataframe.parity.harness.Parity;
import org.apache.hudi.dataframe.parity.harness.Variants;
import org.apache.hudi.dataframe.parity.harness.Wide;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Compaction by pages: the file that it writes, its statistics, and the indexes around it. */
class CompactionTest {
    private static final String STORED = "(1,'a',5,'one'), (2,'a',5,'two'), (3,'a',5,'three')";

    @Tag("every-pair")
    @Test
    void anInlineCompactionCopiesThePagesThatNoLogTouches() {
        Parity table = table(ON_CALL, ORDERED, BLOOM, Numbers.SMALL_PAGES)
                .step(each -> {
                    each.write(Numbers.between(0, 2000));
                    each.write(Numbers.between(0, 3), DELETE);
                })
                .probing("v = 'new'")
                .write(Numbers.between(998, 1000).set("v", "new"), compactEvery(3))
                .expectCounts("_step", "1=1995 2=2")
                .expectMatches(2, "v = 'new' and id in (998, 999)", READ_OPTIMIZED)
                .expectFigure("rowsIn", 5)
                .expectFigure("rowsUpdated", 2)
                .expectFigure("rowsDeleted", 3)
                .expectFigure("rowsCopied", 1995)
                .expectFigure("filesMergedByPage", 1);

        Commit compaction = table.state().lastCommit();
        assertThat(compaction.operation()).isEqualTo(WriteOperationType.COMPACT);
        assertThat(compaction.figure("pagesCopied")).isPositive();
        assertThat(compaction.total(HoodieWriteStat::getNumWrites)).isEqualTo(1997);
        assertThat(compaction.total(HoodieWriteStat::getTotalLogRecords)).isEqualTo(5);
        assertThat(compaction.total(HoodieWriteStat::getTotalLogFilesCompacted)).isEqualTo(2);
        BaseFile compacted = BaseFile.only(table);
        assertThat(compaction.total(HoodieWriteStat::getFileSizeInBytes))
                .isEqualTo(compacted.file().getFileSize());
        compacted.expectItsOwnNameAndKeys();
    }

    @Variants({BUCKET, RECORD_INDEX, "hoodie.write.record.positions=false", BUCKET + VERSION_6})
    void findsTheRowsOfLogsWithoutPositions(String variant) {
        table(ON_CALL, ORDERED, variant)
                .byLegacy()
                .step(each -> {
                    each.write(Numbers.between(0, 8));
                    each.write(Numbers.between(4, 10).set("v", "new"));
                    each.write(rows("(0,'a',9,''), (5,'a',9,'')"), DELETE);
                })
                .check(state -> assertThat(state.logBlocks().values()).containsOnly("keys only"))
                .step(compact())
                .expect("id", "1", "2", "3", "4", "6", "7", "8", "9")
                .expectMatches(5, "v = 'new'", READ_OPTIMIZED);
    }

    /** The logs do not fit the memory that they are given, and their rows lie in many row groups. */
    @Wide
    @Variants({"", BUCKET, PARTIAL_UPDATES, PARTIAL_UPDATES + BUCKET + VERSION_8, "hoodie.table.cdc.enabled=true"})
    void foldsSpilledLogsIntoManyRowGroups(String variant) {
        Batch stored = Numbers.between(0, 3000);
        Parity table = table(
                        ON_CALL,
                        ORDERED,
                        variant,
                        Numbers.SMALL_PAGES,
                        "hoodie.parquet.block.size=16384;hoodie.memory.merge.max.size=20000")
                .withoutLegacy()
                .step(each -> {
                    each.write(stored);
                    each.write(stored.where(row -> row.getInt(0) % 3 == 0).set("v", "new"));
                    each.write(stored.where(row -> row.getInt(0) % 2 == 0)
                            .set("v", "late")
                            .set("ts", 4L));
                    each.write(stored.where(row -> row.getInt(0) % 5 == 0), DELETE);
                })
                .step(compact())
                .expectCount(2400)
                .expectMatches(800, "v = 'new' and id % 3 = 0");
        assertThat(BaseFile.all(table))
                .allSatisfy(file -> assertThat(file.footer().getBlocks()).hasSizeGreaterThan(2));
    }

    /** These writes do not bring the table's schema. */
    @Wide
    @Test
    void followsADeleteAndEachStatementInline() {
        table(MOR, NO_PADDING, ORDERED, HIVE_STYLE, METADATA, compactEvery(1))
                .withoutLegacy()
                .write(rows(STORED + ", (4,'a',5,'four')").select("id", "ts", "v", "p"))
                .write(rows("(1,'a',6,'')").select("id", "ts", "p"), DELETE)
                .sql("CREATE TABLE $table USING hudi LOCATION '$path'", "DELETE FROM $table WHERE id = 2")
                .sql("UPDATE $table SET v = 'updated' WHERE id = 3")
                .sql(
                        "MERGE INTO $table t USING (SELECT 4 id, 6L ts, 'merged' v, 'a' p) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET *")
                .expect("id,v", "3,updated", "4,merged")
                .check(state -> assertThat(state.commits())
                        .extracting(Commit::operation)
                        .filteredOn(WriteOperationType.COMPACT::equals)
                        .hasSize(4));
    }

    @Wide
    @Test
    void foldsLogsWithAndWithoutPositionsTogether() {
        table(ON_CALL, ORDERED)
                .write(rows(STORED))
                .write(rows("(1,'a',6,'first'), (2,'a',8,'first')"))
                .byLegacy()
                .write(rows("(1,'a',7,'second'), (2,'a',7,'second')"), "hoodie.write.record.positions=false")
                .write(rows("(3,'a',6,'third')"))
                .step(compact())
                .expect("id,v", "1,second", "2,first", "3,third");
    }

    /** Under non-blocking concurrency control, Hudi writes even a bucket's first rows to a log. */
    @Test
    void givesAGroupOfLogsItsFirstBaseFile() {
        String logsOnly = OPTIMISTIC
                + "hoodie.table.type=MERGE_ON_READ;hoodie.write.concurrency.mode=NON_BLOCKING_CONCURRENCY_CONTROL";
        Parity table = table(ON_CALL, ORDERED, BUCKET, "hoodie.bucket.index.num.buckets=1")
                .byLegacy()
                .step(each -> {
                    each.write(rows(STORED), logsOnly);
                    each.write(rows("(1,'a',6,'new'), (2,'a',4,'late')"), logsOnly);
                    each.write(rows("(3,'a',6,'')"), logsOnly, DELETE);
                })
                .check(state -> assertThat(state.files().baseFiles()).isZero())
                // Hudi also counts the delete of a row that no base file has held.
                .comparingValuesOnly()
                .step(compact())
                .expect("id,v", "1,new", "2,two")
                .expectFigure("rowsInserted", 2)
                .expectFigure("rowsDeleted", 0)
                .expectFigure("filesCreated", 1);
        assertThat(BaseFile.only(table).text("_file"))
                .containsOnly(BaseFile.only(table).file().getFileName());
    }

    @Wide
    @Test
    void leavesAnEmptyFileOfAGroupWhoseRowsAreAllDeleted() {
        table(ON_CALL, ORDERED, METADATA)
                .write(rows(STORED + ", (4,'b',5,'four')"))
                .write(rows(STORED), DELETE)
                .step(compact())
                .expect("id", "4")
                .write(rows("(1,'a',1,'back')"))
                .expect("id,v", "1,back", "4,four");
    }

    @Wide
    @Variants({METADATA, METADATA + VERSION_8})
    void statisticsStillCoverALogThatCameAfterThePlan(String variant) {
        table(ON_CALL, ORDERED, variant)
                .withoutLegacy()
                .step(each -> {
                    each.write(rows(STORED));
                    each.write(rows("(1,'a',6,'planned')"), "hoodie.compact.schedule.inline=true", ANY_LOG);
                    each.write(rows("(2,'a',99,'zzz')"));
                })
                .step(compact("execute"))
                .expectMatches(1, "ts = 99")
                .expectMatches(1, "v = 'zzz'")
                .expectMatches(1, "v = 'planned'", READ_OPTIMIZED)
                .expectMatches(1, "v = 'two'", READ_OPTIMIZED);
    }

    /** The harness audits both indexes after each step. */
    @Wide
    @Variants({
        RECORD_INDEX + ROWS_MOVE,
        RECORD_INDEX + ROWS_MOVE + "hoodie.metadata.streaming.write.enabled=false",
        RECORD_INDEX + ROWS_MOVE + VERSION_8
    })
    void theRecordAndSecondaryIndexesStayRight(String variant) {
        table(ON_CALL, ORDERED, Services.LOCKED, variant)
                .withoutLegacy()
                .step(each -> {
                    each.write(rows(STORED + ", (4,'a',5,'four')"));
                    Services.indexColumnV(each);
                    each.write(rows("(1,'a',6,'new'), (2,'b',6,'moved')"));
                    each.write(rows("(3,'a',6,'')"), DELETE);
                })
                .step(compact())
                .expect("id,p,v", "1,a,new", "2,b,moved", "4,a,four")
                .check(state -> assertThat(state.properties().get("hoodie.table.metadata.partitions"))
                        .contains("secondary_index_idx_v"))
                .expectMatches(1, "v = 'moved'")
                .expectMatches(1, "id = 2");
    }

    @Wide
    @Variants({"", VERSION_6})
    void leavesOutTheLogOfAWriteThatDidNotComplete(String version) {
        table(ON_CALL, ORDERED, version)
                .write(rows(STORED))
                .write(rows("(1,'a',6,'kept')"))
                .step(each -> {
                    each.write(rows("(2,'a',6,'lost')"));
                    each.metaClient()
                            .getActiveTimeline()
                            .deleteInstantFileIfExists(each.lastCommit().instant());
                })
                .write(rows("(3,'a',6,'after')"))
                .step(compact())
                .expect("id,v", "1,kept", "2,two", "3,after");
    }

    @Wide
    @Test
    void foldsTheBlocksThatALogCompactionLeft() {
        table(ON_CALL, ORDERED)
                .write(rows(STORED))
                .write(rows("(1,'a',6,'first'), (2,'a',6,'first')"))
                .write(rows("(1,'a',7,'second')"))
                .step(each -> {
                    try (SparkRDDWriteClient<?> client =
                            each.client("hoodie.log.compaction.enable=true;hoodie.log.compaction.blocks.threshold=1")) {
                        client.logCompact(
                                client.scheduleLogCompaction(Option.empty()).get(), true);
                    }
                })
                .write(rows("(2,'a',7,'third')"))
                .step(compact())
                .expect("id,v", "1,second", "2,third", "3,three");
    }

    @Wide
    @Test
    void keepsBothCopiesOfAKeyThatIsStoredTwice() {
        table(ON_CALL, ORDERED)
                .withoutLegacy()
                .write(
                        rows(
                                "(1,'a',5,'first'), (1,'a',8,'second'), (2,'a',5,'first'), (2,'a',5,'second'), (3,'a',5,'')"),
                        INSERT)
                .write(rows("(3,'a',6,'new')"))
                .write(rows("(1,'a',6,'new')"))
                .write(rows("(3,'a',7,'newer')"))
                .step(compact())
                .expect("id,v", "1,new", "1,second", "2,first", "2,second", "3,newer");
    }
}
