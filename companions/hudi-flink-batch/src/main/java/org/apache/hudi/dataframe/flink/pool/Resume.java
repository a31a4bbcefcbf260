package org.apache.hudi.dataframe.flink.pool;

import org.apache.flink.api.connector.source.SourceEvent;

/** A reader with restored splits sends this, and emits nothing until the pool has accepted the checkpoint and sent it back. */
record Resume() implements SourceEvent {}
