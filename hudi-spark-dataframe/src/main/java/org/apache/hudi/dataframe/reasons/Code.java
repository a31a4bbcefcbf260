package org.apache.hudi.dataframe.reasons;

/** A stable name for why a write takes another way, or is refused. Messages end with it, and the manual lists each. */
public sealed interface Code permits Code.Explained, Refusal {
    /** A code that says in words of its own what follows from the option that meets it. */
    sealed interface Explained extends Code permits Fallback, Handover, HudiHandle {
        String why();

        /** The subject is what meets this code: mostly {@code option=value}. */
        default Reason of(String subject) {
            return new Reason(this, subject);
        }
    }

    String name();

    /** As it stands in a message. */
    default String tag() {
        return "[" + name() + "]";
    }
}
