package org.apache.hudi.dataframe.shim;

import java.io.IOException;
import java.util.function.Supplier;
import org.apache.hudi.common.config.HoodieConfig;
import org.apache.hudi.common.engine.TaskContextSupplier;
import org.apache.hudi.common.model.HoodieRecord.HoodieRecordType;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.io.storage.HoodieFileWriter;
import org.apache.hudi.io.storage.HoodieFileWriterFactory;
import org.apache.hudi.io.storage.HoodieSparkFileWriterFactory;
import org.apache.hudi.io.storage.hadoop.HoodieAvroFileWriterFactory;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.StoragePath;

/** Hudi's writers of Parquet files, each told of its task by a supplier of ours. */
public final class HudiWriters {
    private HudiWriters() {}

    public static HoodieFileWriterFactory of(
            HoodieStorage storage, HoodieRecordType records, Supplier<TaskContextSupplier> tasks) {
        if (records == HoodieRecordType.SPARK) {
            return new HoodieSparkFileWriterFactory(storage) {
                @Override
                protected HoodieFileWriter newParquetFileWriter(
                        String instant,
                        StoragePath path,
                        HoodieConfig config,
                        HoodieSchema schema,
                        TaskContextSupplier task)
                        throws IOException {
                    return super.newParquetFileWriter(instant, path, config, schema, tasks.get());
                }
            };
        }
        return new HoodieAvroFileWriterFactory(storage) {
            @Override
            protected HoodieFileWriter newParquetFileWriter(
                    String instant,
                    StoragePath path,
                    HoodieConfig config,
                    HoodieSchema schema,
                    TaskContextSupplier task)
                    throws IOException {
                return super.newParquetFileWriter(instant, path, config, schema, tasks.get());
            }
        };
    }
}
