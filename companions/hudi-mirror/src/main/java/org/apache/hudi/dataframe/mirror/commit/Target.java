package org.apache.hudi.dataframe.mirror.commit;

import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import org.apache.hudi.dataframe.mirror.footer.Flaw;
import org.apache.spark.sql.types.StructType;

/** One mirror, as it stood when it was opened. Its files are named relative to the Hudi table's folder. */
public interface Target extends AutoCloseable {
    /** Empty if the mirror is new, or someone else has changed it. */
    Optional<Watermark> watermark();

    Optional<StructType> columns();

    Set<String> files();

    /** Whether this format's readers return the right rows from a file with such a flaw. */
    boolean readsDespite(Flaw.Kind flaw);

    /** All or nothing. Throws {@link LostRace} if the mirror has changed since it was opened. */
    void commit(Update update) throws IOException;

    @Override
    default void close() {}
}
