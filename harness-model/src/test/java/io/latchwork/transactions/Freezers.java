package io.latchwork.transactions;

import io.latchwork.model.Clients;
import java.util.Set;

/** Threads that tell one checkpoint that rows are frozen before xid {@code 1} or {@code 2}, and one that may {@code end} it. */
public final class Freezers extends Clients {
    private final Checkpoint checkpoint = new Checkpoint(null, 0, 2, null, Set.of());
    private final boolean[] accepted = new boolean[3];
    private long frozenBefore;

    public Freezers(String... arguments) {
        super(arguments[0]);
    }

    @Override
    protected String perform(String operation) {
        if (operation.equals("end")) {
            frozenBefore = checkpoint.end();
            return "ended at " + frozenBefore;
        }
        int xid = Integer.parseInt(operation);
        try {
            checkpoint.frozenBefore(xid);
            accepted[xid] = true;
            return "accepted";
        } catch (IllegalStateException over) {
            return "refused";
        }
    }

    @Override
    protected String atRest() {
        long highest = accepted[2] ? 2 : accepted[1] ? 1 : 0;
        require(frozenBefore == highest, "the highest xid that was accepted is " + highest + ", not " + frozenBefore);
        return "";
    }
}
