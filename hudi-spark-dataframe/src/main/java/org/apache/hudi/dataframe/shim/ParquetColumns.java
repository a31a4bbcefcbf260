package org.apache.hudi.dataframe.shim;

import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.hudi.common.util.collection.ClosableIterator;
import org.apache.hudi.exception.HoodieException;
import org.apache.hudi.exception.HoodieIOException;
import org.apache.hudi.hadoop.fs.HadoopFSUtils;
import org.apache.hudi.storage.StoragePath;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetInputFormat;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.parquet.ParquetReadSupport;
import org.apache.spark.sql.execution.datasources.parquet.ParquetToSparkSchemaConverter;
import org.apache.spark.sql.execution.datasources.parquet.VectorizedParquetRecordReader;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;

/** Reads a few columns of a Parquet base file with Spark's vectorized reader. */
public final class ParquetColumns implements ClosableIterator<InternalRow> {
    private static final int BATCH_ROWS = 4096;
    private static final long BATCH_BYTES = 8 << 20;

    private final VectorizedParquetRecordReader reader;
    private final String file;
    private boolean ready;

    private ParquetColumns(VectorizedParquetRecordReader reader, String file) {
        this.reader = reader;
        this.file = file;
    }

    /** Empty if the file lacks a column or holds it as another type, which is for Hudi's reader to resolve. */
    public static Optional<ClosableIterator<InternalRow>> read(
            Configuration hadoop, StoragePath file, long bytes, StructType columns, Predicate<ParquetMetadata> wanted) {
        Configuration conf = readerConf(hadoop, columns);
        Path path = HadoopFSUtils.convertToHadoopPath(file);
        try {
            ParquetMetadata footer = footer(conf, path);
            if (!wanted.test(footer)) {
                return Optional.of(ClosableIterator.wrap(Collections.emptyIterator()));
            }
            if (!holds(footer.getFileMetaData().getSchema(), columns, conf)) {
                return Optional.empty();
            }
            VectorizedParquetRecordReader reader = new VectorizedParquetRecordReader(
                    null, "CORRECTED", "UTC", "CORRECTED", "UTC", false, batchRows(footer, columns));
            // Between the task and the footer, Spark 4.1 takes the file if it is open already.
            Object[] arguments =
                    new Object[BoundCall.PARQUET_READER_START.method().getParameterCount()];
            Arrays.fill(arguments, scala.Option.empty());
            arguments[0] = new FileSplit(path, 0, bytes, new String[0]);
            arguments[1] = new TaskAttemptContextImpl(conf, new TaskAttemptID());
            arguments[arguments.length - 1] = scala.Option.apply(withoutEntries(footer));
            BoundCall.PARQUET_READER_START.on(reader, arguments);
            return Optional.of(new ParquetColumns(reader, file.toString()));
        } catch (IOException e) {
            throw new HoodieException("Cannot read the keys of " + path, e);
        }
    }

    private static ParquetMetadata footer(Configuration conf, Path path) throws IOException {
        try (ParquetFileReader file = ParquetFileReader.open(
                HadoopInputFile.fromPath(path, conf),
                HadoopReadOptions.builder(conf, path).build())) {
            return file.getFooter();
        }
    }

    /** Fewer where the values are large, as Spark's reader holds a whole batch. */
    private static int batchRows(ParquetMetadata footer, StructType columns) {
        long rowBytes = 1;
        for (BlockMetaData rowGroup : footer.getBlocks()) {
            long bytes = rowGroup.getColumns().stream()
                    .filter(chunk ->
                            columns.getFieldIndex(chunk.getPath().toArray()[0]).isDefined())
                    .mapToLong(chunk -> chunk.getTotalUncompressedSize())
                    .sum();
            rowBytes = Math.max(rowBytes, bytes / Math.max(1, rowGroup.getRowCount()));
        }
        return (int) Math.max(1, Math.min(BATCH_ROWS, BATCH_BYTES / rowBytes));
    }

    /** Spark's reader needs none of them, and would hash the bloom filter's text. */
    private static ParquetMetadata withoutEntries(ParquetMetadata footer) {
        FileMetaData file = footer.getFileMetaData();
        return new ParquetMetadata(
                new FileMetaData(
                        file.getSchema(),
                        Map.of(),
                        file.getCreatedBy(),
                        file.getEncryptionType(),
                        file.getFileDecryptor()),
                footer.getBlocks());
    }

    private static Configuration readerConf(Configuration hadoop, StructType columns) {
        // A task context would copy any other kind again.
        Configuration conf = new JobConf(hadoop);
        conf.set(ParquetInputFormat.READ_SUPPORT_CLASS, ParquetReadSupport.class.getName());
        conf.set(
                ParquetReadSupport.SPARK_ROW_REQUESTED_SCHEMA(),
                columns.asNullable().json());
        conf.setBoolean(ParquetInputFormat.PAGE_VERIFY_CHECKSUM_ENABLED, true);
        conf.setBoolean(SQLConf.CASE_SENSITIVE().key(), true);
        conf.setBoolean(SQLConf.PARQUET_BINARY_AS_STRING().key(), false);
        conf.setBoolean(SQLConf.PARQUET_INT96_AS_TIMESTAMP().key(), true);
        conf.setBoolean(SQLConf.PARQUET_INFER_TIMESTAMP_NTZ_ENABLED().key(), true);
        conf.setBoolean(SQLConf.LEGACY_PARQUET_NANOS_AS_LONG().key(), false);
        return conf;
    }

    private static boolean holds(MessageType stored, StructType columns, Configuration conf) {
        if (!Arrays.stream(columns.fieldNames()).allMatch(stored::containsField)) {
            return false;
        }
        List<Type> fields = Arrays.stream(columns.fieldNames())
                .map(name -> stored.getType(name))
                .toList();
        StructType storedType =
                new ParquetToSparkSchemaConverter(conf).convert(new MessageType(stored.getName(), fields));
        return storedType.catalogString().equals(columns.catalogString());
    }

    @Override
    public boolean hasNext() {
        try {
            ready = ready || reader.nextKeyValue();
            return ready;
        } catch (IOException e) {
            throw new HoodieIOException("Cannot read the keys of " + file, e);
        }
    }

    @Override
    public InternalRow next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        ready = false;
        return (InternalRow) reader.getCurrentValue();
    }

    @Override
    public void close() {
        try {
            reader.close();
        } catch (IOException e) {
            throw new HoodieIOException("Cannot close " + file, e);
        }
    }
}
