package org.apache.hudi.dataframe.parity.upstream;

import static org.apache.hudi.dataframe.parity.harness.Options.TIME_BASED;
import static org.apache.hudi.dataframe.parity.harness.Options.key;
import static org.apache.hudi.dataframe.parity.harness.Options.keyGenerator;
import static org.apache.hudi.dataframe.parity.harness.Options.ordering;
import static org.apache.hudi.dataframe.parity.harness.Options.partition;
import static org.apache.hudi.dataframe.parity.harness.Parity.bareTable;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.dataframe.parity.harness.Batch;
import org.apache.hudi.dataframe.parity.harness.Parity;
import org.apache.hudi.dataframe.parity.harness.Table;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;

/** Rows and options in the shape that Hudi's data source suites use. */
final class Trips {
    // One folder level, since each further level adds Spark jobs to every listing.
    static final String P1 = "2016-03-15";
    static final String P2 = "2015-03-16";
    static final String P3 = "2015-03-17";

    static final String TRIP_KEYS = key("_row_key") + partition("partition") + ordering("timestamp");
    static final String CONFLICT = "Config conflict";
    static final String DATE_STRINGS = keyGenerator("TimestampBased")
            + TIME_BASED + "timestamp.type=DATE_STRING;"
            + TIME_BASED + "input.dateformat=yyyy-MM-dd;"
            + TIME_BASED + "output.dateformat=yyyy/MM/dd;"
            + TIME_BASED + "timezone=GMT+8:00;";

    private static final StructType SCHEMA = StructType.fromDDL("_row_key string, partition string, timestamp long,"
            + " rider string, driver string, current_ts long, begin_lat double, end_lon double,"
            + " fare struct<amount:double,currency:string>, tip_history array<struct<amount:double,currency:string>>,"
            + " city_to_state map<string,string>, _hoodie_is_deleted boolean");

    private Trips() {}

    static Parity tripTable(String... options) {
        return bareTable(TRIP_KEYS, "hoodie.partition.metafile.use.base.format=true")
                .with(options);
    }

    /** The trips numbered from {@code from} up to but not including {@code to}, dealt to P1, P2 and P3 in turn. */
    static Batch trips(int from, int to) {
        return Batch.of(SCHEMA, IntStream.range(from, to).mapToObj(i -> new Object[] {
            "trip-" + i,
            List.of(P1, P2, P3).get(i % 3),
            10L,
            "first",
            "driver-" + i % 2,
            1_700_000_000_000L,
            i / 7.0,
            -i / 3.0,
            RowFactory.create(i * 1.5, "USD"),
            Scala.seqOf(RowFactory.create(i * 0.1, "USD")),
            Scala.map(Map.of("LA", "CA")),
            false
        }));
    }

    static Batch updates(int from, int to, String rider) {
        return trips(from, to).set("rider", rider);
    }

    /** Turns partitions such as {@code 2016-03-15} into {@code 2016/03/15}. */
    static Batch slashed(Batch trips) {
        return trips.compute("partition", row -> row.<String>getAs("partition").replace('-', '/'));
    }

    static String epochMillisAs(String format) {
        return TIME_BASED + "timestamp.type=EPOCHMILLISECONDS;" + TIME_BASED + "output.dateformat=" + format + ";";
    }

    /** Turns the last commit back into one that is still in flight. */
    static void forgetLastCommit(Table table) {
        HoodieTableMetaClient meta = table.metaClient();
        meta.getActiveTimeline()
                .deleteInstantFileIfExists(
                        meta.getCommitsTimeline().lastInstant().get());
    }
}
