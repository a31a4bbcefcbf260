package org.apache.hudi.dataframe.files.statistics;

import java.io.IOException;
import org.apache.hudi.common.config.HoodieConfig;
import org.apache.hudi.common.engine.TaskContextSupplier;
import org.apache.hudi.common.model.HoodieFileFormat;
import org.apache.hudi.common.model.HoodieRecord.HoodieRecordType;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.util.FileFormatUtils;
import org.apache.hudi.dataframe.files.pages.SequenceNumbers;
import org.apache.hudi.dataframe.shim.CheckedStorage;
import org.apache.hudi.io.storage.HoodieFileWriter;
import org.apache.hudi.io.storage.HoodieFileWriterFactory;
import org.apache.hudi.io.storage.HoodieSparkFileWriterFactory;
import org.apache.hudi.io.storage.hadoop.HoodieAvroFileWriterFactory;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.StoragePath;

/**
 * Hudi's access to files, but for the statistics that it reads from Parquet files and the sequence numbers that it
 * writes into them. Hudi makes it by name, on the driver and in tasks.
 */
public final class DataFrameIOFactory extends CheckedStorage.Factory {
    public DataFrameIOFactory(HoodieStorage storage) {
        super(storage);
    }

    @Override
    public FileFormatUtils getFileFormatUtils(HoodieFileFormat format) {
        return format == HoodieFileFormat.PARQUET ? new BaseFileStatistics() : super.getFileFormatUtils(format);
    }

    @Override
    public HoodieFileWriterFactory getWriterFactory(HoodieRecordType records) {
        return records == HoodieRecordType.SPARK ? new RowWriters(storage) : new AvroWriters(storage);
    }

    private static final class RowWriters extends HoodieSparkFileWriterFactory {
        RowWriters(HoodieStorage storage) {
            super(storage);
        }

        @Override
        protected HoodieFileWriter newParquetFileWriter(
                String instant, StoragePath path, HoodieConfig config, HoodieSchema schema, TaskContextSupplier task)
                throws IOException {
            return super.newParquetFileWriter(instant, path, config, schema, SequenceNumbers.forHudiWriter());
        }
    }

    private static final class AvroWriters extends HoodieAvroFileWriterFactory {
        AvroWriters(HoodieStorage storage) {
            super(storage);
        }

        @Override
        protected HoodieFileWriter newParquetFileWriter(
                String instant, StoragePath path, HoodieConfig config, HoodieSchema schema, TaskContextSupplier task)
                throws IOException {
            return super.newParquetFileWriter(instant, path, config, schema, SequenceNumbers.forHudiWriter());
        }
    }
}
