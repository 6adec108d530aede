package io.latchwork.fastpath;

import io.latchwork.LockMode;
import io.latchwork.internal.Parker;
import io.latchwork.lincheck.Linearizability;
import io.latchwork.lincheck.MonitorParker;
import io.latchwork.lockmanager.Backend;
import io.latchwork.lockmanager.CheckedManagers;
import io.latchwork.lockmanager.LockManager;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

public class FastPathLocksCheck {
    /** The arguments are a backend, a key, and a mode by PostgreSQL's number. */
    public abstract static class Tries {
        private static final LockMode[] MODES = LockMode.values();

        private final LockManager<Integer> manager;
        private final List<Backend<Integer>> backends = new ArrayList<>();

        Tries(Parker parker) {
            manager = CheckedManagers.of(1, parker);
            for (int i = 0; i < 3; i++) {
                backends.add(manager.connect("b" + i));
            }
        }

        public boolean tryLock(int backend, int key, int mode) {
            return backends.get(backend).tryLock(key, MODES[mode - 1]);
        }

        public boolean unlock(int backend, int key, int mode) {
            try {
                backends.get(backend).unlock(key, MODES[mode - 1]);
                return true;
            } catch (IllegalMonitorStateException e) {
                return false;
            }
        }

        public void reconnect(int backend) {
            backends.get(backend).close();
            backends.set(backend, manager.connect("b" + backend));
        }

        public List<String> holders() {
            return manager.status().stream()
                    .map(row -> row.backend() + ":" + row.key() + ":" + row.mode())
                    .sorted()
                    .toList();
        }
    }

    public static class OnMonitors extends Tries {
        public OnMonitors() {
            super(new MonitorParker());
        }
    }

    public static class ReallyParking extends Tries {
        public ReallyParking() {
            super(Parker.system());
        }
    }

    private static Linearizability tries(Class<? extends Tries> operations) {
        return new Linearizability(operations, TryLockSpec.class, "holders")
                .scenarios(
                        "tryLock:0:0:3 | tryLock:1:0:5",
                        "tryLock:0:0:1 tryLock:0:0:3 unlock:0:0:3 | tryLock:1:0:5 tryLock:1:0:8",
                        "tryLock:0:0:3 unlock:0:0:3 tryLock:0:1:3 | tryLock:1:0:5 | tryLock:2:0:5",
                        "tryLock:0:0:1 reconnect:0 tryLock:0:0:1 | tryLock:1:0:8");
    }

    @Test
    void triesModelChecked() {
        tries(OnMonitors.class).modelCheck(200);
    }

    @Test
    void triesStressed() {
        tries(ReallyParking.class).stress(6000);
    }
}
