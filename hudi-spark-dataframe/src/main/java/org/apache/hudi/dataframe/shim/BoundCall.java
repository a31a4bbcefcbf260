package org.apache.hudi.dataframe.shim;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.hudi.DataSourceOptionsHelper;
import org.apache.hudi.HoodieSparkSqlWriterInternal;
import org.apache.hudi.common.engine.HoodieReaderContext;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.table.log.HoodieLogFormat;
import org.apache.hudi.common.table.read.HoodieFileGroupReader;
import org.apache.hudi.io.HoodieMergeHandleFactory;
import org.apache.hudi.util.Lazy;
import org.apache.spark.sql.execution.datasources.parquet.VectorizedParquetRecordReader;
import org.apache.spark.sql.hudi.command.MergeIntoHoodieTableCommand;
import org.jspecify.annotations.Nullable;

/** The methods that are found when the jar runs: private ones, and those that differ between releases of one line. */
@SuppressWarnings("ImmutableEnumChecker") // Each finds its method once.
public enum BoundCall {
    MERGE_PARAMETERS(() -> Methods.find(HoodieSparkSqlWriterInternal.class, 4, "mergeParamsAndGetHoodieConfig")),
    SYNC_CATALOGS(() -> Methods.find(HoodieSparkSqlWriterInternal.class, 4, "metaSync")),

    MERGE_INTO_SESSION(() -> mergeInto(1, "sparkSession_$eq")),
    MERGE_INTO_OPTIONS(() -> mergeInto(1, "buildMergeIntoConfig")),

    // Hudi 1.2.1 has another class of builder, takes a merge's records inside a context, and a save's options from the
    // session.
    READER_BUILDER(() -> Methods.find(HoodieFileGroupReader.class, 0, "newBuilder", "builder")),
    READER_CONTEXT(() -> reader("withReaderContext")),
    READER_TABLE(() -> reader("withHoodieTableMetaClient")),
    READER_LAST_COMMIT(() -> reader("withLatestCommitTime")),
    READER_PARTITION(() -> reader("withPartitionPath")),
    READER_BASE_FILE(() -> reader("withBaseFileOption")),
    READER_LOGS(() -> reader("withLogFiles")),
    READER_COLUMNS(() -> reader("withDataSchema")),
    READER_WANTED(() -> reader("withRequestedSchema")),
    READER_HISTORY(() -> reader("withInternalSchema", "withInternalSchemaOpt")),
    READER_OPTIONS(() -> reader("withProps")),
    READER_BY_POSITION(() -> reader("withShouldUseRecordPosition")),
    READER_BUFFER(() -> reader("withRecordBufferLoader")),
    CONTEXT_BY_POSITION(() -> Methods.find(HoodieReaderContext.class, 1, "setShouldMergeUseRecordPosition")),
    READER_BUILD(() -> Methods.find(READER_BUILDER.method().getReturnType(), 0, "build")),
    LOG_APPEND(() -> Methods.find(HoodieLogFormat.Writer.class, 1, "appendBlock")),
    MERGE_HANDLE(() -> Methods.find(
            HoodieMergeHandleFactory.class,
            "create",
            parameters -> parameters.size() == 9 && parameters.get(0) == WriteOperationType.class)),
    MERGE_CONTEXT(() -> Methods.find(Methods.type("org.apache.hudi.io.MergeContext"), 1, "create")),
    SESSION_OPTIONS(() -> Methods.find(DataSourceOptionsHelper.class, 2, "collectSparkHoodieConfs")),

    // Spark 4.1 has moved the classes of a running stream, and hands its Parquet reader the open file.
    STREAM_EXECUTION(() -> Methods.find(streaming("StreamingQueryWrapper", "runtime"), 0, "streamingQuery")),
    STREAM_OFFSET_LOG(() -> Methods.find(STREAM_EXECUTION.method().getReturnType(), 0, "offsetLog")),
    STREAM_OFFSETS(() -> Methods.find(STREAM_OFFSET_LOG.method().getReturnType(), 1, "get")),
    STREAM_BATCH(() -> Methods.find(streaming("OffsetSeq", "checkpointing"), 0, "metadataOpt", "metadata")),
    STREAM_BATCH_MILLIS(() -> Methods.find(streaming("OffsetSeqMetadata", "checkpointing"), 0, "batchTimestampMs")),
    PARQUET_READER_START(() -> Methods.find(
            VectorizedParquetRecordReader.class, "initialize", parameters -> parameters.contains(scala.Option.class)));

    /** Older releases do without these. */
    private static final Set<BoundCall> OPTIONAL = EnumSet.of(MERGE_CONTEXT, SESSION_OPTIONS);

    private final Lazy<Method> method;

    BoundCall(Supplier<Method> search) {
        this.method = Lazy.lazily(search);
    }

    /** Throws a {@link LinkageError} now, where a write would meet it halfway. */
    public static void bindAll() {
        Arrays.stream(values()).filter(call -> !OPTIONAL.contains(call)).forEach(BoundCall::method);
    }

    boolean exists() {
        try {
            method();
            return true;
        } catch (NoClassDefFoundError | NoSuchMethodError absent) {
            return false;
        }
    }

    Method method() {
        return method.get();
    }

    /** The target is null for a static method. */
    @SuppressWarnings("TypeParameterUnusedInFormals")
    <T> T on(@Nullable Object target, @Nullable Object... arguments) {
        return Methods.invoke(method(), target, arguments);
    }

    private static Method mergeInto(int parameters, String name) {
        return Methods.find(MergeIntoHoodieTableCommand.class, parameters, name);
    }

    private static Method reader(String... names) {
        return Methods.find(READER_BUILDER.method().getReturnType(), 1, names);
    }

    private static Class<?> streaming(String name, String newPackage) {
        String root = "org.apache.spark.sql.execution.streaming.";
        return Methods.type(root + name, root + newPackage + "." + name);
    }
}
