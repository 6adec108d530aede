package io.latchwork.waituntilfree;

import io.latchwork.internal.Parker;
import io.latchwork.lwlock.LWLock;
import io.latchwork.lwlock.LWLock.Policy;
import io.latchwork.lwlock.LWLockOperations;
import io.latchwork.model.Clients;
import io.latchwork.specs.Form;
import java.io.IOException;
import java.util.concurrent.ExecutionException;
import java.util.function.BooleanSupplier;

/**
 * Threads that each need a log flushed to some position, as in {@code ensure:2}. The arguments are a script, what the
 * first job does ({@code works}, {@code fails-for-good} or {@code fails-once}), and the lock's spin count.
 * OneJobAtATime needs no assertion: jobs count themselves in a plain field.
 */
public final class Flushers extends Clients {
    private final LWLock lock;
    private final WaitUntilFree flush;
    private final String firstJob;
    private final boolean[] onDisk = new boolean[5];
    private volatile int durable;
    private int jobs;

    public Flushers(String... arguments) {
        super(arguments[0]);
        firstJob = arguments[1];
        lock = LWLockOperations.lock(Policy.BARGING, Integer.parseInt(arguments[2]), Parker.system());
        flush = new WaitUntilFree(lock, Parker.system(), firstJob.equals("fails-for-good"));
    }

    @Override
    protected String perform(String operation) throws InterruptedException {
        int position = operation.charAt(operation.length() - 1) - '0';
        boolean[] led = {false};
        BooleanSupplier done = () -> durable >= position;
        WaitUntilFree.Job job = () -> {
            led[0] = true;
            flushTo(position);
        };
        try {
            if (!WaitUntilFreeOperations.ensure(flush, done, job, Form.of(operation), Form.TIMEOUT)) {
                return "gave up";
            }
        } catch (ExecutionException e) {
            require(e.getCause() instanceof IOException, String.valueOf(e.getCause()));
            return led[0] ? "failed" : "heard of the failure";
        }
        require(onDisk[position], "DoneOnReturn: returned before the work was done");
        return led[0] ? "led" : "was served";
    }

    private void flushTo(int position) throws IOException {
        require(!onDisk[position], "NoNeedlessJob: the work had been done");
        require(jobs == 0 || !firstJob.equals("fails-for-good"), "NoRunAfterFailure: a job ran after a final failure");
        if (jobs++ == 0 && !firstJob.equals("works")) {
            throw new IOException("the disk is gone");
        }
        for (int written = position; written > 0 && !onDisk[written]; written--) {
            onDisk[written] = true;
        }
        durable = position;
    }

    @Override
    protected String atRest() {
        require(lock.toString().endsWith("[free]"), "the lock is not free at rest");
        return "";
    }
}
