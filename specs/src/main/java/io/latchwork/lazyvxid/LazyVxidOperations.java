package io.latchwork.lazyvxid;

import io.latchwork.DeadlockException;
import io.latchwork.LockMode;
import io.latchwork.internal.Parker;
import io.latchwork.lockmanager.Backend;
import io.latchwork.lockmanager.LockManager;
import io.latchwork.lockmanager.LockManagerOperations;
import io.latchwork.lockmanager.LockStatus;
import io.latchwork.specs.Caller;
import io.latchwork.specs.Form;
import io.latchwork.specs.NotGenerated;
import io.latchwork.specs.OneThread;
import java.util.List;

/** One backend is in a transaction, and three others can wait for it. */
public class LazyVxidOperations {
    private final LockManager<Integer> manager;
    private final List<Backend<Integer>> backends;
    private final Vxid vxid;
    private Backend<Integer> owner;

    public LazyVxidOperations() {
        this(Parker.system());
    }

    public LazyVxidOperations(Parker parker) {
        manager = LockManagerOperations.impatient(1, parker);
        owner = manager.connect("owner");
        backends = List.of(manager.connect("b0"), manager.connect("b1"), manager.connect("b2"));
        vxid = owner.begin();
    }

    @OneThread
    public void end() {
        if (owner.vxid().isPresent()) {
            owner.end();
        }
    }

    @OneThread
    public void endAndBegin() {
        end();
        owner.begin();
    }

    @OneThread
    public void endByReconnecting() {
        owner.close();
        owner = manager.connect("owner");
        owner.begin();
    }

    public boolean hasEnded() {
        return vxid.hasEnded();
    }

    public boolean awaitBriefly(@Caller int backend) throws DeadlockException, InterruptedException {
        return backends.get(backend).tryAwaitEnd(vxid, Form.BRIEFLY);
    }

    public String await(@Caller int backend) throws DeadlockException, InterruptedException {
        backends.get(backend).awaitEnd(vxid);
        return "ended";
    }

    public boolean lockSomethingElse(@Caller int backend) {
        boolean granted = backends.get(backend).tryLock(backend, LockMode.SHARE_UPDATE_EXCLUSIVE);
        backends.get(backend).unlockAll();
        return granted;
    }

    @NotGenerated("it would see the entry of a waiter")
    public int entriesLeft() {
        int entries = manager.status().size();
        for (LockStatus<Vxid> row : manager.vxidStatus()) {
            entries += row.fastPath() ? 0 : 1;
        }
        return entries;
    }
}
