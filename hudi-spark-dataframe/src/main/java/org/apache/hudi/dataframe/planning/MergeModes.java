package org.apache.hudi.dataframe.planning;

import org.apache.hudi.common.config.RecordMergeMode;
import org.apache.hudi.common.model.PartialUpdateAvroPayload;
import org.apache.hudi.common.model.debezium.PostgresDebeziumAvroPayload;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.PartialUpdateMode;
import org.apache.hudi.common.util.ConfigUtils;
import org.apache.hudi.common.util.HoodieRecordUtils;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.plan.MergeRules;
import org.apache.hudi.dataframe.shim.HudiMerger;

/** Reads a table's merge rules. */
final class MergeModes {
    private MergeModes() {}

    static MergeRules of(HoodieWriteConfig config, HoodieTableConfig table) {
        HudiMerger.Settings hudi = HudiMerger.Settings.of(config, table);
        RecordMergeMode hudiMode = Fallbacks.foreignMerger(config).isPresent() ? RecordMergeMode.CUSTOM : hudi.mode();
        MergeRules.Mode mode =
                table.getPartialUpdateMode().isPresent() ? MergeRules.Mode.PARTIAL_UPDATES : MergeRules.Mode.WHOLE_ROWS;
        String unavailable = null;
        if (hudiMode == RecordMergeMode.CUSTOM) {
            String payload = ConfigUtils.getPayloadClass(hudi.props());
            mode = PartialUpdateAvroPayload.class.getName().equals(payload)
                    ? MergeRules.Mode.PARTIAL_PAYLOAD
                    : MergeRules.Mode.OTHER_PAYLOAD;
            if (PostgresDebeziumAvroPayload.class.getName().equals(payload)) {
                unavailable = PostgresDebeziumAvroPayload.DEBEZIUM_TOASTED_VALUE;
            }
        } else if (table.getPartialUpdateMode().orElse(null) == PartialUpdateMode.FILL_UNAVAILABLE) {
            unavailable = hudi.props()
                    .getProperty(HoodieTableConfig.RECORD_MERGE_PROPERTY_PREFIX
                            + HoodieTableConfig.PARTIAL_UPDATE_UNAVAILABLE_VALUE);
        }
        return new MergeRules(
                mode,
                HoodieRecordUtils.getOrderingFieldNames(hudiMode, table).stream()
                        .map(String::trim)
                        .toList(),
                hudi.deleteMarker(),
                unavailable,
                table.getTableType(),
                hudi);
    }
}
