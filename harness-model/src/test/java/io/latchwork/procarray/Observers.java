package io.latchwork.procarray;

import io.latchwork.internal.Parker;
import io.latchwork.lwlock.LWLockOperations;
import io.latchwork.model.Clients;
import io.latchwork.procarray.ProcArray.Member;

/** A thread that asks about the array while another changes it. */
public final class Observers extends Clients {
    /** With eight places one idle writer stays listed, so that leaving has to drop it. */
    private final ProcArray array = ProcArrayOperations.array(
            8, Layout.DENSE, () -> LWLockOperations.lock(Parker.system()), 0, Parker.system());

    private final Member writer = array.connect();
    private final Member idle = array.connect();
    private final long subxid = writer.newSubxid();

    public Observers(String... arguments) {
        super(arguments[0]);
    }

    @Override
    protected String perform(String operation) {
        switch (operation) {
            case "connect" -> array.connect();
            case "assign" -> idle.xid();
            case "abort" -> writer.abortSubxidsFrom(subxid);
            case "leave" -> writer.close();
            case "horizon" -> {
                return "needs " + array.oldestNeededXid();
            }
            case "count" -> {
                return array.statistics().members() + " members";
            }
            default -> throw new IllegalArgumentException(operation);
        }
        return operation;
    }

    @Override
    protected String atRest() {
        require(array.statistics().writers() > 0 || !array.isRunning(subxid), "NoneMissing: a writer is not listed");
        return "";
    }
}
