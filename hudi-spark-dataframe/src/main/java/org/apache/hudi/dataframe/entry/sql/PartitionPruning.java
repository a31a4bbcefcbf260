package org.apache.hudi.dataframe.entry.sql;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.dataframe.shim.Catalyst;
import org.apache.hudi.dataframe.shim.HudiLine;
import org.apache.hudi.keygen.CustomAvroKeyGenerator;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** Narrows a scan to the partitions that hold given values, where Hudi is certain to read a value back from its path. */
final class PartitionPruning {
    private static final Pattern PLAIN = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_-]*");
    private static final Set<DataType> TYPES =
            Set.of(DataTypes.StringType, DataTypes.IntegerType, DataTypes.LongType, DataTypes.DateType);

    private PartitionPruning() {}

    static boolean supports(Merge merge) {
        HoodieTableConfig table = merge.table().config();
        return String.valueOf(table.getKeyGeneratorClassName())
                        .matches("org\\.apache\\.hudi\\.keygen\\.(Simple|Complex)(Avro)?KeyGenerator")
                && !HudiLine.slashesDates(table)
                && merge.partitionColumns().stream().allMatch(column -> TYPES.contains(column.dataType()));
    }

    /** Whether the partition field's folders are named by a formatted time. */
    static boolean formatsTime(HoodieTableConfig table, String field) {
        String generator = String.valueOf(table.getKeyGeneratorClassName());
        return generator.matches("org\\.apache\\.hudi\\.keygen\\.TimestampBased(Avro)?KeyGenerator")
                || (generator.matches("org\\.apache\\.hudi\\.keygen\\.Custom(Avro)?KeyGenerator")
                        && CustomAvroKeyGenerator.getTimestampFields(table)
                                .map(fields -> fields.contains(field))
                                .orElse(true));
    }

    /** Keeps every partition unless each value is written into a path as it is. */
    static Column filter(Attribute column, List<?> values) {
        boolean plain = values.stream()
                .allMatch(value ->
                        value != null && PLAIN.matcher(value.toString()).matches());
        return plain ? Catalyst.column(column).isin(values.toArray()) : functions.lit(true);
    }
}
