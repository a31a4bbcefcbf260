package org.apache.hudi.dataframe.stages.input;

import java.util.Arrays;
import java.util.function.Supplier;
import org.apache.hudi.common.bloom.BloomFilter;
import org.apache.hudi.dataframe.table.FileFilter;
import org.apache.hudi.dataframe.table.HashFilter;
import org.jspecify.annotations.Nullable;

/** Rules out files and stored keys that the batch cannot match, before they are read or shuffled. */
public final class KeyFilter implements FileFilter {

    private final byte[] minKey;
    private final byte[] maxKey;
    private final String @Nullable [] keys;

    private final HashFilter hashes;

    KeyFilter(byte[] minKey, byte[] maxKey, int @Nullable [] hashes, String @Nullable [] keys) {
        this.minKey = minKey;
        this.maxKey = maxKey;
        this.keys = keys;
        this.hashes = hashes == null ? HashFilter.ALL : HashFilter.of(hashes);
    }

    public boolean mayContain(long keyHash) {
        return hashes.mayContain((int) keyHash);
    }

    @Override
    public boolean overlaps(byte[] min, byte[] max) {
        return Arrays.compareUnsigned(min, maxKey) <= 0 && Arrays.compareUnsigned(max, minKey) >= 0;
    }

    @Override
    public boolean passes(Supplier<BloomFilter> storedKeys) {
        return keys == null || Arrays.stream(keys).anyMatch(storedKeys.get()::mightContain);
    }
}
