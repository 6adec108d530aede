package io.latchwork.model;

import io.latchwork.internal.Parker;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Clients of one operation each, of which those written like {@code virtual-write} stand for virtual threads. Once such
 * a thread has parked, it does not run again until all the platform threads have finished. So a platform thread that
 * waits for one to wake, which breaks NoWaitForACarrier, shows as a livelock.
 */
public abstract class ClientsWithoutCarrier extends Clients implements PassingParker {
    private static final String VIRTUAL = "virtual-";

    private final String[] operations;
    private final AtomicInteger platformThreads;

    protected ClientsWithoutCarrier(String script) {
        super(script);
        operations = script.split(" \\| ", -1);
        int count = 0;
        for (String operation : operations) {
            count += operation.startsWith(VIRTUAL) ? 0 : 1;
        }
        platformThreads = new AtomicInteger(count);
    }

    /** Like {@link #perform}, for an operation without its prefix. */
    protected abstract String use(String operation) throws Exception;

    @Override
    protected final String perform(String operation) throws Exception {
        String result = use(operation.replace(VIRTUAL, ""));
        if (!operation.startsWith(VIRTUAL)) {
            platformThreads.decrementAndGet();
        }
        return result;
    }

    @Override
    public final boolean needsCarrier(Thread thread) {
        return operations[thread.getName().charAt(1) - '1'].startsWith(VIRTUAL);
    }

    @Override
    public final void park(Object blocker) {
        awaitCarrier();
        Parker.system().park(blocker);
    }

    @Override
    public final void parkNanos(Object blocker, long nanos) {
        awaitCarrier();
        Parker.system().parkNanos(blocker, nanos);
    }

    /** It spins, because a latch would park, and so could use up the permit that the class under test has given. */
    private void awaitCarrier() {
        if (needsCarrier(Thread.currentThread())) {
            while (platformThreads.get() > 0) {
                Thread.onSpinWait();
            }
        }
    }
}
