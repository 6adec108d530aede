package io.latchwork.groupclog;

import io.latchwork.internal.Parker;
import io.latchwork.lwlock.LWLock;
import io.latchwork.lwlock.LWLockOperations;
import io.latchwork.model.Clients;
import java.io.IOException;

/**
 * Threads that {@code add} through one group, {@code throw} in it, or {@code read} under its lock. The arguments are a
 * script, a spin count, and perhaps that queueing for the lock {@code fails}.
 * The total and the requests are plain, so a missing edge is a data race.
 */
public final class Updaters extends Clients {
    private static final class Request {
        boolean fails;
        int applied;
        boolean byAnother;
        final Thread caller = Thread.currentThread();
    }

    private final LWLock lock;
    private final GroupUpdate<Request, IOException> group;
    private int total;

    public Updaters(String... arguments) {
        super(arguments[0]);
        boolean fails = arguments.length > 2 && arguments[2].equals("fails");
        lock = LWLockOperations.lock(fails ? new RefusingParker() : Parker.system());
        group = new GroupUpdate<>(lock, this::apply, Parker.system(), Integer.parseInt(arguments[1]));
    }

    @Override
    protected String perform(String operation) {
        if (operation.equals("read")) {
            lock.lockShared();
            boolean any = total > 0;
            lock.unlockShared();
            return any ? "read some" : "read none";
        }
        if (operation.equals("try-write")) {
            if (!lock.tryLockExclusive()) {
                return "refused";
            }
            lock.unlockExclusive();
            return "held it";
        }
        Request request = new Request();
        request.fails = operation.equals("throw");
        boolean threw = false;
        try {
            group.update(request);
        } catch (IOException e) {
            threw = true;
        } catch (UnsupportedOperationException e) {
            require(request.applied == 0, "a request whose caller was struck has been applied");
            return "struck";
        }
        require(request.applied == 1, "AppliedOnce: a request was lost or repeated");
        require(threw == request.fails, "a failure reached the wrong caller");
        return (request.byAnother ? "followed" : "applied") + (threw ? " and threw" : "");
    }

    private void apply(Request request) throws IOException {
        total++;
        request.applied++;
        request.byAnother = request.caller != Thread.currentThread();
        if (request.fails) {
            throw new IOException("injected");
        }
    }

    @Override
    protected String atRest() {
        require(lock.toString().endsWith("[free]"), "the lock is not free at rest");
        return "total " + total;
    }
}
