package org.apache.hudi.dataframe.parity.model;

import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Seeded choices of rows and conditions that suit a table as it is. */
final class Dice {
    private static final List<Object> INT_KEYS = List.of(1, 2, 3, 10, -5, 0, 77, Integer.MAX_VALUE);
    private static final List<Object> TEXT_KEYS = List.of("a", "A", "b c", "10", "9", "ü", "it's", "k-7");
    private static final List<Condition.Operator> COMPARISONS = List.of(
            Condition.Operator.EQUAL,
            Condition.Operator.EQUAL,
            Condition.Operator.UNEQUAL,
            Condition.Operator.BELOW,
            Condition.Operator.AT_MOST,
            Condition.Operator.ABOVE,
            Condition.Operator.AT_LEAST);
    private static final int ORDERING_VALUES = 4;

    private final SplittableRandom random;
    private final SplittableRandom spare;
    private final Model model;

    Dice(long seed, Model model) {
        this(new SplittableRandom(seed), new SplittableRandom(~seed), model);
    }

    private Dice(SplittableRandom random, SplittableRandom spare, Model model) {
        this.random = random;
        this.spare = spare;
        this.model = model;
    }

    Model model() {
        return model;
    }

    /** Dice whose throws leave the later ones of these dice as they are, however many they are. */
    Dice split() {
        return on(model);
    }

    Dice on(Model other) {
        return new Dice(random.split(), spare.split(), other);
    }

    /** Dice that cost these no throw at all. A new choice is made with them, so that known seeds keep their rows. */
    Dice aside() {
        return new Dice(spare.nextLong(), model);
    }

    boolean oneIn(int times) {
        return random.nextInt(times) == 0;
    }

    int below(int limit) {
        return random.nextInt(limit);
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    @Nullable
    Object value(Type type) {
        return oneIn(6) ? null : pick(type.samples());
    }

    Object orderingValue() {
        int value = below(ORDERING_VALUES);
        return model.schema().type(Schema.ORDERING) == Type.INT ? (Object) value : (Object) (long) value;
    }

    @Nullable
    String partition() {
        Settings settings = model.settings();
        return settings.has(Settings.Trait.NULL_PARTITION) && oneIn(4) ? null : pick(settings.partitions());
    }

    /** Rows over so few keys and ordering values that they meet stored rows and each other. */
    List<Cells> rows(Schema schema, int count) {
        Dice own = split();
        return Stream.generate(() -> own.row(schema)).limit(count).toList();
    }

    private Cells row(Schema schema) {
        Settings settings = model.settings();
        Cells row = Cells.EMPTY.with(Schema.KEY, pick(keys())).with(Schema.PARTITION, partition());
        if (!model.rows().isEmpty() && !oneIn(3)) {
            Cells stored = pick(model.rows());
            row = row.with(Schema.KEY, stored.key())
                    .with(Schema.PARTITION, oneIn(5) ? row.partition() : stored.partition());
        }
        row = row.with(Schema.ORDERING, orderingValue());
        for (String column : schema.payload()) {
            row = row.with(column, value(schema.type(column)));
        }
        return settings.has(Settings.Trait.DELETE_MARKERS) && oneIn(2) ? row.with(Schema.MARKER, false) : row;
    }

    private List<Object> keys() {
        return model.settings().key() == Type.INT ? INT_KEYS : TEXT_KEYS;
    }

    /** Every column, and the fields of the struct. */
    List<String> filterColumns() {
        return Stream.concat(model.schema().names().stream(), Stream.of("s.lo", "s.hi"))
                .toList();
    }

    /** A term that holds for the row. */
    Condition.Term termFor(Cells row, String column) {
        Object value = row.get(column);
        if (value == null || type(column).isNested()) {
            return new Condition.Term(
                    column, value == null ? Condition.Operator.IS_NULL : Condition.Operator.IS_NOT_NULL, null);
        }
        if (value instanceof String text && text.matches("[a-z]{2}.*") && oneIn(3)) {
            return new Condition.Term(column, Condition.Operator.STARTS_WITH, text.substring(0, 2));
        }
        Condition.Term term = term(column);
        return term.holds(row) && oneIn(2) ? term : new Condition.Term(column, Condition.Operator.EQUAL, value);
    }

    /** A term that may hold for no row. */
    Condition.Term term(String column) {
        if (type(column).isNested() || oneIn(8)) {
            return new Condition.Term(
                    column, oneIn(2) ? Condition.Operator.IS_NULL : Condition.Operator.IS_NOT_NULL, null);
        }
        Object literal =
                switch (column) {
                    case Schema.KEY -> pick(keys());
                    case Schema.PARTITION -> pick(model.settings().partitions());
                    case Schema.ORDERING -> orderingValue();
                    default -> pick(type(column).samples());
                };
        return new Condition.Term(column, pick(COMPARISONS), literal);
    }

    /** A condition on one column, which mostly holds for one of these rows. */
    Condition condition(List<Cells> rows) {
        String column = oneIn(3) ? pick(List.of(Schema.KEY, "x", "Note")) : pick(filterColumns());
        return Condition.of(rows.isEmpty() || oneIn(6) ? term(column) : termFor(pick(rows), column));
    }

    private Type type(String column) {
        return column.contains(".") ? Type.INT : model.schema().type(column);
    }
}
