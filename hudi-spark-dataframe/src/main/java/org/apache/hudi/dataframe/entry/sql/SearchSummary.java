package org.apache.hudi.dataframe.entry.sql;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hudi.dataframe.rows.schema.RowFunction;
import org.apache.hudi.dataframe.shim.Catalyst;
import org.apache.hudi.dataframe.table.HashFilter;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** What some rows look for in a table, gathered in one job without a shuffle. A plain class, for Kryo. */
final class SearchSummary implements Serializable {
    private static final long serialVersionUID = 1L;

    /** The driver takes no more hashes than this, in equal shares from the tasks. */
    private static final int MOST_HASHES = 8_000_000;

    private final ArrayList<HashSet<@Nullable String>> values = new ArrayList<>();
    private int @Nullable [] hashes;
    private long rows;

    private SearchSummary(int columns) {
        Stream.generate(HashSet<@Nullable String>::new).limit(columns).forEach(values::add);
    }

    /** @param columns few distinct values are expected of each */
    static SearchSummary of(Dataset<Row> rows, Optional<Column> key, List<Column> columns) {
        Stream<Column> texts = columns.stream().map(column -> column.cast(DataTypes.StringType));
        JavaRDD<Row> slim = rows.select(
                        Stream.concat(Stream.of(key.map(functions::hash).orElse(functions.lit(0))), texts)
                                .toArray(Column[]::new))
                .toJavaRDD();
        int width = columns.size();
        int share = key.isEmpty() ? 0 : MOST_HASHES / Math.max(1, slim.getNumPartitions());
        List<SearchSummary> tasks = slim.mapPartitions(
                        part -> List.of(ofTask(part, width, share)).iterator())
                .collect();
        SearchSummary all = new SearchSummary(width);
        for (SearchSummary task : tasks) {
            all.rows += task.rows;
            IntStream.range(0, width).forEach(i -> all.values.get(i).addAll(task.values.get(i)));
        }
        if (tasks.stream().allMatch(task -> task.hashes != null)) {
            all.hashes = tasks.stream()
                    .flatMapToInt(task -> Arrays.stream(Objects.requireNonNull(task.hashes)))
                    .toArray();
        }
        return all;
    }

    private static SearchSummary ofTask(Iterator<Row> rows, int width, int mostHashes) {
        SearchSummary task = new SearchSummary(width);
        IntStream.Builder hashes = IntStream.builder();
        rows.forEachRemaining(row -> {
            if (task.rows++ < mostHashes) {
                hashes.add(row.getInt(0));
            }
            for (int i = 0; i < width; i++) {
                task.values.get(i).add(row.getString(i + 1));
            }
        });
        task.hashes = task.rows > mostHashes ? null : hashes.build().toArray();
        return task;
    }

    long rows() {
        return rows;
    }

    /** The distinct values of the column at this position, as text. */
    Set<@Nullable String> values(int column) {
        return values.get(column);
    }

    /** True for each key of the rows, and for few others unless there were too many. */
    Column mayHave(Column key) {
        return hashes == null
                ? functions.lit(true)
                : Catalyst.column(new MayContain(HashFilter.of(hashes))
                        .call(Catalyst.expression(functions.hash(key)), DataTypes.BooleanType));
    }

    private record MayContain(HashFilter filter) implements RowFunction {
        @Override
        public Object apply(Object hash) {
            return filter.mayContain((Integer) hash);
        }

        @Override
        public String toString() {
            return "may_be_wanted";
        }
    }
}
