package io.latchwork.fastpath;

import static io.latchwork.LockMode.ACCESS_EXCLUSIVE;
import static io.latchwork.LockMode.ACCESS_SHARE;
import static io.latchwork.LockMode.ROW_EXCLUSIVE;
import static io.latchwork.fastpath.FastPathLocks.NO_SLOT;
import static io.latchwork.internal.SharedTable.FOREVER;

import io.latchwork.DeadlockException;
import io.latchwork.LockMode;
import io.latchwork.internal.Modes;
import io.latchwork.model.Clients;
import java.util.ArrayList;
import java.util.List;

/**
 * Backends with one slot each and one hash class. Keys 0 and 1 have the same hash, and key 2 another. NoConflict needs no
 * assertion: weak holders read a plain field of the key's that strong holders write.
 *
 * <p>If several backends take weak locks, they have registered for key 0 beforehand, because racing registrations
 * multiply the search. Scripts that start by connecting cover that race.
 */
public final class SlotClients extends Clients {
    /** Its field is not final, so reading a key that was not safely published is a race. */
    private static final class Key {
        int id;

        Key(int id) {
            this.id = id;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Key key && key.id == id;
        }

        @Override
        public int hashCode() {
            return id / 2;
        }
    }

    private final ToyTable table;
    private final FastPathLocks<Integer> locks;
    private final List<Slots<Integer>> backends = new ArrayList<>();
    private final int[] versions = new int[3];

    public SlotClients(String... arguments) {
        super(arguments[0]);
        String[] scripts = arguments[0].split(" \\| ", -1);
        table = new ToyTable(scripts.length, key -> ((Key) key).id);
        locks = new FastPathLocks<>(table, scripts.length, 1, 1);
        for (int i = 0; i < scripts.length; i++) {
            backends.add(scripts[i].startsWith("connect") ? null : locks.connect(i, i));
        }
        for (int backend : registeredAhead(arguments[0])) {
            Slots<Integer> own = backends.get(backend);
            Key key = new Key(0);
            unlock(own, key, ACCESS_SHARE, locks.lockInSlot(own, key, key.hashCode(), ACCESS_SHARE, NO_SLOT));
        }
    }

    private static List<Integer> registeredAhead(String script) {
        String[] scripts = script.split(" \\| ", -1);
        List<Integer> weakLockers = new ArrayList<>();
        for (int i = 0; i < scripts.length; i++) {
            if (!scripts[i].startsWith("connect") && (scripts[i].contains("weak") || scripts[i].contains("upgrade"))) {
                weakLockers.add(i);
            }
        }
        return weakLockers.size() > 1 ? weakLockers : List.of();
    }

    @Override
    protected String perform(String operation) throws DeadlockException, InterruptedException {
        int me = Thread.currentThread().getName().charAt(1) - '1';
        Slots<Integer> own = backends.get(me);
        int colon = operation.indexOf(':');
        Key key = new Key(colon < 0 ? 0 : operation.charAt(colon + 1) - '0');
        return switch (colon < 0 ? operation : operation.substring(0, colon)) {
            case "weak" -> weak(own, key);
            case "two-weak" -> twoWeak(own, key);
            case "weak-beside" -> {
                int slot = lockWeak(own, key, ACCESS_SHARE, NO_SLOT);
                String outcome = weak(own, new Key(0));
                unlock(own, key, ACCESS_SHARE, slot);
                yield outcome;
            }
            case "strong" -> strong(own, key, FOREVER);
            case "try-strong" -> strong(own, key, 0);
            case "upgrade" -> {
                int slot = lockWeak(own, key, ACCESS_SHARE, NO_SLOT);
                String outcome = strong(own, key, 0);
                unlock(own, key, ACCESS_SHARE, slot);
                yield outcome;
            }
            case "connect" -> {
                synchronized (locks) {
                    backends.set(me, locks.connect(me, me));
                }
                yield "connected";
            }
            case "disconnect" -> {
                synchronized (locks) {
                    locks.disconnect(own);
                }
                yield "disconnected";
            }
            case "list" -> list();
            case "move" -> {
                locks.moveToTable(key, key.hashCode());
                yield "moved";
            }
            default -> throw new IllegalArgumentException(operation);
        };
    }

    private String weak(Slots<Integer> own, Key key) throws DeadlockException, InterruptedException {
        LockMode mode = key.id == 0 ? ROW_EXCLUSIVE : ACCESS_SHARE;
        int slot = lockWeak(own, key, mode, NO_SLOT);
        int version = versions[key.id];
        unlock(own, key, mode, slot);
        return "read " + version + (slot == NO_SLOT ? " through the table" : " through a slot");
    }

    private String twoWeak(Slots<Integer> own, Key key) throws DeadlockException, InterruptedException {
        int slot = lockWeak(own, key, ROW_EXCLUSIVE, lockWeak(own, key, ACCESS_SHARE, NO_SLOT));
        unlock(own, key, ROW_EXCLUSIVE, slot);
        int version = versions[key.id];
        unlock(own, key, ACCESS_SHARE, slot);
        return "read " + version;
    }

    private String strong(Slots<Integer> own, Key key, long nanos) throws DeadlockException, InterruptedException {
        if (!locks.lockInTable(own, key, key.hashCode(), ACCESS_EXCLUSIVE, nanos)) {
            return "refused";
        }
        versions[key.id]++;
        unlock(own, key, ACCESS_EXCLUSIVE, NO_SLOT);
        return "wrote";
    }

    /** Only key 0 is ever locked in ROW_EXCLUSIVE, so a row that mixes two uses of a slot shows. */
    private String list() {
        String[] outcome = {"listed nothing"};
        locks.list((owner, key, modes) -> {
            require(Modes.has(modes, ROW_EXCLUSIVE) == (((Key) key).id == 0), "listed a lock that nobody held");
            outcome[0] = "listed key " + ((Key) key).id;
        });
        return outcome[0];
    }

    private int lockWeak(Slots<Integer> own, Key key, LockMode mode, int lastSlot)
            throws DeadlockException, InterruptedException {
        int slot = locks.lockInSlot(own, key, key.hashCode(), mode, lastSlot);
        require(slot != NO_SLOT || locks.lockInTable(own, key, key.hashCode(), mode, FOREVER), "a wait failed");
        return slot == NO_SLOT ? lastSlot : slot;
    }

    private void unlock(Slots<Integer> own, Key key, LockMode mode, int slot) {
        locks.unlock(own, key, key.hashCode(), Modes.of(mode), slot);
    }

    @Override
    protected String atRest() {
        require(locks.strongCount(0) == 0, "CountsBalance: the counter is raised at rest");
        require(table.isEmpty() && list().equals("listed nothing"), "a lock is left at rest");
        for (Slots<Integer> own : backends) {
            require(own == null || own.key(0) == null, "a slot keeps a key that nobody holds");
        }
        return "";
    }
}
