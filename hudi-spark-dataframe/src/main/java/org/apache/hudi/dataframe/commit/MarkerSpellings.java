package org.apache.hudi.dataframe.commit;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.storage.StoragePath;

/**
 * Hudi deletes every file whose marker is not spelled as its path is. The timeline server keeps a partition such as
 * {@code a/} or {@code a//b} as it was given, where paths lose the spare slash.
 */
final class MarkerSpellings {
    private MarkerSpellings() {}

    /** The files, and each once more under its other spelling. */
    static List<HoodieWriteStat> of(List<HoodieWriteStat> files) {
        List<HoodieWriteStat> spellings = new ArrayList<>(files);
        for (HoodieWriteStat file : files) {
            Set<String> changeLogs =
                    file.getCdcStats() == null ? Set.of() : file.getCdcStats().keySet();
            Stream.concat(Stream.ofNullable(file.getPath()), changeLogs.stream())
                    .forEach(path -> {
                        HoodieWriteStat marked = new HoodieWriteStat();
                        marked.setPath(file.getPartitionPath() + "/" + new StoragePath(path).getName());
                        if (!file.getPartitionPath().isEmpty()
                                && !marked.getPath().equals(path)) {
                            spellings.add(marked);
                        }
                    });
        }
        return spellings;
    }
}
