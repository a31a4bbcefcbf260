package org.apache.hudi.dataframe.parquet;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.jspecify.annotations.Nullable;

/** One value, or null, on every row: a top-level column that the base file lacks or whose values are replaced. */
final class ConstantSource implements ColumnSource {
    private static final int PAGE_ROWS = 4096;

    private final BaseFile file;
    private final ColumnRows rows;
    private final byte @Nullable [] value;

    ConstantSource(BaseFile file, LeafColumn column, byte @Nullable [] value) {
        this.file = file;
        this.value = value;
        this.rows = new ColumnRows(column);
        if (value == null) {
            IntStream.range(0, PAGE_ROWS).forEach(row -> rows.addEntry(0, 0));
        } else {
            rows.dictionary = Dictionary.of(value);
            rows.repeatFirstId(PAGE_ROWS);
        }
        rows.index();
    }

    @Override
    public List<Page> pages(int group) {
        List<Page> pages = new ArrayList<>();
        for (long left = file.group(group).getRowCount(); left > 0; left -= PAGE_ROWS) {
            Page page = new Page(CompressionCodecName.UNCOMPRESSED, new byte[0], 0, 0, 0, 0);
            page.rows = (int) Math.min(left, PAGE_ROWS);
            pages.add(page);
        }
        return pages;
    }

    @Override
    public ColumnRows decode(Page page) {
        return rows;
    }

    @Override
    public boolean isVerbatim() {
        return false;
    }

    @Override
    public @Nullable Dictionary dictionary(int group) {
        return rows.dictionary;
    }

    @Override
    public ColumnSource fork() {
        return new ConstantSource(file, rows.column, value);
    }
}
