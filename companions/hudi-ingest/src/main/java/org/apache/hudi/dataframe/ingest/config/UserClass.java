package org.apache.hudi.dataframe.ingest.config;

import java.lang.reflect.InvocationTargetException;
import org.apache.commons.lang3.ClassUtils;
import org.apache.commons.lang3.reflect.ConstructorUtils;
import org.apache.hudi.dataframe.ingest.api.IngestException;

/** Makes an instance of a class that a key names. */
public final class UserClass {
    private UserClass() {}

    public static <T> T create(String key, String name, Class<T> kind, Object... arguments) {
        try {
            Class<?> found = ClassUtils.getClass(name, false);
            if (!kind.isAssignableFrom(found)) {
                throw new IngestException(key + ": " + name + " does not implement " + kind.getName() + ".");
            }
            return kind.cast(ConstructorUtils.invokeConstructor(found, arguments));
        } catch (ClassNotFoundException e) {
            throw new IngestException(key + ": the class " + name + " is not on the class path.", e);
        } catch (InvocationTargetException e) {
            throw new IngestException(
                    key + ": the constructor of " + name + " failed: " + FailureText.of(e.getTargetException()), e);
        } catch (ReflectiveOperationException e) {
            throw new IngestException(
                    key + ": " + name + " lacks the public constructor that " + kind.getName() + " describes.", e);
        }
    }
}
