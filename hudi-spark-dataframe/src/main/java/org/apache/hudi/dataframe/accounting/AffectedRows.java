package org.apache.hudi.dataframe.accounting;

import java.util.Objects;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** How a statement has changed what a query of its table finds. A number that is not known is null. */
public record AffectedRows(
        @Nullable Long updated,
        @Nullable Long deleted,
        @Nullable Long inserted) {
    public static final AffectedRows NONE = new AffectedRows(0L, 0L, 0L);

    /** Hudi's statistics also count rows that change nothing, so they cannot stand in. */
    public static final AffectedRows UNKNOWN = new AffectedRows(null, null, null);

    public static final StructType COLUMNS = new StructType()
            .add("num_affected_rows", DataTypes.LongType)
            .add("num_updated_rows", DataTypes.LongType)
            .add("num_deleted_rows", DataTypes.LongType)
            .add("num_inserted_rows", DataTypes.LongType);

    /** A row that has moved was written as a delete in one partition and an insert in another, and counts as an update. */
    public static AffectedRows of(Ledger ledger) {
        long moves = ledger.get(Count.MOVED);
        return new AffectedRows(
                ledger.get(Count.UPDATED) + moves,
                ledger.get(Count.DELETED) - moves,
                ledger.get(Count.INSERTED) - moves);
    }

    /** An overwrite drops files unread. */
    public AffectedRows ofOverwrite() {
        return new AffectedRows(updated, null, inserted);
    }

    public Row toRow() {
        Long affected = Stream.of(updated, deleted, inserted)
                .filter(Objects::nonNull)
                .reduce(Long::sum)
                .orElse(null);
        return RowFactory.create(affected, updated, deleted, inserted);
    }
}
