package org.apache.hudi.dataframe.parquet;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hudi.dataframe.parquet.SchemaMatch.Origin;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.parquet.io.ParquetEncodingException;
import org.jspecify.annotations.Nullable;

/** Rows from a column of the base file, with their levels translated and their values converted where the two schemas differ. */
final class StoredSource implements ColumnSource {
    /** A reader of stored rows is one batch of changes ahead of the merge, which seldom spans more pages. */
    private static final int SHARED_PAGES = 3;

    private final Chunks chunks;
    private final Origin origin;
    private final ColumnRows stored;
    private final ColumnRows translated;
    private final boolean verbatim;

    StoredSource(BaseFile file, Origin origin, LeafColumn output, PageCodec codec) {
        this(new Chunks(file, codec), origin, output);
    }

    private StoredSource(Chunks chunks, Origin origin, LeafColumn output) {
        this.chunks = chunks;
        this.origin = origin;
        this.stored = new ColumnRows(origin.column());
        this.translated = new ColumnRows(output);
        this.verbatim = origin.isVerbatim();
    }

    @Override
    public List<Page> pages(int group) throws IOException {
        if (group != chunks.group) {
            chunks.pages = ChunkReader.read(
                    chunks.file, group, origin, verbatim ? translated.column.type : null, chunks.codec);
            chunks.group = group;
        }
        return chunks.pages;
    }

    @Override
    public ColumnRows decode(Page page) {
        Map<Page, ColumnRows> shared = chunks.decoded;
        if (shared == null) {
            return decode(page, stored, translated);
        }
        ColumnRows rows = shared.computeIfAbsent(
                page, first -> decode(page, new ColumnRows(stored.column), new ColumnRows(translated.column)));
        if (shared.size() > SHARED_PAGES) {
            shared.remove(shared.keySet().iterator().next());
        }
        return rows;
    }

    @Override
    public void shareDecodedPages() {
        if (chunks.decoded == null) {
            chunks.decoded = new LinkedHashMap<>();
        }
    }

    private ColumnRows decode(Page page, ColumnRows stored, ColumnRows translated) {
        chunks.codec.decode(page, stored);
        return verbatim ? stored : translate(stored, translated);
    }

    private ColumnRows translate(ColumnRows stored, ColumnRows translated) {
        translated.rows = 0;
        translated.entries = 0;
        boolean repeated = stored.column.maxRepetition > 0;
        for (int entry = 0; entry < stored.entries; entry++) {
            int repetition = repeated ? stored.repetitions[entry] : 0;
            if (repetition <= origin.maxRepetition()) {
                int definition = origin.definitions()[stored.definitions[entry]];
                if (definition == Origin.FORBIDDEN) {
                    throw new ParquetEncodingException(
                            Refusal.NULL_VALUE.message("Cannot merge into " + chunks.file.name()
                                    + ": it has a null in column " + stored.column.name() + ", which is now required"));
                }
                translated.addEntry(repetition, definition);
            }
        }
        ValueConversion conversion = origin.conversion();
        if (conversion != null) {
            conversion.apply(stored, translated.plain);
        } else if (origin.hasValues()) {
            translated.plain = stored.plain;
            translated.dictionary = stored.dictionary;
            translated.ids = stored.ids;
            translated.idCount = stored.idCount;
        }
        translated.index();
        return translated;
    }

    @Override
    public boolean isVerbatim() {
        return verbatim;
    }

    @Override
    public @Nullable Dictionary dictionary(int group) throws IOException {
        return origin.hasValues() && origin.conversion() == null ? pages(group).get(0).dictionary : null;
    }

    @Override
    public ColumnSource fork() {
        return new StoredSource(chunks, origin, translated.column);
    }

    /** Keeps the last chunk read, which forks share. */
    private static final class Chunks {
        final BaseFile file;
        final PageCodec codec;
        int group = -1;
        List<Page> pages = List.of();

        /** Oldest first; null unless they are shared. */
        @Nullable
        Map<Page, ColumnRows> decoded;

        Chunks(BaseFile file, PageCodec codec) {
            this.file = file;
            this.codec = codec;
        }
    }
}
