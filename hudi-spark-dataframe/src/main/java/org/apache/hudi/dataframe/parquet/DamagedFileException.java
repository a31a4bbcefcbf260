package org.apache.hudi.dataframe.parquet;

import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.parquet.io.ParquetDecodingException;

/** A base file contradicts its checksums or its own structure. */
final class DamagedFileException extends ParquetDecodingException {
    private static final long serialVersionUID = 1L;

    private DamagedFileException(String finding) {
        super(finding);
    }

    /** @param place the file, and as much as is known of the place in it */
    DamagedFileException(String place, Exception cause) {
        super(
                Refusal.DAMAGED_FILE.message(
                        "Cannot merge into " + place + ", which is damaged: " + cause.getMessage()),
                cause);
    }

    static void check(boolean sound, String finding) {
        if (!sound) {
            throw new DamagedFileException(finding);
        }
    }
}
