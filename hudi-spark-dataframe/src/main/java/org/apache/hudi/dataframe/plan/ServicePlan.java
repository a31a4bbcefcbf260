package org.apache.hudi.dataframe.plan;

import org.apache.avro.Schema;
import org.apache.hudi.dataframe.shim.HudiMerger;

/**
 * What a compaction or a clustering will write, and who writes it.
 *
 * @param schema of the table, without the meta columns
 */
public record ServicePlan(Schema schema, PageFormat format, HudiMerger.Settings rules, Handles.Handle handle) {}
