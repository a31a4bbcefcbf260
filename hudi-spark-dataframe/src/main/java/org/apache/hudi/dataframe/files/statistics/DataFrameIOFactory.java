package org.apache.hudi.dataframe.files.statistics;

import org.apache.hudi.common.model.HoodieFileFormat;
import org.apache.hudi.common.model.HoodieRecord.HoodieRecordType;
import org.apache.hudi.common.util.FileFormatUtils;
import org.apache.hudi.dataframe.files.pages.SequenceNumbers;
import org.apache.hudi.dataframe.shim.CheckedStorage;
import org.apache.hudi.dataframe.shim.HudiWriters;
import org.apache.hudi.io.storage.HoodieFileWriterFactory;
import org.apache.hudi.storage.HoodieStorage;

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
        return HudiWriters.of(storage, records, SequenceNumbers::forHudiWriter);
    }
}
