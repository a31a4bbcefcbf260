package org.apache.hudi.dataframe.parity;

import static org.apache.hudi.dataframe.parity.harness.Batch.rows;
import static org.apache.hudi.dataframe.parity.harness.Options.BLOOM;
import static org.apache.hudi.dataframe.parity.harness.Options.BUCKET;
import static org.apache.hudi.dataframe.parity.harness.Options.COW;
import static org.apache.hudi.dataframe.parity.harness.Options.DELETE;
import static org.apache.hudi.dataframe.parity.harness.Options.FILE_LISTING;
import static org.apache.hudi.dataframe.parity.harness.Options.GLOBAL_BLOOM;
import static org.apache.hudi.dataframe.parity.harness.Options.GLOBAL_SIMPLE;
import static org.apache.hudi.dataframe.parity.harness.Options.METADATA;
import static org.apache.hudi.dataframe.parity.harness.Options.MOR;
import static org.apache.hudi.dataframe.parity.harness.Options.ORDERED;
import static org.apache.hudi.dataframe.parity.harness.Options.PARTITIONED_RECORD_INDEX;
import static org.apache.hudi.dataframe.parity.harness.Options.RECORD_INDEX;
import static org.apache.hudi.dataframe.parity.harness.Options.ROWS_MOVE;
import static org.apache.hudi.dataframe.parity.harness.Options.ROWS_STAY;
import static org.apache.hudi.dataframe.parity.harness.Options.TIMELINE_SERVER;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_6;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_8;
import static org.apache.hudi.dataframe.parity.harness.Options.secondaryIndex;
import static org.apache.hudi.dataframe.parity.harness.Parity.table;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hudi.dataframe.parity.harness.Batch;
import org.apache.hudi.dataframe.parity.harness.Difference.Kind;
import org.apache.hudi.dataframe.parity.harness.Variants;
import org.apache.hudi.dataframe.parity.harness.Wide;
import org.junit.jupiter.api.Test;

/** Every index, and the metadata table's indexes, which the harness audits after each step. */
class IndexesTest {
    private static final String STORED =
            "(1,'a',5,'stored'), (2,'a',5,'stored'), (3,'a',5,'stored'), (4,'b',5,'stored')";
    private static final String ELSEWHERE =
            "(1,'b',6,'newer'), (2,'b',5,'tie'), (4,'b',6,'same'), (5,'c',1,'first'), (5,'b',2,'second')";
    private static final String COLUMN_STATS = "hoodie.metadata.index.column.stats.enable=true;";

    @Variants(
            always = 2,
            value = {
                GLOBAL_SIMPLE + COW,
                RECORD_INDEX + MOR,
                GLOBAL_SIMPLE + MOR,
                RECORD_INDEX + COW,
                GLOBAL_BLOOM + COW
            })
    void aGlobalIndexMovesRows(String variant) {
        table(ORDERED, ROWS_MOVE, variant)
                .write(rows(STORED))
                .write(rows(ELSEWHERE))
                .expect("id,_path,v", "1,b,newer", "2,b,tie", "3,a,stored", "4,b,same", "5,b,second");
    }

    @Variants({GLOBAL_SIMPLE + COW, RECORD_INDEX + COW, RECORD_INDEX + MOR})
    void aGlobalIndexCanKeepRowsInTheirPartition(String variant) {
        table(ORDERED, ROWS_STAY, variant)
                .write(rows(STORED))
                .write(rows(ELSEWHERE + ", (3,'b',4,'late')"))
                .expect("id,_path,v", "1,a,newer", "2,a,tie", "3,a,stored", "4,b,same", "5,b,second");
    }

    @Variants({GLOBAL_SIMPLE + COW, RECORD_INDEX + COW, GLOBAL_BLOOM + MOR})
    void aGlobalIndexDeletesWhateverPartitionIsGiven(String variant) {
        table(ORDERED, variant)
                .write(rows(STORED))
                .write(rows("(1,'z',1,'any'), (9,'a',1,'unknown')"), DELETE)
                .expect("id", "2", "3", "4");
    }

    @Wide
    @Variants(
            always = 2,
            value = {
                PARTITIONED_RECORD_INDEX + COW,
                BUCKET + MOR,
                PARTITIONED_RECORD_INDEX + MOR,
                BLOOM + MOR,
                BUCKET + COW
            })
    void aPartitionedIndexKeepsAKeyOncePerPartition(String variant) {
        table(ORDERED, variant)
                .write(rows(STORED))
                .write(rows(ELSEWHERE + ", (3,'a',4,'late')"))
                .expect(
                        "id,_path,v",
                        "1,a,stored",
                        "1,b,newer",
                        "2,a,stored",
                        "2,b,tie",
                        "3,a,stored",
                        "4,b,same",
                        "5,b,second",
                        "5,c,first");
    }

