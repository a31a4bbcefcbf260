package org.apache.hudi.dataframe.commit;

import java.util.List;
import java.util.function.Function;
import org.apache.hudi.dataframe.accounting.PhaseClock;
import org.apache.hudi.dataframe.plan.Input;
import org.apache.hudi.dataframe.planning.Decision;
import org.apache.hudi.dataframe.planning.WriteRequest;
import org.apache.hudi.dataframe.stages.WriteContext;
import org.apache.hudi.exception.HoodieException;
import org.apache.hudi.exception.HoodieWriteConflictException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** One attempt at a write, inside the legacy writer. */
public final class NativeCommit {
    private NativeCommit() {}

    /** The pipeline is built once Hudi has started the commit. */
    public static WriteOutcome run(
            Decision.Native write, Function<WriteContext, WriteFiles> pipeline, PhaseClock clock) {
        clock.beginAttempt();
        WriteRequest request = write.request();
        Dataset<Row> columns = write.plan().input().form() == Input.Form.MERGED ? request.data() : request.rows();
        Dataset<Row> noRows = request.spark().createDataFrame(List.<Row>of(), columns.schema());
        DataFrameWriteClient<?> client = new DataFrameWriteClient<>(write, pipeline, clock);
        boolean keptByStream = false;
        try {
            WriteOutcome outcome =
                    LegacyWriter.write(request, write.plan().commit().options(), noRows, client);
            keptByStream = request.streaming().isPresent();
            return outcome.with(client.affected());
        } catch (RuntimeException e) {
            throw client.hasCommitted() ? afterCommit(e) : e;
        } finally {
            if (!keptByStream) {
                client.close();
            }
        }
    }

    /** For what follows a commit, such as catalog sync. A conflict loses its type, which would have it retried. */
    private static RuntimeException afterCommit(RuntimeException failure) {
        String message =
                "The rows are committed, so do not write them again. A later step failed: " + failure.getMessage();
        if (failure instanceof HoodieWriteConflictException) {
            return new HoodieException(message, failure);
        }
        failure.addSuppressed(new HoodieException(message));
        return failure;
    }
}
