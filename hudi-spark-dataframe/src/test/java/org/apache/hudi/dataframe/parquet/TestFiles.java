package org.apache.hudi.dataframe.parquet;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.avro.Conversions;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hudi.dataframe.parquet.gzip.GzipEffort;
import org.apache.hudi.dataframe.rows.schema.StoredConversions;
import org.apache.hudi.dataframe.shim.Schemas;
import org.apache.hudi.parquet.io.OutputStreamBackedOutputFile;
import org.apache.parquet.avro.AvroWriteSupport;
import org.apache.parquet.avro.HoodieAvroParquetSchemaConverter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.hadoop.util.HadoopStreams;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.execution.datasources.parquet.ParquetWriteSupport;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/** Writes the rows of {@link RandomData} with Parquet's Avro writer, with Spark's writer and with ours. */
final class TestFiles {
    static final Configuration HADOOP = new Configuration();

    private TestFiles() {}

    static FileSettings settings(CompressionCodecName codec, long rowGroupBytes, int pageBytes, int pageRows) {
        return new FileSettings(codec, rowGroupBytes, pageBytes, pageRows, true, HADOOP, new GzipEffort());
    }

    static MessageType schema(StructType type, boolean threeLevelLists) {
        return HoodieAvroParquetSchemaConverter.getAvroSchemaConverter(listConf(threeLevelLists))
                .convert(Schemas.hudi(avroSchema(type)));
    }

    static InputFile input(Path file) throws IOException {
        return HadoopInputFile.fromPath(new org.apache.hadoop.fs.Path(file.toUri()), HADOOP);
    }

    static BaseFile open(Path file) throws IOException {
        return BaseFile.open(file.toString(), input(file).newStream(), Files.size(file))
                .orElseThrow();
    }

    static MergingWriter merge(
            Path base,
            Path target,
            StructType type,
            boolean threeLevelLists,
            FileSettings settings,
            Map<String, String> constants)
            throws IOException {
        BaseFile stored = open(base);
        return MergingWriter.merge(
                stored, match(stored, type, threeLevelLists), constants, type, settings, Files.newOutputStream(target));
    }

    static SchemaMatch match(BaseFile stored, StructType type, boolean threeLevelLists) {
        return SchemaMatch.of(
                        stored.schema(),
                        schema(type, threeLevelLists),
                        (column, from, to) -> Optional.of(StoredConversions.exact(column, from, to)))
                .orElseThrow();
    }

    static void writeByPages(
            Path file, StructType type, boolean threeLevelLists, FileSettings settings, List<Map<String, Object>> rows)
            throws IOException {
        try (MergingWriter writer =
                MergingWriter.create(schema(type, threeLevelLists), type, settings, Files.newOutputStream(file))) {
            for (Map<String, Object> row : rows) {
                writer.append(row(type, row));
            }
            writer.finish(Map.of());
        }
    }

    static void writeWithAvro(
            Path file,
            StructType type,
            boolean threeLevelLists,
            FileSettings settings,
            boolean checksums,
            List<Map<String, Object>> rows)
            throws IOException {
        Schema schema = avroSchema(type);
        WriteSupport<Object> support = new AvroWriteSupport<>(schema(type, threeLevelLists), schema, GenericData.get());
        Builder<Object> builder = new Builder<>(file, support, settings).withConf(listConf(threeLevelLists));
        try (ParquetWriter<Object> writer =
                builder.withPageWriteChecksumEnabled(checksums).build()) {
            for (Map<String, Object> row : rows) {
                writer.write(avro(schema, row));
            }
        }
    }

    static void writeWithSpark(
            Path file, StructType type, boolean legacyFormat, FileSettings settings, List<Map<String, Object>> rows)
            throws IOException {
        Configuration conf = new Configuration(false);
        ParquetWriteSupport.setSchema(type, conf);
        conf.setBoolean("spark.sql.parquet.writeLegacyFormat", legacyFormat);
        conf.set("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS");
        conf.setBoolean("spark.sql.parquet.fieldId.write.enabled", false);
        try (ParquetWriter<InternalRow> writer = new Builder<>(file, new ParquetWriteSupport(), settings)
                .withConf(conf)
                .build()) {
            for (Map<String, Object> row : rows) {
                writer.write(row(type, row));
            }
        }
    }

    static InternalRow row(StructType type, Map<String, Object> row) {
        return (InternalRow) catalyst(type, row);
    }

