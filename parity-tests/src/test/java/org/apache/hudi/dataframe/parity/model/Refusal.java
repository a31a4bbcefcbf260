package org.apache.hudi.dataframe.parity.model;

import java.util.List;

/** The model's word that a step must fail and change nothing. It has the texts that the real failure must hold. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient List<String> mentions;

    Refusal(String... mentions) {
        this.mentions = List.of(mentions);
    }

    List<String> mentions() {
        return mentions;
    }
}
