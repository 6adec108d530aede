package io.latchwork.lazyvxid;

import static io.latchwork.internal.SharedTable.FOREVER;

import io.latchwork.DeadlockException;
import io.latchwork.fastpath.ToyTable;
import io.latchwork.internal.OwnKey;
import io.latchwork.model.Clients;

/**
 * The first thread is in a transaction, for which the others wait. NoEarlyReturn needs no assertion: a transaction
 * writes a plain field just before it ends, and whoever hears of the end reads it.
 */
public final class VxidClients extends Clients {
    private final ToyTable table;
    private final LazyVxidLocks<Integer> locks;
    private final Vxid first;
    private final boolean[] work = new boolean[3];

    public VxidClients(String... arguments) {
        super(arguments[0]);
        int backends = arguments[0].split("\\|", -1).length;
        table = new ToyTable(backends, key -> (int) ((Vxid) ((OwnKey) key).subject()).localId());
        locks = new LazyVxidLocks<>(table, backends);
        for (int i = 0; i < backends; i++) {
            locks.connect(i, i);
        }
        first = locks.begin(0);
    }

    @Override
    protected String perform(String operation) throws DeadlockException, InterruptedException {
        int me = Thread.currentThread().getName().charAt(1) - '1';
        switch (operation) {
            case "end" -> {
                work[(int) locks.running(me).localId()] = true;
                locks.end(me);
            }
            case "begin" -> locks.begin(me);
            case "reconnect" -> locks.connect(me, me);
            case "await" -> require(locks.awaitEnd(me, first, FOREVER) && work[1], "NoEarlyReturn");
            case "timed" -> {
                return heard(first, locks.awaitEnd(me, first, 1));
            }
            case "ask" -> {
                return heard(first, first.hasEnded());
            }
            case "await-current" -> {
                Vxid current = locks.running(0);
                return current == null ? "found none" : heard(current, locks.awaitEnd(me, current, FOREVER));
            }
            default -> throw new IllegalArgumentException(operation);
        }
        return operation;
    }

    private String heard(Vxid vxid, boolean ended) {
        require(!ended || work[(int) vxid.localId()], "NoEarlyReturn");
        return vxid + (ended ? " ended" : " runs");
    }

    @Override
    protected String atRest() {
        require(table.isEmpty(), "NothingLeft: an entry outlives its transaction");
        return "";
    }
}