    @Wide
    @Test
    void aPartitionedRecordIndexOfSeveralShardsFindsEveryKey() {
        String keys = IntStream.range(0, 20)
                .mapToObj(id -> "(%d,'p%d',1,'old')".formatted(id, id % 2))
                .collect(Collectors.joining(","));
        table(ORDERED, PARTITIONED_RECORD_INDEX, "hoodie.metadata.record.level.index.min.filegroup.count=3")
                .write(rows(keys))
                .write(rows(keys).set("v", "new"))
                .expectCounts("v", "new=20")
                .check(state -> assertThat(state.lastCommit().metadata().getMetadata("hoodie.dataframe.write.summary"))
                        .contains("\"filesMergedByPage\":2,"));
    }

    @Variants({"RECORD_INDEX", "RECORD_LEVEL_INDEX"})
    void aRecordIndexThatWasNeverBuiltGivesWayToASimpleOne(String index) {
        table(ORDERED, "hoodie.index.type=" + index)
                .write(rows(STORED))
                .write(rows("(1,'a',6,'newer'), (2,'b',6,'elsewhere')"))
                .expectCount(index.equals("RECORD_INDEX") ? 4 : 5);
    }

    @Wide
    @Test
    void buildsTheRecordIndexOverATableThatLackedIt() {
        table(ORDERED, FILE_LISTING)
                .write(rows(STORED))
                .write(rows("(1,'a',6,'newer'), (5,'a',1,'new')"), RECORD_INDEX)
                .expectCount(5)
                .expectProperty("hoodie.table.metadata.partitions", "files,record_index");
    }

    @Wide
    @Variants({COW, MOR})
    void keepsASecondaryIndexRight(String type) {
        Batch stored =
                rows("(1,'a',5,'red'), (2,'a',5,'red'), (3,'a',5,'blue')").add("_hoodie_is_deleted boolean", false);
        table(ORDERED, RECORD_INDEX, type)
                .with(secondaryIndex("v"))
                .step(table -> {
                    table.write(stored, "hoodie.metadata.index.secondary.column");
                    table.write(stored.where(row -> false));
                })
                .probing("v = 'red'")
                .write(rows("(1,'a',6,'green'), (3,'a',4,'red'), (4,'b',1,'red'), (5,'a',1,null)")
                        .add("_hoodie_is_deleted boolean", false)
                        .plus(rows("(2,'a',6,'red')").add("_hoodie_is_deleted boolean", true)))
                .expectCounts(Kind.DATA_SKIPPING, "id", "4=1")
                .check(state -> assertThat(state.properties().get("hoodie.table.metadata.partitions"))
                        .contains("secondary_index_idx_v"));
    }

    @Wide
    @Variants({"int", "long", "double"})
    void keepsASecondaryIndexOfNumbersRight(String type) {
        String columns = "id int, p string, ts long, v " + type;
        table(ORDERED, RECORD_INDEX, secondaryIndex("v"))
                .step(table -> {
                    table.write(rows(columns, "(1,'a',5,10), (2,'a',5,20)"), "hoodie.metadata.index.secondary.column");
                    table.write(rows(columns, ""));
                })
                .probing("v = 20")
                .write(rows(columns, "(1,'a',6,20), (2,'a',6,-30), (3,'a',1,20)"))
                .expectCounts(Kind.DATA_SKIPPING, "id", "1=1 3=1");
    }

    @Wide
    @Variants({COW, MOR})
    void keepsAnExpressionIndexRight(String type) {
        table(
                        ORDERED,
                        FILE_LISTING,
                        TIMELINE_SERVER,
                        type,
                        "hoodie.write.lock.provider=org.apache.hudi.client.transaction.lock.InProcessLockProvider")
                .write(rows("(1,'a',5,'Red'), (2,'b',5,'Blue')"))
                .sql(
                        "create table $table using hudi location '$path'",
                        "create index lowered on $table using column_stats(v) options (expr = 'lower')")
                .probing("lower(v) = 'yellow'")
                .write(rows("(1,'a',6,'YELLOW'), (3,'c',1,'Yellow')"))
                .expectCounts(Kind.DATA_SKIPPING, "id", "1=1 3=1")
                .check(state -> assertThat(state.properties().get("hoodie.table.metadata.partitions"))
                        .contains("expr_index_lowered"));
    }

    @Wide
    @Variants({
        MOR,
        COW + BLOOM + "hoodie.metadata.index.bloom.filter.enable=true;hoodie.bloom.index.use.metadata=true",
        COW + VERSION_6,
        MOR + VERSION_8
    })
    void keepsColumnStatsRight(String variant) {
        table(ORDERED, METADATA, COLUMN_STATS, variant)
                .write(rows(STORED))
                .probing("ts > 5 or v is null")
                .write(rows("(1,'a',9,'zzz'), (4,'b',5,null), (5,'c',1,'aaa')"))
                .expectCounts(Kind.DATA_SKIPPING, "id", "1=1 4=1");
    }
}
