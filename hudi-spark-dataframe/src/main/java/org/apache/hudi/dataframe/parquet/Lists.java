package org.apache.hudi.dataframe.parquet;

import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.Type;

/** Tells Parquet's two list layouts, its maps and its structs apart. */
public final class Lists {
    private Lists() {}

    /** Whether any list in the type wraps its elements in a group of their own, and so can hold nulls. */
    public static boolean anyHasThreeLevels(Type type) {
        if (type.isPrimitive()) {
            return false;
        }
        GroupType group = type.asGroupType();
        return (isList(group) && hasThreeLevels(group))
                || group.getFields().stream().anyMatch(Lists::anyHasThreeLevels);
    }

    static boolean isList(Type type) {
        return type.getLogicalTypeAnnotation() instanceof LogicalTypeAnnotation.ListLogicalTypeAnnotation;
    }

    static boolean isMap(Type type) {
        return type.getLogicalTypeAnnotation() instanceof LogicalTypeAnnotation.MapLogicalTypeAnnotation;
    }

    static boolean isStruct(Type type) {
        return !type.isPrimitive() && type.getLogicalTypeAnnotation() == null;
    }

    /** In a two-level list this is the repeated field itself. */
    static Type element(GroupType list) {
        return hasThreeLevels(list) ? list.getType(0).asGroupType().getType(0) : list.getType(0);
    }

    /** The format's rule: a repeated group of one field is a wrapper, unless old writers' names mark it as a struct. */
    private static boolean hasThreeLevels(GroupType list) {
        Type repeated = list.getType(0);
        return !repeated.isPrimitive()
                && repeated.asGroupType().getFieldCount() == 1
                && !repeated.getName().equals("array")
                && !repeated.getName().equals(list.getName() + "_tuple");
    }
}
