package org.apache.hudi.dataframe.benchmark;

/** The events table in 200 files, as many small writes leave it. */
record SmallFiles(Events events) implements Source {
    private static final int FILES = 200;

    @Override
    public long rows() {
        return events.rows();
    }

    @Override
    public Layout layout() {
        return events.layout();
    }

    @Override
    public Rows table() {
        return events.table("small-files", FILES);
    }
}
