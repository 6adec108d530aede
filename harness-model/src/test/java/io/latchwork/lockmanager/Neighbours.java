package io.latchwork.lockmanager;

import io.latchwork.DeadlockException;
import io.latchwork.LockMode;
import io.latchwork.internal.Parker;
import io.latchwork.model.Clients;
import java.util.List;

/** Two backends of a manager with the default sizes do the same work, which the argument names, on the same key. */
public final class Neighbours extends Clients {
    private final String work;
    private final List<Backend<String>> backends;

    public Neighbours(String... arguments) {
        super("0 | 1");
        work = arguments[0];
        LockManager.Builder<String> settings =
                work.equals("table locks") ? LockManagerOperations.toy(Parker.system()) : new LockManager.Builder<>();
        LockManager<String> manager = settings.build();
        backends = List.of(manager.connect("b1"), manager.connect("b2"));
        if (work.equals("weak locks")) {
            for (Backend<String> backend : backends) {
                backend.tryLock("hot", LockMode.ROW_SHARE); // the first one registers the backend
                backend.unlockAll();
            }
        }
    }

    @Override
    protected String perform(String operation) throws DeadlockException, InterruptedException {
        Backend<String> backend = backends.get(operation.charAt(0) - '0');
        switch (work) {
            case "weak locks" -> {
                backend.lock("hot", LockMode.ACCESS_SHARE);
                backend.lock("hot", LockMode.ACCESS_SHARE);
                backend.lock("hot", LockMode.ROW_EXCLUSIVE);
                backend.unlock("hot", LockMode.ROW_EXCLUSIVE);
                backend.unlockAll();
            }
            case "transactions" -> {
                backend.begin();
                backend.end();
                backend.begin();
                backend.end();
            }
            case "table locks" -> backend.tryLock("hot", LockMode.SHARE_UPDATE_EXCLUSIVE);
            default -> throw new IllegalArgumentException(work);
        }
        return "done";
    }

    @Override
    protected String atRest() {
        return "";
    }
}
