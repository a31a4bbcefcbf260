package org.apache.hudi.dataframe.plan;

import java.io.Serializable;
import java.util.Map;
import java.util.Optional;
import org.apache.hudi.dataframe.reasons.Reason;
import org.apache.hudi.dataframe.shim.AvroRecords;
import org.jspecify.annotations.Nullable;

/**
 * Who writes which file. Logs are always written by Hudi's handle.
 *
 * @param merges for the next version of a base file
 * @param lastResort for a file group whose changes Hudi's merge would get wrong; unless by pages, they are refused
 * @param avro the kind of Avro record that they take, if they cannot take Spark rows
 * @param options what Hudi's handles are given over the write's own options
 */
public record Handles(
        Handle newFiles,
        Handle merges,
        Handle lastResort,
        AvroRecords.@Nullable Kind avro,
        Map<String, String> options,
        long logBlockBytes)
        implements Serializable {

    public sealed interface Handle extends Serializable {
        /** By pages, unless there is a reason for Hudi's. */
        static Handle unless(Optional<Reason> obstacle) {
            return obstacle.<Handle>map(Hudi::new).orElseGet(Pages::new);
        }

        default Optional<Reason> hudisFor() {
            return this instanceof Hudi hudi ? Optional.of(hudi.reason()) : Optional.empty();
        }

        default boolean byPages() {
            return this instanceof Pages;
        }
    }

    public record Pages() implements Handle {}

    public record Hudi(Reason reason) implements Handle {}
}
