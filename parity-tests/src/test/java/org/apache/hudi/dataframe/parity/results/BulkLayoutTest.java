package org.apache.hudi.dataframe.parity.results;

import static org.apache.hudi.dataframe.parity.harness.Batch.rows;
import static org.apache.hudi.dataframe.parity.harness.Options.BUCKET;
import static org.apache.hudi.dataframe.parity.harness.Options.BULK_INSERT;
import static org.apache.hudi.dataframe.parity.harness.Options.COW;
import static org.apache.hudi.dataframe.parity.harness.Options.MOR;
import static org.apache.hudi.dataframe.parity.harness.Options.ORDERED;
import static org.apache.hudi.dataframe.parity.harness.Options.UPSERT;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_6;
import static org.apache.hudi.dataframe.parity.harness.Options.key;
import static org.apache.hudi.dataframe.parity.results.UserTable.LEAN;
import static org.apache.hudi.dataframe.parity.results.UserTable.LEGACY;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.dataframe.parity.harness.Variants;
import org.apache.hudi.dataframe.parity.harness.Wide;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which file each row of a {@code bulk_insert} goes to, and who writes it. */
class BulkLayoutTest {
    private static final String SORT = "hoodie.bulkinsert.sort.mode=";
    private static final String PARTITIONS = "p = 'a' or p = 'b'";
    private static final AtomicInteger EVALUATED = new AtomicInteger();

    /** Three tasks, in each of which two partitions take turns and the keys are in no order. */
    private static Dataset<Row> scattered(UserTable table, int count) {
        return table.spark()
                .range(0, count, 1, 3)
                .selectExpr("md5(string(id)) id", "if(id % 2 = 0, 'a', 'b') p", "id n");
    }

    @ParameterizedTest
    @CsvSource({
        "NONE, 6",
        "PARTITION_SORT, 6",
        "PARTITION_PATH_REPARTITION, 2",
        "PARTITION_PATH_REPARTITION_AND_SORT, 2"
    })
    void eachTaskOrEachPartitionHasItsFile(String mode, int files) {
        UserTable table = new UserTable(LEAN, BULK_INSERT, SORT + mode);
        table.writer(scattered(table, 300)).save();

        assertThat(table.summary().expectByPages().figure("filesCreated")).isEqualTo(files);
        Collection<List<String>> keys = keysByFile(table, PARTITIONS);
        assertThat(keys).hasSize(files).allSatisfy(file -> assertThat(file).hasSize(300 / files));
        if (mode.equals("PARTITION_SORT")) {
            assertThat(keys).allSatisfy(file -> assertThat(file).isSorted());
        }
    }

    @Variants({"spark.sql.adaptive.enabled=true", "spark.sql.adaptive.enabled=false"})
    void aGlobalSortReadsItsInputOnceAndLeavesDisjointRanges(String setting) {
        UserTable table = new UserTable(
                        LEAN,
                        BULK_INSERT,
                        SORT + "GLOBAL_SORT",
                        "hoodie.bulkinsert.shuffle.parallelism=4",
                        "hoodie.parquet.max.file.size=131072")
                .sql("set " + setting);
        EVALUATED.set(0);
        UDF1<Long, String> random = n -> UUID.randomUUID() + "/" + EVALUATED.incrementAndGet();

        table.writer(scattered(table, 20_000)
                        .withColumn(
                                "id",
                                functions
                                        .udf(random, DataTypes.StringType)
                                        .asNondeterministic()
                                        .apply(functions.col("n"))))
                .save();

        assertThat(EVALUATED).hasValue(20_000);
        assertThat(table.read()
                        .where("id = _hoodie_record_key")
                        .select("n")
                        .distinct()
                        .count())
                .isEqualTo(20_000);
        for (String partition : List.of("p = 'a'", "p = 'b'")) {
            Collection<List<String>> files = keysByFile(table, partition);
            assertThat(files.size()).isGreaterThan(1);
            assertThat(files.stream()
                            .sorted(Comparator.comparing(file -> file.get(0)))
                            .flatMap(List::stream)
                            .toList())
                    .hasSize(10_000)
                    .isSorted();
        }
    }

    @Wide
    @Variants({
        "NONE",
        "PARTITION_SORT",
        "GLOBAL_SORT",
        "PARTITION_PATH_REPARTITION",
        "PARTITION_PATH_REPARTITION_AND_SORT"
    })
    void filesEndAtTheSizeAskedFor(String mode) {
        long size = 256 * 1024;
        UserTable table = new UserTable(LEAN, BULK_INSERT, SORT + mode, "hoodie.parquet.max.file.size=" + size);
        table.writer(scattered(table, 100_000)).save();

        List<Long> sizes = table.lastCommit().getWriteStats().stream()
                .map(HoodieWriteStat::getFileSizeInBytes)
                .toList();
        assertThat(sizes).allMatch(bytes -> bytes < 1.25 * size);
        assertThat(sizes).filteredOn(bytes -> bytes > 0.75 * size).hasSizeGreaterThan(sizes.size() / 2);
        assertThat(table.read().select("n").distinct().count())
                .isEqualTo(table.read().count())
                .isEqualTo(100_000);
    }

