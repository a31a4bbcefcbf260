package org.apache.hudi.dataframe.parity.model;

/** The model's word that a step must fail and change nothing. The message is text that the real failure must hold. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Refusal(String mention) {
        super(mention);
    }
}
