package io.latchwork.groupclog;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.properties.Fault;
import io.latchwork.properties.Stage;
import java.io.IOException;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;

/** Applies calls, faults and power cuts to a toy {@link CommitLog} on one thread, and compares with the specification. */
final class StatusHistory {
    enum Goal {
        A_CHANGE_WAS_REFUSED,
        A_WRITE_FAILED,
        A_FAULT_SPLIT_A_COMMITTED_TREE,
        A_CRASH_LOST_A_STATUS,
        A_TRUNCATED_XID_WAS_ASKED_FOR
    }

    private static final int XIDS = 40;

    final Set<Goal> goals = EnumSet.noneOf(Goal.class);
    private final CommitLogSpec spec = new CommitLogSpec();
    private final CommitLog.Builder builder;
    /** The lowest position of a record that may have set each xid. */
    private final Map<Integer, Long> recordOf = new HashMap<>();

    private CrashableStore store = new CrashableStore(this::beforeIo);
    private CommitLog log;
    private long appended;
    private long flushed;
    private int callsUntilFault = -1;
    private Throwable fault;

    StatusHistory(int buffers, int banks) throws IOException {
        builder = CommitLogOperations.toy(1, new Stage())
                .buffers(buffers)
                .banks(banks)
                .logFlush(position -> {
                    failIfDue();
                    flushed = Math.max(flushed, position);
                });
        log = builder.open(store);
    }

    void apply(int step) throws Exception {
        Random random = new Random(step);
        int xid = random.nextInt(XIDS - 10);
        fault = Fault.choose(step);
        callsUntilFault = random.nextInt(3) == 0 ? random.nextInt(12) : -1;
        switch (step % 16) {
            case 0, 1, 2, 3, 4 -> set(List.of(xid), XidStatus.ofBits(random.nextInt(4)));
            case 5, 6, 7, 8 ->
                set(
                        List.of(xid, xid + 5 + random.nextInt(5), xid + 1 + random.nextInt(4)),
                        random.nextInt(3) == 0 ? XidStatus.ABORTED : XidStatus.COMMITTED);
            case 9 -> {
                despiteTheFault(List.of(), () -> {
                    log.checkpoint();
                    return true;
                });
                spec.checkpoint();
            }
            case 10 -> {
                log.truncateBefore(xid / 3);
                spec.truncateBefore(xid / 3);
            }
            case 11 -> cutThePower(random);
            default -> assertEquals(spec.status(xid), despiteTheFault(List.of(), () -> status(xid)), "xid " + xid);
        }
    }

    void closeAndCompare() throws IOException {
        callsUntilFault = -1;
        log.close();
        spec.checkpoint();
        cutThePower(new Random(0));
    }

    private void set(List<Integer> tree, XidStatus status) throws Exception {
        long position = ++appended;
        boolean fresh = tree.stream().allMatch(xid -> spec.status(xid).equals("IN_PROGRESS"));
        tree.forEach(xid -> recordOf.putIfAbsent(xid, position));
        boolean legal = spec.set(tree, status.name());
        boolean made = despiteTheFault(fresh ? tree : List.of(), () -> {
            try {
                if (tree.size() == 1) {
                    log.setStatus(tree.get(0), status, position);
                } else {
                    log.setTreeStatus(tree.get(0), new long[] {tree.get(1), tree.get(2)}, status, position);
                }
                return true;
            } catch (IllegalStateException | IllegalArgumentException e) {
                Fault.raise(e == fault ? e : null);
                goals.add(Goal.A_CHANGE_WAS_REFUSED);
                return false;
            }
        });
        assertEquals(legal, made, "FinalStays: whether " + tree + " may become " + status);
    }

    /** Repeats a call that the fault stops, after seeing that a tree is committed as a whole or not at all. */
    private <T> T despiteTheFault(List<Integer> tree, Callable<T> call) throws Exception {
        try {
            return call.call();
        } catch (IOException | IllegalStateException | StackOverflowError thrown) {
            assertSame(fault, thrown);
            for (int xid : tree) {
                assertEquals(log.didCommit(tree.get(0)), log.didCommit(xid), "TreeIsAtomic: " + tree);
                if (log.didCommit(xid) && log.status(xid) == XidStatus.SUB_COMMITTED) {
                    goals.add(Goal.A_FAULT_SPLIT_A_COMMITTED_TREE);
                }
            }
            return call.call();
        }
    }

    private void cutThePower(Random random) throws IOException {
        callsUntilFault = -1;
        store = store.afterPowerCut(random);
        log = builder.open(store);
        for (int xid : IntStream.range(0, XIDS).toArray()) {
            String found = status(xid);
            if (!found.equals(spec.status(xid))) {
                goals.add(Goal.A_CRASH_LOST_A_STATUS);
            }
            assertTrue(spec.foundAfterCrash(xid, found), "NothingLost: after a restart xid " + xid + " is " + found);
        }
        spec.checkpoint();
    }

    private String status(int xid) throws IOException {
        try {
            return log.status(xid).name();
        } catch (IllegalArgumentException e) {
            goals.add(Goal.A_TRUNCATED_XID_WAS_ASKED_FOR);
            return "truncated";
        }
    }

    private void beforeIo(long page, byte[] written) throws IOException {
        if (written != null && callsUntilFault == 0) {
            goals.add(Goal.A_WRITE_FAILED);
        }
        failIfDue();
        for (int index = 0; written != null && index < 4; index++) {
            int xid = (int) page * 4 + index;
            if (((written[0] >> (2 * index)) & 3) != 0) {
                assertTrue(recordOf.get(xid) <= flushed, "LogFirst: xid " + xid + " is written before its record");
            }
        }
    }

    private void failIfDue() throws IOException {
        Fault.raise(callsUntilFault-- == 0 ? fault : null);
    }
}
