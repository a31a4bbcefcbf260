package org.apache.hudi.dataframe.mirror.table;

import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.TableSchemaResolver;
import org.apache.hudi.internal.schema.InternalSchema;
import org.apache.hudi.internal.schema.utils.SerDeHelper;

/**
 * Under schema-on-read, Hudi finds a file's columns by ids that only its timeline holds. A mirror finds them by name,
 * which is right as long as no name has passed from one id to another.
 */
public final class ColumnHistory {
    private final NavigableMap<Long, InternalSchema> versions;
    private final InternalSchema current;

    private ColumnHistory(NavigableMap<Long, InternalSchema> versions, InternalSchema current) {
        this.versions = versions;
        this.current = current;
    }

    static ColumnHistory of(HoodieTableMetaClient table) {
        TableSchemaResolver schemas = new TableSchemaResolver(table);
        NavigableMap<Long, InternalSchema> versions = new TreeMap<>();
        schemas.getTableHistorySchemaStrFromCommitMetadata()
                .ifPresent(json -> versions.putAll(SerDeHelper.parseSchemas(json)));
        return new ColumnHistory(
                versions,
                versions.isEmpty()
                        ? InternalSchema.getEmptyInternalSchema()
                        : versions.lastEntry().getValue());
    }

    /** Refuses a file with a column that has since been renamed, or dropped and added again. */
    public void requireSameNames(Set<String> files) {
        if (versions.isEmpty()) {
            return;
        }
        Set<Long> checked = new HashSet<>();
        for (String file : files) {
            long written = Long.parseLong(FSUtils.getCommitTime(file.substring(file.lastIndexOf('/') + 1)));
            Map.Entry<Long, InternalSchema> then =
                    Objects.requireNonNullElse(versions.floorEntry(written), versions.firstEntry());
            if (checked.add(then.getKey())) {
                requireSameNames(file, then.getValue());
            }
        }
    }

    private void requireSameNames(String file, InternalSchema then) {
        for (String name : then.getAllColsFullName()) {
            int id = then.findIdByName(name);
            boolean kept = current.getAllIds().contains(id);
            if (current.findIdByName(name) != (kept ? id : -1)) {
                throw Refusal.RENAMED_COLUMN.of(
                        "Since %s was written, its column %s has been %s. %s.",
                        file,
                        name,
                        kept ? "renamed to " + current.findFullName(id) : "dropped, and its name used again",
                        Refusal.REWRITE);
            }
        }
    }
}
