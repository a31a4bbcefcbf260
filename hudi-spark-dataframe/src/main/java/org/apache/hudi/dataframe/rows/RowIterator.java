package org.apache.hudi.dataframe.rows;

import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An iterator over reused rows: it reads no further than it is asked to, so a row holds until the next is. */
public abstract class RowIterator<T> implements Iterator<T> {
    private @Nullable T next;
    private boolean ended;

    /** The next row, or null at the end, after which it is not called again. */
    protected abstract @Nullable T advance();

    @Override
    public final boolean hasNext() {
        if (next == null && !ended) {
            next = advance();
            ended = next == null;
        }
        return !ended;
    }

    @Override
    public final T next() {
        T row = peek();
        next = null;
        return row;
    }

    public final T peek() {
        if (!hasNext() || next == null) {
            throw new NoSuchElementException();
        }
        return next;
    }

    public static <T> RowIterator<T> of(Iterator<T> rows) {
        return concat(List.of(rows).iterator(), Function.identity());
    }

    /** The rows of each part in turn; a part is opened when the one before it is used up. */
    public static <P, T> RowIterator<T> concat(Iterator<P> parts, Function<P, Iterator<T>> open) {
        return new RowIterator<>() {
            private Iterator<T> current = Collections.emptyIterator();

            @Override
            protected @Nullable T advance() {
                while (!current.hasNext()) {
                    if (!parts.hasNext()) {
                        return null;
                    }
                    current = open.apply(parts.next());
                }
                return current.next();
            }
        };
    }
}
