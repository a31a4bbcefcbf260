package org.apache.hudi.dataframe.shim;

import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.AvroConversionUtils;
import org.apache.hudi.SparkAdapterSupport$;
import org.apache.hudi.metadata.HoodieIndexVersion;
import org.apache.hudi.stats.ValueMetadata;
import org.apache.parquet.avro.HoodieAvroParquetSchemaConverter;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;

/** What an Avro type and its values are in Catalyst, in Parquet and in the column statistics, by Hudi's rules. */
public final class AvroTypes {
    private AvroTypes() {}

    /** As version 2 of the column statistics names the type. */
    public static ValueMetadata statisticsType(Schema schema) {
        return ValueMetadata.getValueMetadata(Schemas.hudi(schema), HoodieIndexVersion.V2);
    }

    public static MessageType parquet(Schema schema, Configuration hadoop) {
        return HoodieAvroParquetSchemaConverter.getAvroSchemaConverter(hadoop).convert(Schemas.hudi(schema));
    }

    public static Object toCatalyst(Object value, Schema schema, DataType type) {
        return SparkAdapterSupport$.MODULE$
                .sparkAdapter()
                .createAvroDeserializer(Schemas.hudi(schema), type)
                .deserialize(value)
                .get();
    }

    public static UnaryOperator<Object> toAvro(DataType type, Schema schema) {
        return SparkAdapterSupport$.MODULE$.sparkAdapter().createAvroSerializer(type, Schemas.hudi(schema), false)
                ::serialize;
    }

    public static Function<GenericRecord, InternalRow> toRow(Schema schema) {
        var converter =
                AvroConversionUtils.createAvroToInternalRowConverter(Schemas.hudi(schema), Schemas.sparkRow(schema));
        return record -> converter.apply(record).get();
    }
}
