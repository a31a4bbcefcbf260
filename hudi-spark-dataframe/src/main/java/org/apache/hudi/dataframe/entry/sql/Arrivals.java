package org.apache.hudi.dataframe.entry.sql;

import static org.apache.hudi.dataframe.entry.sql.TargetScans.KEY;
import static org.apache.hudi.dataframe.entry.sql.TargetScans.PATH;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count_if;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.max;
import static org.apache.spark.sql.functions.min;
import static org.apache.spark.sql.functions.not;
import static org.apache.spark.sql.functions.struct;
import static org.apache.spark.sql.functions.sum;
import static org.apache.spark.sql.functions.when;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.hudi.dataframe.accounting.AffectedRows;
import org.apache.hudi.dataframe.plan.Input;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.dataframe.shim.Catalyst;
import org.apache.hudi.exception.HoodieException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.expressions.WindowSpec;

/**
 * Finds a place for the rows that a statement brings into a partition, by inserting or by moving them. A move becomes a
 * delete and an insert, a key that is deleted and arrives again becomes an update, and a key that would be stored twice
 * is refused.
 */
record Arrivals(Target target, TargetScans scans, HeldRows held) {
    private static final String ARRIVES = "_hoodie_merge_arrives";
    private static final String COPIES = "_hoodie_merge_copies";
    private static final String SUCCEEDED = "_hoodie_merge_succeeded";
    private static final String PREDECESSOR = "_hoodie_merge_predecessor";

    /** What the key of an inserted row may collide with. A moved row's may collide with any. */
    enum Doubt {
        NONE,
        /** The keys that the statement itself inserts or deletes. */
        OWN_KEYS,
        STORED_KEYS
    }

    /**
     * Rows of {@link RowForm#MERGED}.
     *
     * @param affected present if the writer would count them otherwise than SQL
     */
    record Settled(Dataset<Row> rows, Optional<AffectedRows> affected) {}

    /** Evaluates the {@link Effects}, once. */
    Settled settle(Dataset<Row> effects, Doubt doubt) {
        Dataset<Row> rows = held.hold(held.watch(withDestination(effects)));
        Column arrives = col(PATH).isNotNull();
        Column moves = arrives.and(not(Effects.inserts()));
        Column deletes = Effects.deletes().or(target.isDeleteMarker(rows));
        Row counts = rows.agg(
                        count_if(not(deletes.or(Effects.inserts()))),
                        count_if(deletes),
                        count_if(Effects.inserts()),
                        count_if(moves))
                .head();
        Optional<AffectedRows> affected =
                Optional.of(new AffectedRows(counts.getLong(0), counts.getLong(1), counts.getLong(2)));
        boolean moved = counts.getLong(3) > 0;
        Doubt doubted = moved ? Doubt.STORED_KEYS : counts.getLong(2) == 0 ? Doubt.NONE : doubt;

        Dataset<Row> arriving = rows.where(arrives);
        Dataset<Row> leaving = rows.where(Effects.deletes().or(moves));
        if (target.hasKey() && doubted != Doubt.NONE) {
            requireOneRowForEachKey(arriving, leaving, doubted);
        }
        if (doubted == Doubt.NONE || (!moved && counts.getLong(1) == 0)) {
            return new Settled(Effects.asTheyAre(rows.drop(KEY, PATH)), affected);
        }
        Dataset<Row> inPlace =
                Effects.asTheyAre(rows.where(not(arrives.or(Effects.deletes()))).drop(KEY, PATH));
        return new Settled(inPlace.union(exchanged(arriving, leaving)), affected);
    }

    /** With the key and the path of each row that arrives somewhere. The path of any other is null. */
    private Dataset<Row> withDestination(Dataset<Row> effects) {
        Function<Attribute, Expression> values = Target.columnsOf(effects);
        Column path = target.path(values);
        Column moves =
                col(Effects.MAY_MOVE).and(not(target.isDeleteMarker(effects))).and(path.notEqual(col(Effects.PATH)));
        return effects.select(
                col("*"),
                (target.hasKey() ? when(Effects.inserts(), target.key(values)).otherwise(Effects.key()) : Effects.key())
                        .as(KEY),
                when(Effects.inserts().or(moves), path).as(PATH));
    }

