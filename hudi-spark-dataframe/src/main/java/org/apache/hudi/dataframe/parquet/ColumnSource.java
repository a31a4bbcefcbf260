package org.apache.hudi.dataframe.parquet;

import java.io.IOException;
import java.util.List;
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
}
