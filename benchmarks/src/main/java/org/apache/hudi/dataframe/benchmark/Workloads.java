package org.apache.hudi.dataframe.benchmark;

import static org.apache.hudi.dataframe.benchmark.HudiSetup.BUCKET_INDEX;
import static org.apache.hudi.dataframe.benchmark.HudiSetup.CHANGE_CAPTURE;
import static org.apache.hudi.dataframe.benchmark.HudiSetup.COMPACTED_BY_CALL;
import static org.apache.hudi.dataframe.benchmark.HudiSetup.COPY_ON_WRITE;
import static org.apache.hudi.dataframe.benchmark.HudiSetup.GLOBAL_SIMPLE;
import static org.apache.hudi.dataframe.benchmark.HudiSetup.LOGS_ONLY;
import static org.apache.hudi.dataframe.benchmark.HudiSetup.MERGE_ON_READ;
import static org.apache.hudi.dataframe.benchmark.HudiSetup.PARTIAL_UPDATES;
import static org.apache.hudi.dataframe.benchmark.HudiSetup.RECORD_INDEX;
import static org.apache.hudi.dataframe.benchmark.HudiSetup.SNAPPY;
import static org.apache.hudi.dataframe.benchmark.HudiSetup.SORTED_CLUSTERS;
import static org.apache.hudi.dataframe.benchmark.HudiSetup.ZSTD;
import static org.apache.hudi.dataframe.benchmark.Operation.BULK_LOAD;
import static org.apache.hudi.dataframe.benchmark.Operation.CLUSTERING;
import static org.apache.hudi.dataframe.benchmark.Operation.COLD_UPSERT;
import static org.apache.hudi.dataframe.benchmark.Operation.COMPACTION;
import static org.apache.hudi.dataframe.benchmark.Operation.CYCLE;
import static org.apache.hudi.dataframe.benchmark.Operation.LOAD;
import static org.apache.hudi.dataframe.benchmark.Operation.MICRO_BATCH;
import static org.apache.hudi.dataframe.benchmark.Operation.SQL_MERGE;
import static org.apache.hudi.dataframe.benchmark.Operation.SQL_UPDATE;
import static org.apache.hudi.dataframe.benchmark.Operation.UPSERT;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** The catalogue of workloads. */
final class Workloads {
    static final int DEFAULT_ROWS = 2_000_000;
    static final List<String> PUBLISHED = List.of(
            "spread",
            "narrow",
            "tpch",
            "heavy",
            "tiny",
            "load",
            "spread-400",
            "spread-record-index",
            "spread-logs",
            "tiny-logs",
            "spread-snappy",
            "spread-zstd",
            "spread-cold",
            "spread-10x",
            "cycle",
            "compaction",
            "bulk",
            "cluster",
            "cluster-sorted",
            "spread-partial",
            "spread-cdc",
            "merge-joined");

    /** The hot partition of {@code skew} gets about 60 bytes per row of the table, which makes this four files. */
    private static final int SKEW_FILE_BYTES_PER_TABLE_ROW = 16;

    /** Well above the bloom filter that every base file carries. */
    private static final int LEAST_FILE_BYTES = 2 << 20;

    private static final Set<Engine> HUDI = EnumSet.of(Engine.NATIVE, Engine.LEGACY);
    private static final Set<Engine> TABLES = with(with(HUDI, Engine.DELTA), Engine.ICEBERG);
    private static final Set<Engine> ALL = with(TABLES, Engine.PARQUET);
    private static final Set<Engine> NATIVE = EnumSet.of(Engine.NATIVE);

    private Workloads() {}

    private static Set<Engine> with(Set<Engine> engines, Engine more) {
        Set<Engine> all = EnumSet.copyOf(engines);
        all.add(more);
        return all;
    }

    static List<String> names() {
        return at(DEFAULT_ROWS).stream().map(Workload::name).toList();
    }

