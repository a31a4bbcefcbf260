package org.apache.hudi.dataframe.parity.model;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The kinds of steps, how often each is chosen, and how one is made. A new step needs an entry here. */
enum StepKind {
    UPSERT(6),
    INSERT(4),
    DELETE_KEYS(2),
    REPLACE_ROWS(2),
    OVERWRITE(2),
    FAILING_WRITE(3),
    SQL_INSERT(3),
    UPDATE(5),
    DELETE(3),
    MERGE(6),
    STREAM(7),
    PROMOTE(3),
    ADD_COLUMN(2),
    ODD_PARTITION(2),
    SERVICE(5),
    ROLLBACK(3),
    UPGRADE(2);

    private static final List<String> ODD_PARTITIONS =
            List.of("..", ".", "/a", "../x", "a/../b", "a/b", "10:30", "x=y", "%41");
    private static final List<Type> NEW_COLUMN_TYPES = List.of(Type.STRING, Type.INT, Type.DOUBLE, Type.DECIMAL_10_2);

    private final int weight;

    StepKind(int weight) {
        this.weight = weight;
    }

    /** {@code -Dmodel.favour=MERGE,UPDATE} makes those kinds ten times as likely, and so gives a seed another history. */
    int weight() {
        return List.of(System.getProperty("model.favour", "").split(",", -1)).contains(name()) ? 10 * weight : weight;
    }

    static Step creation(Dice dice, int size) {
        Create.Way way =
                dice.pick(List.of(Create.Way.DATAFRAME, Create.Way.CREATE_AND_INSERT, Create.Way.CREATE_AS_SELECT));
        List<Cells> rows = oneForEachKey(dice.rows(dice.model().schema(), size));
        return new Create(way == Create.Way.DATAFRAME && rows.size() % 2 == 0 ? Create.Way.GROUPED_LOAD : way, rows);
    }

    /** Empty if the table, or the dice, allow no such step. */
    Optional<Step> make(Dice dice, int size) {
        Model model = dice.model();
        List<Cells> rows = dice.rows(model.schema(), size);
        return Optional.ofNullable(
                switch (this) {
                    case UPSERT -> upsert(dice, rows);
                    case INSERT -> insert(dice, rows);
                    case DELETE_KEYS -> new Write(Write.Operation.DELETE, rows.subList(0, (size + 1) / 2));
                    case REPLACE_ROWS -> replaceRows(dice, rows);
                    case OVERWRITE ->
                        dice.oneIn(2)
                                ? new Write(Write.Operation.SAVE_MODE_OVERWRITE, rows)
                                : new OverwriteFromItself(dice.condition(model.rows()));
                    case FAILING_WRITE -> failingWrite(dice, rows);
                    case SQL_INSERT -> sqlInsert(dice, rows);
                    case UPDATE -> Updates.make(dice);
                    case DELETE -> new Delete(dice.condition(model.rows()));
                    case MERGE -> Merges.make(dice, oneForEachKey(rows), size);
                    case STREAM -> stream(dice, rows);
                    case PROMOTE -> promote(dice, size);
                    case ADD_COLUMN -> addColumn(dice, size);
                    case ODD_PARTITION ->
                        new Write(
                                Write.Operation.UPSERT,
                                List.of(rows.get(0).with(Schema.PARTITION, dice.pick(ODD_PARTITIONS))));
                    case SERVICE -> service(dice);
                    case ROLLBACK -> new Rollback();
                    case UPGRADE -> model.settings().version() < Upgrade.NEWEST ? new Upgrade(rows) : null;
                });
    }

    private static Write upsert(Dice dice, List<Cells> rows) {
        boolean markers = dice.model().settings().has(Settings.Trait.DELETE_MARKERS);
        Dice own = dice.split();
        return new Write(
                Write.Operation.UPSERT,
                rows.stream()
                        .map(row -> markers && own.oneIn(3) ? row.with(Schema.MARKER, true) : row)
                        .toList());
    }

