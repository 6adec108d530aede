package io.latchwork.lockmanager;

import static io.latchwork.LockMode.ACCESS_EXCLUSIVE;
import static io.latchwork.LockMode.ACCESS_SHARE;
import static io.latchwork.LockMode.SHARE_UPDATE_EXCLUSIVE;

import io.latchwork.DeadlockException;
import io.latchwork.LockMode;
import io.latchwork.internal.Parker;
import io.latchwork.lazyvxid.Vxid;
import io.latchwork.model.Clients;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Backends of one lock manager, in a transaction if their script has an {@code end}. The arguments are a script and the number of
 * partitions. Keys are letters. A backend keeps its locks until it unlocks or ends, or until it is a victim; an operation that
 * starts with {@code ^} has its lock before the threads start. Exclusion needs no assertion, since the data is plain.
 */
public final class ManagerClients extends Clients {
    // No longer than the deadlock timeout, so that a timed wait has one deadline.
    private static final Duration TIMEOUT = Duration.ofSeconds(1);

    private final LockManager<String> manager;
    private final List<Backend<String>> backends = new ArrayList<>();
    private final List<Vxid> vxids = new ArrayList<>();
    private final int[] data = new int[2];
    private final int[] upkeep = new int[2];
    private final boolean[] victim = new boolean[4];

    public ManagerClients(String... arguments) throws DeadlockException, InterruptedException {
        super(arguments[0]);
        manager = LockManagerOperations.<String>toy(Parker.system())
                .sizes(Integer.parseInt(arguments[1]), 1)
                .build();
        for (String script : arguments[0].split(" \\| ", -1)) {
            Backend<String> backend = manager.connect("b" + (backends.size() + 1));
            backends.add(backend);
            vxids.add(script.contains("end") ? backend.begin() : null);
            if (script.startsWith("^")) {
                perform(backend, script.substring(1, script.indexOf(' ')));
            }
        }
        data[0] = data[1] = 0;
    }

    @Override
    protected String perform(String operation) throws InterruptedException {
        int me = Thread.currentThread().getName().charAt(1) - '1';
        if (victim[me]) {
            return "-";
        }
        try {
            return perform(backends.get(me), operation.replace("^", ""));
        } catch (DeadlockException e) {
            victim[me] = true;
            backends.get(me).close();
            return "victim of " + e.cycle().size();
        }
    }

    private String perform(Backend<String> backend, String operation) throws DeadlockException, InterruptedException {
        int colon = operation.indexOf(':');
        String key = operation.substring(colon + 1);
        switch (colon < 0 ? operation : operation.substring(0, colon)) {
            case "read" -> {
                backend.lock(key, ACCESS_SHARE);
                return "read " + data[key.charAt(0) - 'a'];
            }
            case "write" -> backend.lock(key, ACCESS_EXCLUSIVE);
            case "try-write" -> {
                if (!backend.tryLock(key, ACCESS_EXCLUSIVE)) {
                    return "refused";
                }
            }
            case "timed-write" -> {
                if (!backend.tryLock(key, ACCESS_EXCLUSIVE, TIMEOUT)) {
                    return "timed out";
                }
            }
            case "upkeep" -> {
                backend.lock(key, SHARE_UPDATE_EXCLUSIVE);
                return "upkeep " + ++upkeep[key.charAt(0) - 'a'];
            }
            case "await" -> {
                backend.awaitEnd(vxids.get(key.charAt(0) - '1'));
                return "awaited";
            }
            case "await-readers" -> {
                backend.awaitConflicting(key, ACCESS_EXCLUSIVE);
                return "outlasted " + ++data[key.charAt(0) - 'a'];
            }
            case "status" -> {
                return status();
            }
            case "end" -> {
                backend.close();
                return "ended";
            }
            case "unlock" -> {
                backend.unlockAll();
                return "unlocked";
            }
            default -> throw new IllegalArgumentException(operation);
        }
        return "wrote " + ++data[key.charAt(0) - 'a'];
    }

    private String status() {
        List<LockStatus<String>> rows = manager.status();
        for (int i = 0; i < rows.size(); i++) {
            for (int j = 0; j < i; j++) {
                require(!isSameOrInConflict(rows.get(i), rows.get(j)), "a listing has rows that cannot both be true");
            }
        }
        return rows.size() + " rows";
    }

    private static boolean isSameOrInConflict(LockStatus<String> row, LockStatus<String> other) {
        LockMode mode = row.mode();
        return row.key().equals(other.key())
                && (row.backend().equals(other.backend())
                        ? mode == other.mode()
                        : row.granted() && other.granted() && mode.conflictsWith(other.mode()));
    }

    @Override
    protected String atRest() {
        int victims = 0;
        for (int i = 0; i < backends.size(); i++) {
            backends.get(i).close();
            victims += victim[i] ? 1 : 0;
        }
        require(victims <= 1, "one cycle had two victims");
        require(manager.status().isEmpty() && manager.vxidStatus().isEmpty(), "NothingLeft: an entry is left at rest");
        return "";
    }
}
