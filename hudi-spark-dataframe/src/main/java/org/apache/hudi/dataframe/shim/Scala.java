package org.apache.hudi.dataframe.shim;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hudi.common.util.collection.MappingIterator;
import scala.Tuple2;
import scala.collection.JavaConverters;
import scala.collection.Seq;
import scala.collection.immutable.ListMap$;
import scala.collection.immutable.Map$;
import scala.reflect.ClassTag;

/** Conversions between Java's and Scala's collections, by calls that Scala 2.12 and 2.13 share. */
@SuppressWarnings("deprecation") // Scala 2.12 lacks the successor of JavaConverters.
public final class Scala {
    private Scala() {}

    public static <T> scala.collection.immutable.Seq<T> seq(Collection<? extends T> items) {
        return JavaConverters.asScalaBuffer(new ArrayList<T>(items)).toList();
    }

    @SafeVarargs
    @SuppressWarnings("varargs")
    public static <T> scala.collection.immutable.Seq<T> seqOf(T... items) {
        return seq(Arrays.asList(items));
    }

    public static <T> List<T> list(Seq<? extends T> items) {
        return new ArrayList<>(JavaConverters.seqAsJavaList(items));
    }

    public static <K, V> scala.collection.immutable.Map<K, V> map(Map<K, V> entries) {
        return withEntries(Map$.MODULE$.empty(), entries);
    }

    /** Keeps the order of the entries, which suits a few only. */
    public static <K, V> scala.collection.immutable.Map<K, V> orderedMap(Map<K, V> entries) {
        return withEntries(ListMap$.MODULE$.empty(), entries);
    }

    @SuppressWarnings("unchecked") // Java sees a raw result in Scala 2.13.
    private static <K, V> scala.collection.immutable.Map<K, V> withEntries(
            scala.collection.immutable.Map<K, V> empty, Map<K, V> entries) {
        scala.collection.immutable.Map<K, V> all = empty;
        for (Map.Entry<K, V> entry : entries.entrySet()) {
            all = all.$plus(new Tuple2<>(entry.getKey(), entry.getValue()));
        }
        return all;
    }

    public static <K, V> Map<K, V> javaMap(scala.collection.Map<K, V> entries) {
        return new HashMap<>(JavaConverters.mapAsJavaMap(entries));
    }

    public static <T> scala.collection.Iterator<T> iterator(java.util.Iterator<T> items) {
        return JavaConverters.asScalaIterator(items);
    }

    public static <T> java.util.Iterator<T> javaIterator(scala.collection.Iterator<T> items) {
        return JavaConverters.asJavaIterator(items);
    }

    public static <T> java.util.Iterator<List<T>> grouped(java.util.Iterator<T> items, int size) {
        return new MappingIterator<>(javaIterator(iterator(items).<T>grouped(size)), Scala::list);
    }

    public static <T> ClassTag<T> tag(Class<T> type) {
        return ClassTag.apply(type);
    }
}
