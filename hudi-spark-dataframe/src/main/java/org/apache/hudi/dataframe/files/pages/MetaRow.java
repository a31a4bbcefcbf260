package org.apache.hudi.dataframe.files.pages;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.stream.Stream;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.dataframe.plan.PageFormat;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/** Puts Hudi's five meta columns in front of a row. The result is reused. */
final class MetaRow {
    private static final int LONGEST_NUMBER = 19;

    private final boolean populated;
    private final Object[] fields = new Object[HoodieRecord.HOODIE_META_COLUMNS.size()];
    private final JoinedRow row = new JoinedRow().withLeft(new GenericInternalRow(fields));
    private final byte[] sequenceNumber;
    private final int counterAt;
    private final SequenceNumbers numbers;
    private final long firstNumber;

    /** @param numbers shared by files that are written one after the other */
    MetaRow(
            PageFormat.MetaColumns columns,
            String instant,
            int taskPartition,
            String partition,
            String fileName,
            SequenceNumbers numbers) {
        this.populated = columns == PageFormat.MetaColumns.FILLED;
        this.numbers = numbers;
        this.firstNumber = numbers.firstUnused();
        byte[] first =
                HoodieRecord.generateSequenceId(instant, taskPartition, 0).getBytes(UTF_8);
        this.counterAt = first.length - 1;
        this.sequenceNumber = Arrays.copyOf(first, counterAt + LONGEST_NUMBER);
        if (populated) {
            fields[HoodieRecord.COMMIT_TIME_METADATA_FIELD_ORD] = UTF8String.fromString(instant);
            fields[HoodieRecord.PARTITION_PATH_META_FIELD_ORD] = UTF8String.fromString(partition);
            fields[HoodieRecord.FILENAME_META_FIELD_ORD] = UTF8String.fromString(fileName);
        }
    }

    static StructType typeOf(StructType dataType) {
        Stream<StructField> meta = HoodieRecord.HOODIE_META_COLUMNS.stream()
                .map(name -> DataTypes.createStructField(name, DataTypes.StringType, true));
        return new StructType(
                Stream.concat(meta, Arrays.stream(dataType.fields())).toArray(StructField[]::new));
    }

    /** @param position where the row will be in the new file, from which its sequence number follows */
    InternalRow around(UTF8String key, InternalRow data, long position) {
        if (populated) {
            fields[HoodieRecord.RECORD_KEY_META_FIELD_ORD] = key;
            fields[HoodieRecord.COMMIT_SEQNO_METADATA_FIELD_ORD] = sequenceNumber(firstNumber + position);
            numbers.use(firstNumber + position);
        }
        return row.withRight(data);
    }

    private UTF8String sequenceNumber(long counter) {
        int end = counterAt + 1;
        for (long rest = counter; rest >= 10; rest /= 10) {
            end++;
        }
        long rest = counter;
        for (int at = end - 1; at >= counterAt; at--, rest /= 10) {
            sequenceNumber[at] = (byte) ('0' + rest % 10);
        }
        return UTF8String.fromBytes(sequenceNumber, 0, end);
    }
}
