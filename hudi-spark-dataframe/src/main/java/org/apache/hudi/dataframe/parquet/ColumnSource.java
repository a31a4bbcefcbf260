package org.apache.hudi.dataframe.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.parquet.column.ColumnDescriptor;
import org.jspecify.annotations.Nullable;

/** What an output column holds for the rows of the base file, before any change. */
interface ColumnSource {
    /** The pages of a row group, in order. */
    List<Page> pages(int group) throws IOException;

    /** The rows of one of those pages, indexed and in the output's levels. They may replace the last result. */
    ColumnRows decode(Page page);

    /** Whether the pages' bytes are valid in the output column. */
    boolean isVerbatim();

    /** The dictionary that the decoded rows of a row group refer to. */
    @Nullable
    Dictionary dictionary(int group) throws IOException;

    /** Another source of the same rows, whose results do not replace those of this one. */
    ColumnSource fork();

    /** From now on a page is decoded once for this source and its forks, if they ask for it at about the same time. */
    default void shareDecodedPages() {}

    /** The source of each column of the match's output. The constants replace top-level strings, by name. */
    static ColumnSource[] of(BaseFile file, SchemaMatch match, Map<String, String> constants, PageCodec codec) {
        List<ColumnDescriptor> columns = match.output().getColumns();
        ColumnSource[] sources = new ColumnSource[columns.size()];
        Arrays.setAll(sources, i -> {
            LeafColumn column = new LeafColumn(columns.get(i));
            String constant = constants.get(column.name());
            Optional<SchemaMatch.Origin> origin = match.origin(i);
            return constant != null || origin.isEmpty()
                    ? new ConstantSource(file, column, constant == null ? null : constant.getBytes(UTF_8))
                    : new StoredSource(file, origin.get(), column, codec);
        });
        return sources;
    }
}
