package org.apache.hudi.dataframe.parquet.gzip;

import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Chooses how hard to compress each series of like pages, so that all of them together take the least time and about
 * the legacy writer's space. Samples tell what each method saves in each series. The choice depends on nothing but the
 * pages so far, so a task that runs again writes files of the same sizes.
 */
public final class GzipEffort {
    /** Against the legacy writer's size. It leaves room for samples that mislead. */
    private static final double BUDGET = 1.01;
    /** A trial takes as long as the best compression of this many samples, which shorter series get instead. */
    private static final int SAMPLES_PER_TRIAL = 4;
    /** In a shorter sample of text, a thorough search finds too little that a quick one misses. */
    private static final int TEXT_SAMPLE = 64 << 10;

    private static final int NUMBER_SAMPLE = 16 << 10;
    private static final int GLANCE = 4 << 10;
    private static final long BYTES_BETWEEN_TRIALS = 32 << 20;

    public enum Content {
        TEXT,
        NUMBERS
    }

    /** The pages that share a name. */
    private static final class Series {
        /** For each method, the bytes that it made of each byte of the sample. */
        double[] ratios = {};

        int sampled;
        long bytes;
        long nextTrial;
    }

    private final List<Gzip.Method> methods;
    /** The fastest of the methods that search as hard as the legacy writer's. */
    private final int thorough;

    private final Map<String, Series> all = new LinkedHashMap<>();
    /** The bytes of file that a unit of time is worth. */
    private double price;

    private long bytes;
    private long pricedAt;

    public GzipEffort() {
        this(Gzip.FASTEST);
    }

    GzipEffort(List<Gzip.Method> methods) {
        this.methods = methods;
        this.thorough = IntStream.range(0, methods.size())
                .filter(method -> methods.get(method).level() >= Gzip.LEGACY_LEVEL)
                .findFirst()
                .orElseThrow();
    }

    public byte[] compress(String name, Content content, byte[] page, int length) throws IOException {
        Series series = all.computeIfAbsent(name, first -> new Series());
        int wanted = content == Content.TEXT ? TEXT_SAMPLE : NUMBER_SAMPLE;
        int sample = Math.min(length, wanted);
        series.bytes += length;
        bytes += length;
        if (series.bytes < (long) SAMPLES_PER_TRIAL * wanted || length < GLANCE) {
            return run(thorough, page, length);
        }
        if (series.bytes >= series.nextTrial || sample >= 2 * series.sampled) {
            tryAll(series, page, length, sample);
        } else if (bytes >= 2 * pricedAt) {
            findPrice();
        }
        int method = choice(series);
        byte[] compressed = run(method, page, length);
        // The values may have begun to repeat, which the first method would never notice.
        if (method == 0
                && length >= 2 * GLANCE
                && (double) run(1, middle(page, length, GLANCE), GLANCE).length / GLANCE
                        < 0.85 * compressed.length / length) {
            tryAll(series, page, length, sample);
            return run(Math.max(1, choice(series)), page, length);
        }
        return compressed;
    }

    private void tryAll(Series series, byte[] page, int length, int sample) throws IOException {
        byte[] part = middle(page, length, sample);
        series.ratios = new double[methods.size()];
        for (int method = 0; method < methods.size(); method++) {
            series.ratios[method] = (double) run(method, part, sample).length / sample;
        }
        series.sampled = sample;
        series.nextTrial = series.bytes + BYTES_BETWEEN_TRIALS;
        findPrice();
    }

    /** The highest at which the budget holds. */
    private void findPrice() {
        pricedAt = bytes;
        for (price = 0.1; price > 1e-5; price *= 0.8) {
            double excess = 0;
            for (Series series : all.values()) {
                if (series.sampled > 0) {
                    excess +=
                            series.bytes * (series.ratios[choice(series)] - BUDGET * series.ratios[methods.size() - 1]);
                }
            }
            if (excess <= 0) {
                return;
            }
        }
    }

    private int choice(Series series) {
        // A search takes time for each byte that it reads, and much more for each that it cannot skip.
        double work = price * (0.125 + series.ratios[methods.size() - 1]);
        int best = 0;
        for (int method = 1; method < methods.size(); method++) {
            double slower =
                    work * (methods.get(method).cost() - methods.get(best).cost());
            best = series.ratios[best] - series.ratios[method] > slower ? method : best;
        }
        return best;
    }

    private byte[] run(int method, byte[] page, int length) throws IOException {
        return methods.get(method).compressor().compress(page, length);
    }

    /** A page begins with its levels, which are unlike its values. */
    private static byte[] middle(byte[] page, int length, int size) {
        return Arrays.copyOfRange(page, (length - size) / 2, (length + size) / 2);
    }
}
