package org.apache.hudi.dataframe.parity.harness;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.ArgumentsProvider;
import org.junit.jupiter.params.provider.ArgumentsSource;
import org.junit.jupiter.params.support.ParameterDeclarations;

/** A test that takes one string, mostly {@link Options}. The first variants always run, the rest under -Pwide. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest(name = "[{index}] {0}")
@ArgumentsSource(Variants.Provider.class)
public @interface Variants {
    String[] value();

    /** How many variants always run. */
    int always() default 1;

    final class Provider implements ArgumentsProvider {
        @Override
        public Stream<Arguments> provideArguments(ParameterDeclarations parameters, ExtensionContext context) {
            Variants variants = context.getRequiredTestMethod().getAnnotation(Variants.class);
            return Stream.of(variants.value())
                    .limit(Boolean.getBoolean("wide") ? Long.MAX_VALUE : variants.always())
                    .map(Arguments::of);
        }
    }
}
