package io.latchwork.groupclog;

import io.latchwork.internal.Parker;
import io.latchwork.lincheck.Linearizability;
import io.latchwork.lincheck.MonitorParker;
import io.latchwork.lwlock.CheckedLocks;
import io.latchwork.lwlock.LWLock;
import java.io.IOException;
import org.junit.jupiter.api.Test;

public class GroupUpdateCheck {
    private static final class Addition {
        int amount;
        boolean fails;
        int reached;
    }

    public static class Updates {
        private final LWLock lock;
        private final GroupUpdate<Addition, IOException> group;
        private int total;

        public Updates() {
            Parker parker = new MonitorParker();
            lock = CheckedLocks.of(LWLock.Policy.BARGING, parker);
            group = CheckedGroups.of(lock, this::apply, parker);
        }

        public String add(int amount) {
            return update(amount, false);
        }

        public String addAndThrow(int amount) {
            return update(amount, true);
        }

        public int total() {
            lock.lockShared();
            int seen = total;
            lock.unlockShared();
            return seen;
        }

        private String update(int amount, boolean fails) {
            Addition request = new Addition();
            request.amount = amount;
            request.fails = fails;
            try {
                group.update(request);
                return "reached " + request.reached;
            } catch (IOException e) {
                return "threw at " + request.reached;
            }
        }

        private void apply(Addition request) throws IOException {
            total += request.amount;
            request.reached = total;
            if (request.fails) {
                throw new IOException("injected");
            }
        }
    }

    /** There is no stress run, because on real threads updates this short almost never form a group. */
    @Test
    void updatesModelChecked() {
        new Linearizability(Updates.class, GroupUpdateSpec.class, "total")
                .scenarios("add:1 add:2 | add:4 add:8", "total | add:1 | addAndThrow:2", "add:1 | add:2 | add:4")
                .plusRandom(1)
                .modelCheck(600);
    }
}
