package org.apache.hudi.dataframe.parity.results;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.Optional;
import org.apache.commons.lang3.function.Failable;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.dataframe.parity.harness.State;

/** What a native commit says of itself. */
public record Summary(JsonNode json) {
    /** Empty for a commit that Hudi's own writer made. */
    public static Optional<Summary> of(HoodieCommitMetadata commit) {
        return Optional.ofNullable(commit.getMetadata("hoodie.dataframe.write.summary"))
                .map(text -> new Summary(Failable.get(() -> new ObjectMapper().readTree(text))));
    }

    /** For {@link Parity#check}. */
    public static void byPages(State state) {
        of(state.lastCommit().metadata()).orElseThrow().expectByPages();
    }

    public long figure(String key) {
        return json.required(key).asLong();
    }

    /** No base file went through Hudi's handles. */
    public Summary expectByPages() {
        assertThat(json.get("hudiHandleReason")).as("hudiHandleReason").isNull();
        assertThat(figure("filesMergedByHudi")).isZero();
        return this;
    }
}
