package org.apache.hudi.dataframe.benchmark;

import static org.apache.spark.sql.functions.col;

import io.trino.tpch.Distributions;
import io.trino.tpch.LineItem;
import io.trino.tpch.LineItemGenerator;
import io.trino.tpch.TextPool;
import java.math.BigDecimal;
import java.sql.Date;
import java.time.LocalDate;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** TPC-H's {@code lineitem}, at the scale that gives about this many rows. */
record LineItems(long rows) implements Source {
    private static final double ROWS_AT_SCALE_ONE = 6_000_000;
    private static final int PARTS = 4;

    /** The generator's default pool of comment text is 300 MB, which takes long to fill. */
    private static final int TEXT_POOL_BYTES = 8 << 20;

    private static final String SCHEMA = """
            l_orderkey BIGINT, l_linenumber INT, l_partkey BIGINT, l_suppkey BIGINT, l_quantity DECIMAL(12, 2),
            l_extendedprice DECIMAL(12, 2), l_discount DECIMAL(12, 2), l_tax DECIMAL(12, 2), l_returnflag STRING,
            l_linestatus STRING, l_shipdate DATE, l_commitdate DATE, l_receiptdate DATE, l_shipinstruct STRING,
            l_shipmode STRING, l_comment STRING""";

    @Override
    public Layout layout() {
        return new Layout(List.of("l_orderkey", "l_linenumber"), "ship_year", "revision", true);
    }

    @Override
    public Rows table() {
        return new Rows(
                "lineitem-" + rows + "-table",
                spark -> generate(spark)
                        .selectExpr(
                                "*",
                                "string(year(l_shipdate)) AS ship_year",
                                "0L AS revision",
                                "false AS " + Layout.DELETE_MARKER)
                        .repartition(col("ship_year"))
                        .sortWithinPartitions("ship_year", "l_orderkey", "l_linenumber"));
    }

    /** Of every hundred orders, one is deleted, one is new, and five are returned. */
    Rows refresh() {
        return new Rows(
                "lineitem-" + rows + "-refresh",
                spark -> generate(spark)
                        .selectExpr("*", "pmod(xxhash64(l_orderkey), 100) AS lot")
                        .where("lot < 7")
                        .selectExpr(
                                // TPC-H uses 8 of every 32 order keys and leaves the gaps to its refresh.
                                "IF(lot = 1, l_orderkey + 8, l_orderkey) AS l_orderkey",
                                "l_linenumber",
                                "l_partkey",
                                "l_suppkey",
                                "l_quantity",
                                "l_extendedprice",
                                "l_discount",
                                "l_tax",
                                "IF(lot > 1, 'R', l_returnflag) AS l_returnflag",
                                "IF(lot > 1, 'F', l_linestatus) AS l_linestatus",
                                "l_shipdate",
                                "l_commitdate",
                                "IF(lot > 1, date_add(l_receiptdate, 7), l_receiptdate) AS l_receiptdate",
                                "l_shipinstruct",
                                "l_shipmode",
                                "IF(lot > 1, concat('returned: ', l_comment), l_comment) AS l_comment",
                                "string(year(l_shipdate)) AS ship_year",
                                "1L AS revision",
                                "lot = 0 AS " + Layout.DELETE_MARKER));
    }

    private Dataset<Row> generate(SparkSession spark) {
        double scale = rows / ROWS_AT_SCALE_ONE;
        return spark.createDataFrame(
                JavaSparkContext.fromSparkContext(spark.sparkContext())
                        .parallelize(IntStream.rangeClosed(1, PARTS).boxed().toList(), PARTS)
                        .flatMap(part -> generate(scale, part)),
                StructType.fromDDL(SCHEMA));
    }

    private static Iterator<Row> generate(double scale, int part) {
        LineItemGenerator items =
                new LineItemGenerator(scale, part, PARTS, Distributions.getDefaultDistributions(), Comments.POOL);
        return StreamSupport.stream(items.spliterator(), false)
                .map(LineItems::row)
                .iterator();
    }

    private static Row row(LineItem item) {
        return RowFactory.create(
                item.getOrderKey(),
                item.getLineNumber(),
                item.getPartKey(),
                item.getSupplierKey(),
                BigDecimal.valueOf(item.getQuantity()),
                BigDecimal.valueOf(item.getExtendedPriceInCents(), 2),
                BigDecimal.valueOf(item.getDiscountPercent(), 2),
                BigDecimal.valueOf(item.getTaxPercent(), 2),
                item.getReturnFlag(),
                item.getStatus(),
                date(item.getShipDate()),
                date(item.getCommitDate()),
                date(item.getReceiptDate()),
                item.getShipInstructions(),
                item.getShipMode(),
                item.getComment());
    }

    private static Date date(int epochDay) {
        return Date.valueOf(LocalDate.ofEpochDay(epochDay));
    }

    /** Filled on first use. */
    private static final class Comments {
        static final TextPool POOL = new TextPool(TEXT_POOL_BYTES, Distributions.getDefaultDistributions());

        private Comments() {}
    }
}
