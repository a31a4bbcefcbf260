package org.apache.hudi.dataframe.rehearsal;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hudi.dataframe.rehearsal.RowComparison.Copies;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;

/** Rows on the driver, which the rehearsal's comparison takes here without a Spark job. */
public record CollectedRows(StructType schema, List<Row> rows) {
    public RowComparison against(CollectedRows actual) {
        List<String> columns = SchemaComparison.sharedColumns(schema, actual.schema);
        Map<String, Copies> copies = new HashMap<>();
        count(columns, Copies.EXPECTED_ONCE, copies);
        actual.count(columns, Copies.ACTUAL_ONCE, copies);
        RowComparison.Totals totals = new RowComparison.Totals();
        copies.forEach(totals::add);
        return new RowComparison(schema, actual.schema, totals);
    }

    private void count(List<String> columns, Copies once, Map<String, Copies> copies) {
        RowText text = new RowText(schema, columns);
        var toCatalyst = CatalystTypeConverters.createToCatalystConverter(schema);
        rows.forEach(row -> copies.merge(text.of((InternalRow) toCatalyst.apply(row)), once, Copies::plus));
    }
}
