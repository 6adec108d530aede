package io.latchwork.fastpath;

import static io.latchwork.LockMode.ACCESS_EXCLUSIVE;
import static io.latchwork.LockMode.ACCESS_SHARE;

import io.latchwork.DeadlockException;
import io.latchwork.internal.Modes;
import io.latchwork.model.Clients;
import java.util.ArrayList;
import java.util.List;

/**
 * Two scans at once over backends in two groups. One backend is registered and idle, and another holds a weak lock on key
 * 0 throughout. The argument says in which group that one is. The threads try for strong locks on keys 0 and 1.
 */
public final class TwoGroups extends Clients {
    private static final int BACKENDS = 4;

    /** All have one hash, so that no filter tells them apart. */
    private record Key(int id) {
        @Override
        public int hashCode() {
            return 0;
        }
    }

    private final FastPathLocks<Integer> locks =
            new FastPathLocks<>(new ToyTable(BACKENDS, key -> ((Key) key).id), 2 * Group.SIZE, 1, 1);
    private final List<Slots<Integer>> backends = new ArrayList<>();

    public TwoGroups(String... arguments) {
        super("0 | 1");
        int holdersGroup = Integer.parseInt(arguments[0]);
        for (int owner = 0; owner < BACKENDS; owner++) {
            backends.add(locks.connect(owner, owner + Group.SIZE * ((owner + holdersGroup) % 2)));
        }
        Key key = new Key(0);
        require(
                locks.lockInSlot(backends.get(2), key, 0, ACCESS_SHARE, FastPathLocks.NO_SLOT) != FastPathLocks.NO_SLOT,
                "no slot");
        int slot = locks.lockInSlot(backends.get(3), key, 0, ACCESS_SHARE, FastPathLocks.NO_SLOT);
        locks.unlock(backends.get(3), key, 0, Modes.of(ACCESS_SHARE), slot);
    }

    @Override
    protected String perform(String operation) throws DeadlockException, InterruptedException {
        int id = Integer.parseInt(operation);
        boolean granted = locks.lockInTable(backends.get(id), new Key(id), 0, ACCESS_EXCLUSIVE, 0);
        require(
                granted == (id != 0),
                "NoConflict: key " + id + (granted ? " was granted beside a weak lock" : " was refused"));
        return granted ? "granted" : "refused";
    }

    @Override
    protected String atRest() {
        return "";
    }
}
