package org.apache.hudi.dataframe.flink;

import java.io.File;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/**
 * Has Spark write the tables of a test, and then runs the test in a class loader with only Flink, Hadoop's client and
 * the jars that a user adds. The argument of a parameterized test is a table's name.
 */
final class AsAFlinkUser implements InvocationInterceptor {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Tables {
        String[] value();
    }

    private static ClassLoader usersLoader;

    @Override
    public void interceptTestMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        invocation.skip();
        Method test = call.getExecutable();
        Tables tables = test.getAnnotation(Tables.class);
        for (Object table : tables == null ? call.getArguments() : List.of(tables.value())) {
            SparkTables.provide((String) table);
        }
        ClassLoader original = Thread.currentThread().getContextClassLoader();
        Thread.currentThread().setContextClassLoader(usersLoader());
        try {
            Class<?> twin = usersLoader().loadClass(test.getDeclaringClass().getName());
            Constructor<?> constructor = twin.getDeclaredConstructor();
            Method method = twin.getDeclaredMethod(test.getName(), test.getParameterTypes());
            constructor.setAccessible(true);
            method.setAccessible(true);
            method.invoke(constructor.newInstance(), call.getArguments().toArray());
        } catch (InvocationTargetException e) {
            throw e.getCause();
        } finally {
            Thread.currentThread().setContextClassLoader(original);
        }
    }

    @Override
    public void interceptTestTemplateMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        interceptTestMethod(invocation, call, context);
    }

    private static ClassLoader usersLoader() throws IOException {
        if (usersLoader == null) {
            List<URL> urls = new ArrayList<>();
            for (Class<?> own : List.of(HudiBatchSource.class, AsAFlinkUser.class, Assertions.class)) {
                urls.add(own.getProtectionDomain().getCodeSource().getLocation());
            }
            for (String jar :
                    Files.readString(Path.of("target/users-class-path.txt")).split(File.pathSeparator, -1)) {
                urls.add(Path.of(jar).toUri().toURL());
            }
            usersLoader = new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
        }
        return usersLoader;
    }
}
