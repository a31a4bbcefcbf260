package org.apache.hudi.dataframe.files;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Iterator;
import java.util.function.LongSupplier;
import org.apache.hudi.dataframe.plan.FileJob;
import org.apache.hudi.dataframe.rows.RowIterator;
import org.apache.hudi.dataframe.table.TableSnapshot;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a file has had enough new rows, from the size that it really has. Only a partition's last share may
 * end in a small file, so any other spreads its rows evenly over a whole number of files.
 */
final class FileSizer {
    /** How far a file may stray from the target size to spare a small one. */
    private static final double TOLERANCE = 0.2;

    /** The next look at the file's size comes when at most this much of the room left can have been used. */
    private static final double STEP = 0.5;

    private static final long MIN_STEPS_PER_FILE = 200;

    /** Above this, a file is mostly its footer, which fewer rows would not shrink. */
    private static final double LARGEST_RATIO = 2;

    private final long target;
    private final long maxRows;
    private final boolean mayEndSmall;
    private long bytesLeft;
    private boolean stored;
    private long rows;
    private long bytesIn;
    private long nextLook;
    private long emptyFileBytes;

    /** For the piece's stored file, if it has one, and then for its new files. */
    FileSizer(FileJob job, Piece piece) {
        this.target = job.maxFileBytes();
        this.maxRows = job.maxNewRows();
        this.mayEndSmall = piece.newKeys().map(Piece.Share::last).orElse(true);
        this.bytesLeft = piece.newKeys().map(Piece.Share::bytes).orElse(0L);
        if (piece instanceof Piece.Stored group) {
            stored = true;
            // A look compresses every open page, which in a small file is all of it.
            nextLook = (long) ((target * (1 - TOLERANCE) - TableSnapshot.baseBytes(group.slice())) * STEP);
        }
    }

    /** For new files, of which the last may be small. */
    FileSizer(long target) {
        this.target = target;
        this.maxRows = Long.MAX_VALUE;
        this.mayEndSmall = true;
    }

    void startFile() {
        stored = false;
        rows = 0;
        bytesIn = 0;
        nextLook = 0;
    }

    /** Notes a row of this size in memory, where it takes more room than in a file. */
    void add(int rowBytes) {
        rows++;
        bytesIn += rowBytes;
        bytesLeft -= rowBytes;
    }

    /** Notes a row that takes the place of a stored one, which may have been smaller. */
    void replace(int rowBytes) {
        nextLook -= rowBytes;
    }

    /** What the file that was just ended tells about the next. Rounded, so that another attempt finds the same. */
    double fileBytesPerByte(long fileBytes) {
        return BigDecimal.valueOf((double) fileBytes / bytesIn)
                .round(new MathContext(2))
                .doubleValue();
    }

    /** The next file's rows, for a file that cannot be measured while it is open. */
    Iterator<Change> nextFile(Iterator<Change> changes, double fileBytesPerByte) {
        startFile();
        return new RowIterator<Change>() {
            @Override
            protected @Nullable Change advance() {
                if (isFull(() -> (long) Math.ceil(bytesIn * Math.min(LARGEST_RATIO, fileBytesPerByte)))
                        || !changes.hasNext()) {
                    return null;
                }
                Change change = changes.next();
                add(change.bytes());
                return change;
            }
        };
    }

    boolean isFull(LongSupplier fileBytes) {
        if (!stored && rows >= maxRows) {
            return true;
        }
        if (rows == 0 || bytesIn < nextLook) {
            return false;
        }
        long size = fileBytes.getAsLong();
        if (rows == 1 && !stored) {
            emptyFileBytes = size;
        }
        // A bloom filter alone can be larger than the size asked for, which must not end a file after each row.
        size -= Math.max(0, emptyFileBytes - target / 2);
        double room = goal(size) - size;
        nextLook = bytesIn
                + Math.max(target / MIN_STEPS_PER_FILE, (long)
                        (Math.min(room, target * (1 - TOLERANCE) - size) * STEP));
        return room <= 0;
    }

    private double goal(long size) {
        if (mayEndSmall) {
            return target;
        }
        double largest = target * (1 + TOLERANCE * 0.9);
        if (stored) {
            return largest;
        }
        double files = (size + Math.max(0, bytesLeft) * (double) size / bytesIn) / target;
        double fewer = Math.max(1, Math.floor(files));
        double more = Math.ceil(files);
        // Going over the size asked for is the last resort.
        double count = files / more >= 1 - TOLERANCE * 0.75 || 1 - files / more < files / fewer - 1 ? more : fewer;
        return count == 1 ? largest : Math.min(largest, target * files / count);
    }
}