    private void requireOneRowForEachKey(Dataset<Row> arriving, Dataset<Row> leaving, Doubt doubt) {
        boolean global = target.globalIndex();
        Dataset<Row> copies = copies(arriving, col(KEY), col(PATH), 1, true);
        if (doubt == Doubt.STORED_KEYS) {
            Map<Attribute, Column> partition = new LinkedHashMap<>();
            if (!global) {
                target.partitionColumns()
                        .forEach(column -> partition.put(
                                column,
                                Catalyst.column(Target.columnsOf(arriving).apply(column))));
            }
            Dataset<Row> stored =
                    scans.withKeys(new TargetScans.Search(arriving, partition, !global), Literal.TrueLiteral());
            copies = copies.union(copies(stored, target.storedKey(), target.storedPath(), 1, false))
                    .union(copies(leaving, Effects.key(), col(Effects.PATH), -1, false));
        }
        Dataset<Row> twice = copies.groupBy(col(KEY), (global ? lit("") : col(PATH)).as(PATH))
                .agg(max(ARRIVES).as(ARRIVES), sum(COPIES).as(COPIES))
                .where(col(ARRIVES).and(col(COPIES).gt(1)));
        for (Row key : twice.takeAsList(1)) {
            throw new HoodieException(Refusal.DUPLICATE_KEY.message("Cannot store key " + key.getString(0) + " twice"
                    + (key.getString(1).isEmpty() ? "" : " in partition '" + key.getString(1) + "'")
                    + ": the statement inserts or moves a row with this key, and another row has it too. Have ON match"
                    + " the stored row, or keep one row for each key. Nothing was written."));
        }
    }

    private static Dataset<Row> copies(Dataset<Row> rows, Column key, Column path, int copies, boolean arrives) {
        return rows.select(
                key.as(KEY), path.as(PATH), lit(copies).as(COPIES), lit(arrives).as(ARRIVES));
    }

    /** One commit can make only one change to a key in a file, so an arrival takes the place of a row that leaves it. */
    private Dataset<Row> exchanged(Dataset<Row> arriving, Dataset<Row> leaving) {
        Column arrives = not(Effects.deletes());
        Column place = struct(col(Effects.FILE), col(Effects.SEQUENCE_NUMBER));
        WindowSpec here = Window.partitionBy(col(KEY), col(PATH));
        Dataset<Row> both = arriving.where(col(KEY).isNotNull())
                .union(leaving.withColumn(PATH, col(Effects.PATH)).withColumn(Input.DELETE_COLUMN, lit(true)))
                .repartition(col(KEY))
                .select(
                        col("*"),
                        max(arrives).over(here).as(SUCCEEDED),
                        min(when(Effects.deletes(), place)).over(here).as(PREDECESSOR),
                        max(arrives)
                                .over(target.indexesKeysAlone() ? Window.partitionBy(col(KEY)) : here)
                                .as(ARRIVES))
                .where(arrives.or(not(col(SUCCEEDED))).or(place.notEqual(col(PREDECESSOR))));
        Column named = when(arrives, col(PREDECESSOR)).otherwise(place);
        Dataset<Row> placed = both.withColumns(Map.of(
                        Effects.KEY, col(KEY),
                        // The writer builds the path of a new row itself, and checks that it reads back.
                        Effects.PATH, when(named.isNotNull(), col(PATH)),
                        Effects.FILE, named.getField(Effects.FILE),
                        Effects.SEQUENCE_NUMBER, named.getField(Effects.SEQUENCE_NUMBER),
                        Input.MOVES_OUT_COLUMN, Effects.deletes().and(col(ARRIVES))))
                .drop(Effects.MAY_MOVE, KEY, PATH, SUCCEEDED, PREDECESSOR, ARRIVES);
        return target.hasKey()
                ? placed
                : placed.union(
                        Effects.asTheyAre(arriving.where(col(KEY).isNull()).drop(KEY, PATH)));
    }
}
