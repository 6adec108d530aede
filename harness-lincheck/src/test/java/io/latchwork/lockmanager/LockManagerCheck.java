package io.latchwork.lockmanager;

import static io.latchwork.LockMode.ACCESS_EXCLUSIVE;
import static io.latchwork.LockMode.ACCESS_SHARE;

import io.latchwork.DeadlockException;
import io.latchwork.internal.Parker;
import io.latchwork.lincheck.Linearizability;
import io.latchwork.lincheck.MonitorParker;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

public class LockManagerCheck {
    /** Transfers lock two accounts in either order, so they deadlock. A victim releases everything and starts again. */
    public abstract static class Transfers {
        private static final Duration BRIEFLY = Duration.ofNanos(1000);

        private interface Locking {
            void lock(Backend<Integer> backend) throws DeadlockException, InterruptedException;
        }

        private final LockManager<Integer> manager;
        private final List<Backend<Integer>> backends;
        private final int[] balances = new int[2];

        Transfers(Parker parker) {
            manager = CheckedManagers.of(2, parker);
            backends = List.of(manager.connect("b0"), manager.connect("b1"), manager.connect("b2"));
        }

        public int transfer(int backend, int from) throws InterruptedException {
            return transfer(backend, from, own -> own.lock(from, ACCESS_EXCLUSIVE));
        }

        public int transferAfterTimeout(int backend, int from) throws InterruptedException {
            return transfer(backend, from, own -> {
                if (!own.tryLock(from, ACCESS_EXCLUSIVE, BRIEFLY)) {
                    own.lock(from, ACCESS_EXCLUSIVE);
                }
            });
        }

        public int transferByUpgrade(int backend, int from) throws InterruptedException {
            return transfer(backend, from, own -> {
                own.lock(from, ACCESS_SHARE);
                own.lock(from, ACCESS_EXCLUSIVE);
            });
        }

        public String read(int backend) throws InterruptedException {
            lock(backend, own -> {
                own.lock(0, ACCESS_SHARE);
                own.lock(1, ACCESS_SHARE);
            });
            String seen = balances[0] + " " + balances[1];
            backends.get(backend).unlockAll();
            return seen;
        }

        public int locksLeft() {
            return manager.status().size();
        }

        private int transfer(int backend, int from, Locking first) throws InterruptedException {
            lock(backend, own -> {
                first.lock(own);
                own.lock(1 - from, ACCESS_EXCLUSIVE);
            });
            balances[1 - from]++;
            int left = --balances[from];
            backends.get(backend).unlockAll();
            return left;
        }

        private void lock(int backend, Locking locking) throws InterruptedException {
            while (true) {
                try {
                    locking.lock(backends.get(backend));
                    return;
                } catch (DeadlockException e) {
                    backends.get(backend).unlockAll();
                }
            }
        }
    }

    public static class OnMonitors extends Transfers {
        public OnMonitors() {
            super(new MonitorParker());
        }
    }

    public static class ReallyParking extends Transfers {
        public ReallyParking() {
            super(Parker.system());
        }
    }

    private static Linearizability transfers(Class<? extends Transfers> operations) {
        return new Linearizability(operations, TransfersSpec.class, "read:0 locksLeft")
                .scenarios(
                        "transfer:0:0 | transferAfterTimeout:1:0",
                        "transfer:0:0 | transfer:1:1",
                        "transferByUpgrade:0:0 | transferByUpgrade:1:0",
                        "transfer:0:1 | read:1 | transferAfterTimeout:2:0");
    }

    @Test
    void transfersModelChecked() {
        transfers(OnMonitors.class).modelCheck(100);
    }

    @Test
    void transfersStressed() {
        transfers(ReallyParking.class).stress(5000);
    }
}
