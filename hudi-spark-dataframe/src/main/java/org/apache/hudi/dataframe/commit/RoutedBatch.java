package org.apache.hudi.dataframe.commit;

import org.apache.hudi.dataframe.routing.HoodieRoutingShuffle;
import org.apache.hudi.dataframe.stages.WriteContext;
import org.apache.hudi.dataframe.table.TableSnapshot;

/**
 * A batch that has been read, resolved and sent into the routing shuffle, and waits to be written.
 *
 * @param scanned whether its changes know the positions of their stored rows
 */
public record RoutedBatch(
        WriteContext write, HoodieRoutingShuffle shuffle, HoodieRoutingShuffle.MapOutput output, boolean scanned) {

    /** The stages up to here, which the commit runs once it has an instant and a snapshot. */
    public interface Source {
        RoutedBatch route(TableSnapshot snapshot, String instant);
    }
}
