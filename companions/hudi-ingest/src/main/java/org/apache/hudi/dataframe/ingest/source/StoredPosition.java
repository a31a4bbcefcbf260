package org.apache.hudi.dataframe.ingest.source;

/**
 * A source's entry in the checkpoint.
 *
 * @param path tells whether the name still stands for the same source; empty for a class of the user's
 */
public record StoredPosition(String type, String path, String position) {}