    private static Step insert(Dice dice, List<Cells> rows) {
        Write.Operation operation = dice.pick(List.of(
                Write.Operation.INSERT,
                Write.Operation.INSERT,
                Write.Operation.INSERT_DROPPING_KNOWN_KEYS,
                Write.Operation.INSERT_REFUSING_KNOWN_KEYS,
                Write.Operation.BULK_INSERT));
        if (operation == Write.Operation.INSERT) {
            return new Write(dice.aside().oneIn(3) ? Write.Operation.BULK_INSERT : operation, rows);
        }
        return new Write(operation, oneForEachKey(rows));
    }

    private static @Nullable Step replaceRows(Dice dice, List<Cells> rows) {
        Write.Operation operation = dice.pick(List.of(
                Write.Operation.INSERT_OVERWRITE,
                Write.Operation.INSERT_OVERWRITE_TABLE,
                Write.Operation.DELETE_PARTITION));
        if (operation == Write.Operation.DELETE_PARTITION) {
            return dice.model().settings().partitioned() ? new Write(operation, rows.subList(0, 1)) : null;
        }
        return new Write(operation, rows);
    }

    private static Step failingWrite(Dice dice, List<Cells> rows) {
        Write.Operation operation = dice.pick(List.of(
                Write.Operation.SAVE_MODE_OVERWRITE,
                Write.Operation.SAVE_MODE_OVERWRITE,
                Write.Operation.UPSERT,
                Write.Operation.INSERT_OVERWRITE_TABLE));
        return new FailingWrite(dice.pick(List.of(FailingWrite.Cause.values())), new Write(operation, rows));
    }

    private static @Nullable Step sqlInsert(Dice dice, List<Cells> rows) {
        Insert.Form form = dice.oneIn(2) ? Insert.Form.INTO : dice.pick(List.of(Insert.Form.values()));
        if (form != Insert.Form.OVERWRITE_PARTITION) {
            return new Insert(form, rows);
        }
        String partition = dice.pick(dice.model().settings().partitions());
        return dice.model().settings().partitioned()
                ? new Insert(
                        form,
                        rows.stream()
                                .map(row -> row.with(Schema.PARTITION, partition))
                                .toList())
                : null;
    }

    private static Step stream(Dice dice, List<Cells> rows) {
        int query = dice.oneIn(3) ? 2 : 1;
        Write write = dice.oneIn(3) ? new Write(Write.Operation.INSERT, rows) : upsert(dice, rows);
        return new StreamBatch(query, dice.model().hasLastBatchOf(query) && !dice.oneIn(4), write);
    }

    private static @Nullable Step promote(Dice dice, int size) {
        Schema schema = dice.model().schema();
        String column = dice.pick(List.of("n", "order", "f", "d", "d"));
        List<Type> wider = schema.type(column).wider();
        return wider.isEmpty() ? null : evolve(dice, column, dice.pick(wider), size);
    }

    private static Step addColumn(Dice dice, int size) {
        String column = "extra" + (dice.model().step() + 1);
        Type type = dice.pick(NEW_COLUMN_TYPES);
        return dice.oneIn(2) ? new AddColumn(column, type) : evolve(dice, column, type, size);
    }

    private static Step evolve(Dice dice, String column, Type type, int size) {
        // The rows meet stored keys, which a bulk insert must not under a global index.
        boolean bulk =
                !dice.model().settings().index().isGlobal() && dice.aside().oneIn(5);
        Write.Operation operation = bulk ? Write.Operation.BULK_INSERT : Write.Operation.UPSERT;
        return new Evolve(
                column,
                type,
                new Write(operation, dice.rows(dice.model().schema().with(column, type), size)));
    }

    private static @Nullable Step service(Dice dice) {
        int choice = dice.below(4);
        if (choice == 3) {
            return dice.model().step() > 1 ? new Clean() : null;
        }
        Dice aside = dice.aside();
        Service.Kind kind = choice < 2 ? Service.Kind.COMPACTION : Service.Kind.clustering(aside);
        return kind.suits(dice.model().settings()) ? new Service(kind, aside.oneIn(2)) : null;
    }

    private static List<Cells> oneForEachKey(List<Cells> rows) {
        Set<@Nullable Object> seen = new HashSet<>();
        return rows.stream().filter(row -> seen.add(row.key())).toList();
    }
}
