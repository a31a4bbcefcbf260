package org.apache.hudi.dataframe.files;

import java.io.Serializable;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.function.Supplier;
import org.apache.hudi.dataframe.accounting.Counts;
import org.apache.hudi.dataframe.accounting.Tally;
import org.apache.hudi.dataframe.plan.EventOrder;
import org.apache.hudi.dataframe.plan.FileJob;
import org.apache.hudi.dataframe.rows.schema.Columns;
import org.apache.hudi.dataframe.table.StoredKeyReader;
import org.apache.hudi.dataframe.table.TableSnapshot;
import org.apache.hudi.table.HoodieTable;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;

/**
 * What all file-writing tasks of a commit share. Nothing in it grows with the number of files.
 *
 * @param storedKeys null for a table without commits
 * @param fileBytesPerByte a new file's estimated bytes for each byte in memory, if Hudi's handle writes it
 */
public record FileContext(
        FileJob job,
        HoodieTable<?, ?, ?, ?> table,
        String instant,
        Tally<Counts> tally,
        @Nullable StoredKeyReader storedKeys,
        @Nullable Double fileBytesPerByte)
        implements Serializable {

    public static FileContext of(
            FileJob job,
            TableSnapshot snapshot,
            String instant,
            Tally<Counts> tally,
            Supplier<OptionalDouble> sampledRatio) {
        OptionalDouble ratio =
                job.handles().newFiles().byPages() || job.bucketed() ? OptionalDouble.empty() : sampledRatio.get();
        return new FileContext(
                job,
                snapshot.table(),
                instant,
                tally,
                snapshot.isEmpty() ? null : StoredKeyReader.forFiles(job, snapshot),
                ratio.isPresent() ? ratio.getAsDouble() : null);
    }

    /** For a task that has a stored file group. */
    StoredKeyReader keys() {
        return Objects.requireNonNull(storedKeys);
    }

    /** Gives the ordering value of a change's data. */
    Expression ordering() {
        return job.rules().ordering(Columns.of(job.dataType()));
    }

    /** Compares the ordering values of changes with those of stored rows. */
    EventOrder order() {
        return new EventOrder(job.rules(), StoredKeyReader.orderingType(job));
    }

    /** Null for a delete by key alone. */
    @Nullable
    UnsafeRow data(Change change) {
        return change.data(job.dataType().size());
    }
}
