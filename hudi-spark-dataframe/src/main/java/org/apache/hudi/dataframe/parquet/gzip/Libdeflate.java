package org.apache.hudi.dataframe.parquet.gzip;

import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The libdeflate library, through the binding that the jar carries in a folder of its own. The binding's native code
 * knows its classes by name, so they cannot be renamed. A class loader that nobody else sees keeps them from meeting
 * another copy.
 */
final class Libdeflate {
    private static final Logger LOG = LoggerFactory.getLogger(Libdeflate.class);
    private static final String FOLDER = "/META-INF/hudi-dataframe/libdeflate/";
    private static final String PACKAGE = "com.fulcrumgenomics.jlibdeflate.";

    /** Empty on a platform for which the jar has no build, or that forbids loading one. */
    static final Optional<Libdeflate> LOADED = load(Libdeflate.class.getResource(FOLDER + "META-INF/MANIFEST.MF"));

    private final Constructor<?> newCompressor;
    private final Method compress;
    private final Method decompress;
    private final Method produced;
    private final ThreadLocal<Object> decompressor;

    private Libdeflate(ClassLoader binding) throws ReflectiveOperationException {
        Class<?> compressors = binding.loadClass(PACKAGE + "LibdeflateCompressor");
        Class<?> decompressors = binding.loadClass(PACKAGE + "LibdeflateDecompressor");
        Constructor<?> newDecompressor = decompressors.getConstructor();
        this.newCompressor = compressors.getConstructor(int.class);
        this.compress = compressors.getMethod("gzipCompress", byte[].class, int.class, int.class);
        this.decompress = decompressors.getMethod(
                "gzipDecompressEx", byte[].class, int.class, int.class, byte[].class, int.class, int.class);
        this.produced = decompress.getReturnType().getMethod("outputBytesProduced");
        this.decompressor = ThreadLocal.withInitial(() -> call(newDecompressor::newInstance));
        // The first instance loads the native code.
        newDecompressor.newInstance();
    }

    /** The argument is the manifest in the binding's folder, since not every jar has entries for folders. */
    static Optional<Libdeflate> load(@Nullable URL manifest) {
        try {
            URL[] folder = {new URL(manifest, "../")};
            return Optional.of(new Libdeflate(new URLClassLoader(folder, ClassLoader.getPlatformClassLoader())));
        } catch (IOException | ReflectiveOperationException | LinkageError | SecurityException e) {
            LOG.warn("Cannot load libdeflate, so gzip is left to the JDK, which is slower: {}", e.toString());
            return Optional.empty();
        }
    }

    /** Each thread has native memory of its own, which is freed once the thread has ended. */
    Gzip.Compressor atLevel(int level) {
        ThreadLocal<Object> compressor = ThreadLocal.withInitial(() -> call(() -> newCompressor.newInstance(level)));
        return (bytes, length) -> (byte[]) call(() -> compress.invoke(compressor.get(), bytes, 0, length));
    }

    /** False unless the input's first member has the right checksum and exactly this many bytes. */
    boolean decompress(byte[] in, int offset, int length, byte[] out, int expected) {
        try {
            return (int) produced.invoke(decompress.invoke(decompressor.get(), in, offset, length, out, 0, expected))
                    == expected;
        } catch (ReflectiveOperationException damaged) {
            return false;
        }
    }

    private static Object call(Callable<?> reflective) {
        try {
            return reflective.call();
        } catch (Exception e) {
            throw new IllegalStateException("libdeflate failed", e);
        }
    }
}
