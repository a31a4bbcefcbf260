package org.apache.hudi.dataframe.parity.model;

import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.GenerationMode;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AddLifecycleHook;
import net.jqwik.api.lifecycle.AroundPropertyHook;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import net.jqwik.api.lifecycle.PropertyExecutor;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;

/** Random histories on a table at Hudi's own defaults, judged by a {@link Model} and not by the legacy writer. */
@PropertyDefaults(
        shrinking = ShrinkingMode.FULL,
        edgeCases = EdgeCasesMode.NONE,
        generation = GenerationMode.RANDOMIZED)
class ModelTest {
    private final Run run = new Run(Boolean.getBoolean("long") ? "1-100" : "8,15,20,395");

    @Property
    @AddLifecycleHook(OneTryForEachSeed.class)
    void theTableAgreesWithTheModelAfterEveryStep(@ForAll("histories") History history) {
        run.replay(history);
    }

    @Provide
    Arbitrary<History> histories() {
        return Histories.of(run.seeds());
    }

    static class OneTryForEachSeed implements AroundPropertyHook {
        @Override
        public PropertyExecutionResult aroundProperty(PropertyLifecycleContext context, PropertyExecutor property) {
            Run run = ((ModelTest) context.testInstance()).run;
            context.attributes().setTries(run.seeds().size());
            PropertyExecutionResult result = property.execute();
            if (result.status() == PropertyExecutionResult.Status.SUCCESSFUL) {
                run.requireNoFailure();
                run.requireCoverage();
            }
            return result;
        }
    }
}
