package org.apache.hudi.dataframe.shim;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** Finds and calls methods by name. One that is missing is a {@link LinkageError}, as for a compiled call. */
final class Methods {
    private Methods() {}

    /** The method with that many parameters and one of the names. */
    static Method find(Class<?> owner, int parameters, String... names) {
        return find(owner, List.of(names), types -> types.size() == parameters);
    }

    static Method find(Class<?> owner, String name, Predicate<List<Class<?>>> parameters) {
        return find(owner, List.of(name), parameters);
    }

    /** It may be private, or inherited from a class. */
    private static Method find(Class<?> owner, List<String> names, Predicate<List<Class<?>>> parameters) {
        Method method = Stream.<Class<?>>iterate(owner, type -> type != null, Class::getSuperclass)
                .flatMap(type -> Arrays.stream(type.getDeclaredMethods()))
                .filter(declared ->
                        names.contains(declared.getName()) && parameters.test(List.of(declared.getParameterTypes())))
                .findFirst()
                .orElseThrow(() -> new NoSuchMethodError(owner.getName() + "." + String.join(" or ", names)));
        method.setAccessible(true);
        return method;
    }

    /** The class of the first of these names that exists. */
    static Class<?> type(String... names) {
        for (String name : names) {
            try {
                return Class.forName(name, false, Methods.class.getClassLoader());
            } catch (ClassNotFoundException absent) {
                // The next name is that of another release.
            }
        }
        throw new NoClassDefFoundError(String.join(" or ", names));
    }

    /** Throws what the method throws. */
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    static <T> T invoke(Method method, @Nullable Object target, @Nullable Object... arguments) {
        try {
            return (T) method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            return ExceptionUtils.rethrow(e.getTargetException());
        } catch (IllegalAccessException | IllegalArgumentException e) {
            throw new LinkageError("Cannot call " + method, e);
        }
    }
}
