package org.apache.hudi.dataframe.ingest.source;

import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.hudi.dataframe.ingest.api.IncrementalSource;
import org.apache.hudi.dataframe.ingest.api.IngestException;
import org.apache.hudi.dataframe.ingest.api.SourceSettings;
import org.apache.hudi.dataframe.ingest.config.FailureText;

/** A source with its settings, whose failures all say which source it is. */
record NamedSource(SourceSettings settings, String path, IncrementalSource source) {
    String name() {
        return settings.name();
    }

    <T> T ask(Function<IncrementalSource, T> question) {
        return naming(name(), () -> question.apply(source));
    }

    static <T> T naming(String name, Supplier<T> step) {
        try {
            return step.get();
        } catch (Exception e) {
            throw new IngestException("Source '" + name + "': " + FailureText.of(e), e);
        }
    }

    StoredPosition at(String position) {
        return new StoredPosition(settings.type(), path, position);
    }

    boolean owns(StoredPosition stored) {
        return stored.equals(at(stored.position()));
    }
}