    @Wide
    @Test
    void aTaskWritesManyPartitionsWhoseRowsTakeTurns() {
        UserTable table = new UserTable(LEAN, BULK_INSERT);
        table.writer(table.spark().range(0, 900, 1, 1).selectExpr("id", "string(id % 300) p"))
                .save();

        assertThat(table.summary().figure("filesCreated")).isEqualTo(300);
        assertThat(table.read()
                        .where("p = string(id % 300)")
                        .select("id")
                        .distinct()
                        .count())
                .isEqualTo(900);
    }

    @Variants(
            always = 2,
            value = {"|2", ", " + SORT + "'NONE'|6", ", hoodie.index.type='BUCKET', hoodie.bucket.index.num.buckets=2|4"
            })
    void aTableCreatedFromAQueryHasFewFilesUnlessAskedOtherwise(String variant) {
        String[] values = variant.split("\\|", -1);
        UserTable table = new UserTable().sql("set hoodie.metadata.enable=false");
        scattered(table, 300).select("id", "n", "p").createOrReplaceTempView("scattered");

        table.sql("CREATE TABLE $table USING hudi PARTITIONED BY (p) LOCATION '$path' TBLPROPERTIES (primaryKey='id'"
                + values[0] + ") AS SELECT * FROM scattered");

        assertThat(table.lastCommit().getOperationType()).isEqualTo(WriteOperationType.BULK_INSERT);
        assertThat(table.summary().figure("filesCreated")).isEqualTo(Long.parseLong(values[1]));
        assertThat(table.read().count()).isEqualTo(300);
    }

    /** The legacy writer would give the bucket a second file group, and no later write could go on. */
    @Variants({COW, MOR, MOR + VERSION_6, COW + "hoodie.table.cdc.enabled=true", COW + SORT + "GLOBAL_SORT"})
    void aBucketKeepsItsOneFileGroup(String variant) {
        UserTable table = new UserTable(LEAN, ORDERED, BUCKET, "hoodie.bucket.index.num.buckets=1", variant)
                .write(rows("(1,'a',1,'stored'), (2,'a',1,'stored')"))
                .write(rows("(3,'a',1,'bulk'), (4,'a',1,'bulk'), (5,'b',1,'bulk')"), BULK_INSERT)
                .expectByPages()
                .write(rows("(1,'a',2,'new'), (3,'a',2,'new')"), LEGACY)
                .expect("id,v", "1,new", "2,stored", "3,new", "4,bulk", "5,bulk");

        assertThat(UserTable.text(table.read().where("p = 'a'"), "_file").stream()
                        .map(name -> name.split("_", -1)[0])
                        .distinct())
                .hasSize(1);
    }

    /** A log holds one version of a key, and no delete marker. */
    @Wide
    @Variants({COW + "|1,[1] 1,[] 2,[2,null] 3,null", MOR + "|1,[] 2,[2,null]"})
    void aUsedBucketTakesTheRowsThatOnlyABulkInsertStores(String variant) {
        String[] values = variant.split("\\|", -1);
        String columns = "id int, p string, l array<int>, _hoodie_is_deleted boolean";
        new UserTable(LEAN, BUCKET, "hoodie.bucket.index.num.buckets=1", BULK_INSERT, values[0])
                .write(rows(columns, "(1,'a',array(1),false)"), UPSERT)
                .write(rows(columns, "(2,'a',array(2,null),false), (3,'a',null,true), (1,'a',array(),false)"))
                .expect("id,l", values[1].split(" ", -1));
    }

    @Test
    void narrowIntegersReadBack() {
        new UserTable(LEAN, BULK_INSERT, key("id,s"))
                .write(rows("id int, p string, s short, b byte", "(1,'a',-3,4)"))
                .expect("_key,s,b", "id:1,s:-3,-3,4");
    }

    @Test
    void aMergeOnReadTableStartsWithADeltaCommit() {
        UserTable table = new UserTable(LEAN, MOR, BULK_INSERT).write(rows("(1,'a',1,'one')"));

        assertThat(table.metaClient().getActiveTimeline().getInstants())
                .extracting(HoodieInstant::getAction)
                .containsExactly("deltacommit");
    }

    @Variants({
        "hoodie.bulkinsert.user.defined.partitioner.class=org.apache.hudi.execution.bulkinsert.RowCustomColumnsSortPartitioner;"
                + "hoodie.bulkinsert.user.defined.partitioner.sort.columns=v",
        "hoodie.index.type=INMEMORY"
    })
    void whatTheNativeWriterCannotRunStaysHudisBulkInsert(String options) {
        UserTable table = new UserTable(LEAN, BULK_INSERT, options).write(rows("(1,'a',1,'z'), (2,'a',1,'y')"));

        assertThat(table.lastCommit().getOperationType()).isEqualTo(WriteOperationType.BULK_INSERT);
        assertThat(Summary.of(table.lastCommit())).isEmpty();
        table.expect("id,v", "1,z", "2,y");
    }

    /** In the order in which each file holds them. */
    private static Collection<List<String>> keysByFile(UserTable table, String filter) {
        return table.read().where(filter).select("_hoodie_file_name", "_hoodie_record_key").collectAsList().stream()
                .collect(Collectors.groupingBy(
                        row -> row.getString(0), Collectors.mapping(row -> row.getString(1), Collectors.toList())))
                .values();
    }
}
