package org.apache.hudi.dataframe.ingest.transform;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.not;

import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.dataframe.ingest.source.Inputs;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * Puts what a transformer makes of the change feeds' deletes before the rest of its result, as if they had come in an
 * earlier round. Otherwise a shuffle could put a moved row before its own delete. Sorting the result would not do, since
 * it does not tell a feed's delete from another source's, which must keep its place.
 */
public final class DeletesFirst {
    private static final String DELETED = HoodieRecord.HOODIE_IS_DELETED_FIELD;

    private DeletesFirst() {}

    public static Dataset<Row> transform(Inputs inputs, Function<Map<String, Dataset<Row>>, Dataset<Row>> transformer) {
        Map<String, Dataset<Row>> views = inputs.byName();
        Dataset<Row> whole = transformer.apply(views);
        Set<String> feeds = inputs.changeFeeds();
        if (Stream.of(whole.columns()).noneMatch(DELETED::equalsIgnoreCase)
                || feeds.stream()
                        .allMatch(feed -> Objects.requireNonNull(views.get(feed))
                                .where(col(DELETED))
                                .isEmpty())) {
            return whole;
        }
        Dataset<Row> deletes = transformer.apply(
                inputs.byName((name, rows) -> feeds.contains(name) ? rows.where(col(DELETED)) : rows.limit(0)));
        Dataset<Row> rest = transformer.apply(
                inputs.byName((name, rows) -> feeds.contains(name) ? rows.where(not(col(DELETED))) : rows));
        return deletes.unionByName(rest);
    }
}
