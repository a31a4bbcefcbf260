package org.apache.hudi.dataframe.flink.pool;

import java.util.Map;
import org.apache.hudi.dataframe.flink.table.Listing;

/**
 * The pool's part of a checkpoint. Each reader keeps the splits that it has taken in its own part.
 *
 * @param identity the settings that a restored job must share, by name
 * @param listing with the splits that no reader has taken
 */
public record PoolState(Map<String, String> identity, String instant, Listing listing) {}
