package org.apache.hudi.dataframe.plan;

import java.util.List;
import java.util.Optional;

/** How a row finds the file group that holds its key. */
public sealed interface Locator {
    /** The search that the batch is joined with, if it needs one. */
    default Optional<LookUp> lookUp() {
        return Optional.empty();
    }

    /** Every row is new. */
    record None() implements Locator {}

    /** Each row names its file in a meta column. */
    record Carried() implements Locator {}

    /** The key's hash names the file group. A look-up remains where an insert must skip or refuse known keys. */
    record Bucket(List<String> fields, int count, Optional<LookUp> lookUp) implements Locator {}

    /** What is known of a batch once it has been read. */
    interface BatchFacts {
        boolean hasDeletes();

        /** Whether a key holds a character from U+E000 up, where the orders of UTF-8 and UTF-16 part. */
        boolean hasHighCharacters();
    }

    sealed interface LookUp extends Locator {
        @Override
        default Optional<LookUp> lookUp() {
            return Optional.of(this);
        }

        /** The only step of planning that depends on the batch. */
        default LookUp refine(BatchFacts batch) {
            return this;
        }
    }

    /** Reads the keys of the files in the plan's scope. */
    record KeyScan(Rows rows, FileTest test) implements LookUp {
        public static final KeyScan LIVE = new KeyScan(Rows.LIVE, FileTest.KEY_RANGE);

        /** Which rows of a file group with logs are listed. */
        public enum Rows {
            /** Those that a query finds, without positions. */
            LIVE,
            /** Those of the base file that no log has deleted. */
            UNDELETED,
            /** All of the base file, as Hudi's simple index has them, with the deleted ones marked. */
            BASE
        }

        /** What rules a file out before it is read. */
        public enum FileTest {
            KEY_RANGE,
            KEY_RANGE_AND_BLOOM_FILTER
        }
    }

    /** Asks the metadata table's record index. */
    record RecordIndex(ReadsFiles readsFiles) implements LookUp {
        /** When the files that the index names are read too, for the stored ordering values. */
        public enum ReadsFiles {
            NEVER,
            FOR_DELETES,
            ALWAYS
        }

        @Override
        public LookUp refine(BatchFacts batch) {
            // Hudi sorts the index by UTF-16 and searches it by UTF-8, so it can miss keys where the two differ.
            if (batch.hasHighCharacters()) {
                return KeyScan.LIVE;
            }
            return readsFiles == ReadsFiles.FOR_DELETES
                    ? new RecordIndex(batch.hasDeletes() ? ReadsFiles.ALWAYS : ReadsFiles.NEVER)
                    : this;
        }
    }
}