    static Workload named(String name, long rows) {
        return at(rows).stream()
                .filter(workload -> workload.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    static List<Workload> at(long rows) {
        Events events = new Events(rows);
        Events tenth = new Events(rows / 10);
        Events tenfold = new Events(rows * 10);
        Events wide = Events.wide(rows);
        Events many = new Events(rows, 400);
        Source scattered = new SmallFiles(events);
        LineItems lineItems = new LineItems(rows);
        Rows spread = events.spread();
        Rows fixedKeys = tenth.updates(Math.max(1, rows / 200));
        HudiSetup smallFiles = HudiSetup.withFileSize(Math.max(LEAST_FILE_BYTES, rows * SKEW_FILE_BYTES_PER_TABLE_ROW));
        return List.of(
                new Workload(
                        "spread",
                        "8% of the keys with every column changed, 1.5% new keys, a few duplicates",
                        events,
                        spread,
                        UPSERT,
                        COPY_ON_WRITE,
                        EnumSet.complementOf(EnumSet.of(Engine.LEGACY_BYTE_COPY))),
                new Workload(
                        "narrow",
                        "8% of the keys, whole rows in which two columns differ",
                        events,
                        events.narrow(),
                        UPSERT,
                        COPY_ON_WRITE,
                        ALL),
                new Workload(
                        "tpch",
                        "TPC-H lineitem: 5% of the orders changed, 1% deleted, 1% new",
                        lineItems,
                        lineItems.refresh(),
                        UPSERT,
                        COPY_ON_WRITE,
                        ALL),
                new Workload(
                        "heavy",
                        "50% of the keys, and 25% new keys",
                        events,
                        events.heavy(),
                        UPSERT,
                        COPY_ON_WRITE,
                        ALL),
                new Workload(
                        "tiny", "1,000 keys in one partition", events, events.tiny(), UPSERT, COPY_ON_WRITE, TABLES),
                new Workload(
                        "load",
                        "the whole table, by insert, into an empty path",
                        events,
                        events.table(),
                        LOAD,
                        COPY_ON_WRITE,
                        ALL),
                new Workload(
                        "spread-400", "spread over 400 partitions", many, many.spread(), UPSERT, COPY_ON_WRITE, TABLES),
                new Workload(
                        "spread-record-index",
                        "spread with the record index",
                        events,
                        spread,
                        UPSERT,
                        RECORD_INDEX,
                        HUDI),
                new Workload(
                        "spread-logs",
                        "spread as log appends, against deletion vectors",
                        events,
                        spread,
                        UPSERT,
                        LOGS_ONLY,
                        TABLES),
                new Workload(
                        "tiny-logs",
                        "tiny as log appends, against deletion vectors",
                        events,
                        events.tiny(),
                        UPSERT,
                        LOGS_ONLY,
                        TABLES),
                new Workload("spread-snappy", "spread with snappy", events, spread, UPSERT, SNAPPY, HUDI),
                new Workload("spread-zstd", "spread with zstd", events, spread, UPSERT, ZSTD, HUDI),
                new Workload(
                        "spread-cold",
                        "spread as the first write of a JVM",
                        events,
                        spread,
                        COLD_UPSERT,
                        COPY_ON_WRITE,
                        HUDI),
                new Workload(
                        "spread-10x",
                        "spread at ten times the rows",
                        tenfold,
                        tenfold.spread(),
                        UPSERT,
                        COPY_ON_WRITE,
                        NATIVE),
                new Workload(
                        "cycle",
                        "five log appends of the same 2% of the keys, and their inline compaction",
                        events,
                        events.cycle(),
                        CYCLE,
                        LOGS_ONLY,
                        HUDI),
                new Workload(
                        "compaction",
                        "the compaction of those five logs alone, by CALL",
                        events,
                        events.cycle(),
                        COMPACTION,
                        COMPACTED_BY_CALL,
                        HUDI),
                new Workload(
                        "bulk",
                        "the whole table, by bulk_insert, into an empty path",
                        events,
                        events.table(),
                        BULK_LOAD,
                        COPY_ON_WRITE,
                        ALL),
                new Workload(
                        "cluster",
                        "clustering of 200 small files, by CALL",
                        scattered,
                        List.of(),
                        CLUSTERING,
                        COPY_ON_WRITE,
                        with(HUDI, Engine.LEGACY_BYTE_COPY)),
                new Workload(
                        "cluster-sorted",
                        "cluster with one sort column",
                        scattered,
                        List.of(),
                        CLUSTERING,
                        SORTED_CLUSTERS,
                        HUDI),
                new Workload(
                        "spread-partial",
                        "spread as partial updates, with most columns null",
                        events,
                        events.partial(),
                        UPSERT,
                        PARTIAL_UPDATES,
                        HUDI),
                new Workload("spread-cdc", "spread with change capture", events, spread, UPSERT, CHANGE_CAPTURE, HUDI),
                new Workload("spread-mor", "spread on merge-on-read", events, spread, UPSERT, MERGE_ON_READ, HUDI),
                new Workload(
                        "heavy-mor", "heavy on merge-on-read", events, events.heavy(), UPSERT, MERGE_ON_READ, HUDI),
                new Workload(
                        "spread-bucket",
                        "spread with the bucket index, two buckets",
                        events,
                        spread,
                        UPSERT,
                        BUCKET_INDEX,
                        HUDI),
                new Workload(
                        "spread-global-simple",
                        "spread with GLOBAL_SIMPLE",
                        events,
                        spread,
                        UPSERT,
                        GLOBAL_SIMPLE,
                        HUDI),
                new Workload(
                        "lookup-small",
                        "0.5% of the row count as keys, against a record index of a tenth of the rows",
                        tenth,
                        fixedKeys,
                        UPSERT,
                        RECORD_INDEX,
                        NATIVE),
                new Workload(
                        "lookup-large",
                        "the same batch against a record index of all the rows",
                        events,
                        fixedKeys,
                        UPSERT,
                        RECORD_INDEX,
                        NATIVE),
                new Workload(
                        "skew",
                        "50% new keys, 80% of them in one partition; updates to two large files",
                        events,
                        events.skew(),
                        UPSERT,
                        smallFiles,
                        with(HUDI, Engine.NATIVE_SHUFFLE_STATS)),
                new Workload(
                        "wide",
                        "spread over partitions of 1,000 rows",
                        wide,
                        wide.spread(),
                        UPSERT,
                        COPY_ON_WRITE,
                        HUDI),
                new Workload(
                        "merge-joined",
                        "spread by a MERGE INTO that has to join its target",
                        events,
                        spread,
                        Operation.JOINED_MERGE,
                        COPY_ON_WRITE,
                        EnumSet.of(Engine.NATIVE, Engine.DELTA, Engine.ICEBERG)),
                new Workload("merge", "spread by SQL MERGE INTO", events, spread, SQL_MERGE, COPY_ON_WRITE, TABLES),
                new Workload(
                        "update",
                        "SQL UPDATE of one column in 8% of the rows",
                        events,
                        spread,
                        SQL_UPDATE,
                        COPY_ON_WRITE,
                        TABLES),
                new Workload(
                        "stream",
                        "one streaming micro-batch of 10,000 keys on merge-on-read",
                        events,
                        events.updates(Math.min(10_000, rows / 2)),
                        MICRO_BATCH,
                        MERGE_ON_READ,
                        HUDI));
    }
}