    /** A Catalyst value in a form that has {@code equals}. */
    static Object comparable(DataType type, Object value) {
        if (value instanceof InternalRow row && type instanceof StructType struct) {
            return IntStream.range(0, struct.size())
                    .mapToObj(i -> comparable(
                            struct.apply(i).dataType(),
                            row.get(i, struct.apply(i).dataType())))
                    .toList();
        }
        if (value instanceof ArrayData elements && type instanceof ArrayType array) {
            return Arrays.stream(elements.toObjectArray(array.elementType()))
                    .map(element -> comparable(array.elementType(), element))
                    .toList();
        }
        if (value instanceof MapData entries && type instanceof MapType map) {
            return List.of(
                    comparable(DataTypes.createArrayType(map.keyType()), entries.keyArray()),
                    comparable(DataTypes.createArrayType(map.valueType()), entries.valueArray()));
        }
        if (value instanceof Decimal decimal) {
            return List.of(decimal.toJavaBigDecimal(), decimal.precision());
        }
        return value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value;
    }

    private static Object catalyst(DataType type, Object value) {
        if (value == null) {
            return null;
        }
        if (type instanceof StructType struct) {
            return new GenericInternalRow(Arrays.stream(struct.fields())
                    .map(field -> catalyst(field.dataType(), ((Map<?, ?>) value).get(field.name())))
                    .toArray());
        }
        if (type instanceof ArrayType array) {
            return array(array.elementType(), (List<?>) value);
        }
        if (type instanceof MapType map) {
            Map<?, ?> entries = (Map<?, ?>) value;
            return new ArrayBasedMapData(
                    array(map.keyType(), entries.keySet()), array(map.valueType(), entries.values()));
        }
        if (type instanceof DecimalType decimal) {
            return Decimal.apply((BigDecimal) value, decimal.precision(), decimal.scale());
        }
        if (type instanceof ByteType) {
            return ((Integer) value).byteValue();
        }
        if (type instanceof ShortType) {
            return ((Integer) value).shortValue();
        }
        return value instanceof String text ? UTF8String.fromString(text) : value;
    }

    private static GenericArrayData array(DataType type, Collection<?> values) {
        return new GenericArrayData(
                values.stream().map(value -> catalyst(type, value)).toArray());
    }

    private static Object avro(Schema schema, Object value) {
        if (value == null) {
            return null;
        }
        return switch (schema.getType()) {
            case UNION -> avro(schema.getTypes().get(schema.getTypes().get(0).isNullable() ? 1 : 0), value);
            case RECORD -> {
                GenericData.Record record = new GenericData.Record(schema);
                schema.getFields()
                        .forEach(field ->
                                record.put(field.pos(), avro(field.schema(), ((Map<?, ?>) value).get(field.name()))));
                yield record;
            }
            case ARRAY ->
                ((List<?>) value)
                        .stream()
                                .map(element -> avro(schema.getElementType(), element))
                                .toList();
            case MAP -> {
                Map<Object, Object> entries = new LinkedHashMap<>();
                ((Map<?, ?>) value).forEach((key, entry) -> entries.put(key, avro(schema.getValueType(), entry)));
                yield entries;
            }
            case FIXED ->
                new Conversions.DecimalConversion().toFixed((BigDecimal) value, schema, schema.getLogicalType());
            case BYTES -> ByteBuffer.wrap((byte[]) value);
            default -> value;
        };
    }

    private static Schema avroSchema(StructType type) {
        return Schemas.avro(type, "row");
    }

    private static Configuration listConf(boolean threeLevelLists) {
        Configuration conf = new Configuration(false);
        conf.setBoolean(AvroWriteSupport.WRITE_OLD_LIST_STRUCTURE, !threeLevelLists);
        return conf;
    }

    private static OutputFile output(Path file) throws IOException {
        FSDataOutputStream out = new FSDataOutputStream(new BufferedOutputStream(Files.newOutputStream(file)), null);
        return new OutputStreamBackedOutputFile(out) {
            /** Unlike Hudi's, this stream closes the file. */
            @Override
            public PositionOutputStream create(long blockSizeHint) {
                return HadoopStreams.wrap(out);
            }
        };
    }

    private static final class Builder<T> extends ParquetWriter.Builder<T, Builder<T>> {
        private final WriteSupport<T> support;

        Builder(Path file, WriteSupport<T> support, FileSettings settings) throws IOException {
            super(output(file));
            this.support = support;
            withCompressionCodec(settings.codec())
                    .withRowGroupSize(settings.rowGroupBytes())
                    .withPageSize(settings.pageBytes())
                    .withDictionaryPageSize(settings.pageBytes())
                    .withPageRowCountLimit(settings.pageRows())
                    .withMinRowCountForPageSizeCheck(5)
                    .withDictionaryEncoding(settings.dictionaries());
        }

        @Override
        protected Builder<T> self() {
            return this;
        }

        @Override
        protected WriteSupport<T> getWriteSupport(Configuration conf) {
            return support;
        }
    }
}
