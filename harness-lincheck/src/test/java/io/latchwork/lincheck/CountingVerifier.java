package io.latchwork.lincheck;

import java.util.concurrent.atomic.AtomicLong;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionResult;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionScenario;
import org.jetbrains.lincheck.datastructures.verifier.LinearizabilityVerifier;
import org.jetbrains.lincheck.datastructures.verifier.Verifier;

/** Lincheck's linearizability verifier, counting the executions that it is shown, since Lincheck does not say. */
public final class CountingVerifier implements Verifier {
    static final AtomicLong EXECUTIONS = new AtomicLong();

    private final Verifier linearizability;

    public CountingVerifier(Class<?> specification) {
        linearizability = new LinearizabilityVerifier(specification);
    }

    @Override
    public boolean verifyResults(ExecutionScenario scenario, ExecutionResult results) {
        EXECUTIONS.incrementAndGet();
        return linearizability.verifyResults(scenario, results);
    }
}
