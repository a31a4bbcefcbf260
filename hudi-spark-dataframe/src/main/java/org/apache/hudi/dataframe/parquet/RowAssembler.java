package org.apache.hudi.dataframe.parquet;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Puts rows of a base file together from their columns: the reverse of {@link RowShredder}. */
final class RowAssembler {
    /** A field, with the cursors of all the leaves in it. */
    @SuppressWarnings("ArrayRecordComponent") // Nodes are never compared.
    private record Node(FieldShape shape, Cursor[] leaves, Node[] children) {}

    private final Node[] fields;
    private final int[] ordinals;
    private final Object[] values;
    private final GenericInternalRow row;

    /**
     * @param shapes the file's top-level fields
     * @param sources of their leaves, in order
     * @param type of the rows, which leave null the columns that are not wanted or that the file lacks
     */
    RowAssembler(
            BaseFile file,
            FieldShape[] shapes,
            IntFunction<ColumnSource> sources,
            StructType type,
            Predicate<String> wanted) {
        List<Node> read = new ArrayList<>();
        int firstLeaf = 0;
        for (FieldShape shape : shapes) {
            if (type.getFieldIndex(shape.name).isDefined() && wanted.test(shape.name)) {
                read.add(node(
                        file,
                        shape,
                        IntStream.range(firstLeaf, firstLeaf + shape.leaves.length)
                                .mapToObj(sources)
                                .iterator()));
            }
            firstLeaf += shape.leaves.length;
        }
        this.fields = read.toArray(Node[]::new);
        this.ordinals = read.stream()
                .mapToInt(field -> type.fieldIndex(field.shape.name))
                .toArray();
        this.values = new Object[type.size()];
        this.row = new GenericInternalRow(values);
    }

    private static Node node(BaseFile file, FieldShape shape, Iterator<ColumnSource> sources) {
        if (shape.children.length == 0) {
            ColumnRows column = shape.leaves[0];
            Cursor leaf = new Cursor(
                    new ColumnProbe(column, file, sources.next()),
                    new LeafType(shape.kind, column.column.physical, shape.size, shape.scale),
                    column);
            return new Node(shape, new Cursor[] {leaf}, new Node[0]);
        }
        Node[] children = Arrays.stream(shape.children)
                .map(child -> node(file, child, sources))
                .toArray(Node[]::new);
        return new Node(
                shape,
                Arrays.stream(children)
                        .flatMap(child -> Arrays.stream(child.leaves))
                        .toArray(Cursor[]::new),
                children);
    }

    /** Fast when positions ascend. The row holds until the next call. */
    InternalRow row(long position) throws IOException {
        for (int i = 0; i < fields.length; i++) {
            for (Cursor leaf : fields[i].leaves) {
                leaf.seek(position);
            }
            values[ordinals[i]] = read(fields[i]);
        }
        return row;
    }

    private static @Nullable Object read(Node field) {
        FieldShape shape = field.shape;
        Cursor first = field.leaves[0];
        if (first.definition() < shape.definition) {
            skipEntry(field);
            return null;
        }
        return switch (shape.kind) {
            case STRUCT -> struct(field);
            case LIST -> elements(field.children[0], shape);
            case MAP -> new ArrayBasedMapData(elements(field.children[0], shape), elements(field.children[1], shape));
            default -> first.take();
        };
    }

    private static InternalRow struct(Node field) {
        Object[] members = new Object[field.shape.size];
        for (Node member : field.children) {
            members[member.shape.ordinal] = read(member);
        }
        return new GenericInternalRow(members);
    }

    private static ArrayData elements(Node element, FieldShape collection) {
        Cursor first = element.leaves[0];
        List<@Nullable Object> items = new ArrayList<>();
        if (first.definition() == collection.definition) {
            skipEntry(element);
        } else {
            do {
                items.add(read(element));
            } while (first.repeatsAt(element.shape.repetition));
        }
        return new GenericArrayData(items.toArray());
    }

    /** What is null or empty has one entry, without a value, in each of its leaves. */
    private static void skipEntry(Node field) {
        for (Cursor leaf : field.leaves) {
            leaf.entry++;
        }
    }

    /** The next entry and value of one leaf. No row spans two pages. */
    private static final class Cursor {
        private final ColumnProbe pages;
        private final LeafType type;
        private ColumnRows page;
        private int entry;
        private int value;

        Cursor(ColumnProbe pages, LeafType type, ColumnRows none) {
            this.pages = pages;
            this.type = type;
            this.page = none;
        }

        void seek(long position) throws IOException {
            page = pages.pageOf(position);
            int row = pages.rowInPage(position);
            entry = page.firstEntry(row);
            value = page.firstValue(row);
        }

        int definition() {
            return page.definitions[entry];
        }

        boolean repeatsAt(int level) {
            return entry < page.entries && page.repetitions[entry] == level;
        }

        Object take() {
            entry++;
            return type.read(page.values(), page.slot(value++));
        }
    }
}
