package org.apache.hudi.dataframe.shim;

import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import scala.Product;

/** Copies Scala's case classes, to which releases and vendors add fields. */
final class CaseClasses {
    private CaseClasses() {}

    /** With new values for the fields of these names. */
    static <T extends Product> T copy(T original, Map<String, Object> changes) {
        Method copy = Methods.find(original.getClass(), original.productArity(), "copy");
        List<String> fields =
                Arrays.stream(copy.getParameters()).map(Parameter::getName).toList();
        if (!fields.containsAll(changes.keySet())) {
            throw new NoSuchFieldError(original.getClass().getName() + " lacks one of " + changes.keySet());
        }
        Object[] values = new Object[fields.size()];
        Arrays.setAll(values, i -> changes.getOrDefault(fields.get(i), original.productElement(i)));
        return Methods.invoke(copy, original, values);
    }
}
