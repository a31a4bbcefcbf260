package org.apache.hudi.dataframe.mirror.commit;

import java.util.List;
import java.util.Set;
import org.apache.hudi.dataframe.mirror.footer.Footer;
import org.apache.spark.sql.types.StructType;

/**
 * One commit to a mirror.
 *
 * @param rebuilds whether {@code added} is all of the table's files, with those that the mirror has already
 */
public record Update(
        StructType columns, boolean rebuilds, List<Footer> added, Set<String> removed, Watermark watermark) {}
