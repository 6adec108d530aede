package io.latchwork.groupclog;

import io.latchwork.model.DiskClients;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Threads that use the shipped {@link CommitLog} in a directory, with its pages of 8 KB and one buffer, so that each use
 * of another page is an eviction. The xids {@code a} and {@code b} are on the first page, {@code c} is on the second and
 * {@code d} in the second segment. Their log records end at 1, 2, 3 and 4.
 */
public final class Checkpointers extends DiskClients {
    private static final Path DIRECTORY = Path.of("xact");
    private static final long PAGE = Page.STANDARD_BYTES * Page.XIDS_PER_BYTE;
    private static final long SEGMENT = Segment.PAGES * PAGE;
    private static final long[] XIDS = {1, PAGE - 1, PAGE + 1, SEGMENT + 1};

    /** A bit for each xid whose commit has returned. */
    private final AtomicInteger committed = new AtomicInteger();

    private CommitLog log;

    public Checkpointers(String... arguments) {
        super(arguments);
    }

    @Override
    protected String perform(String verb, String name) throws IOException {
        int index = "abcd".indexOf(name);
        try {
            return perform(verb, index);
        } catch (IllegalArgumentException e) {
            require(XIDS[index] < log.oldestXid(), "refused an xid that is not truncated: " + e);
            return "too old";
        }
    }

    private String perform(String verb, int index) throws IOException {
        int before = verb.matches("read|checkpoint|close") ? committed.get() : 0;
        switch (verb) {
            case "open" ->
                log = CommitLog.builder()
                        .buffers(1)
                        .logFlush(position -> promise("logged " + position))
                        .open(DIRECTORY);
            case "commit" -> {
                log.setStatus(XIDS[index], XidStatus.COMMITTED, index + 1L);
                committed.getAndAdd(1 << index);
            }
            case "read" -> {
                boolean found = log.didCommit(XIDS[index]);
                require(found || !has(before, index), "NothingLost: a commit is gone while the power is on");
                return found ? "found" : "missed";
            }
            case "checkpoint" -> {
                log.checkpoint();
                promise("durable " + before);
            }
            case "close" -> {
                log.close();
                promise("durable " + (diskWorks ? committed.get() : before));
            }
            case "truncate" -> {
                log.truncateBefore(XIDS[index]);
                promise("horizon " + XIDS[index]);
            }
            case "abandon" -> log.abandon();
            default -> throw new UnsupportedOperationException(verb);
        }
        return verb;
    }

    @Override
    protected void recover(List<String[]> promises) throws IOException {
        long logged = 0;
        long horizon = 0;
        int durable = 0;
        for (String[] promise : promises) {
            switch (promise[0]) {
                case "logged" -> logged = Math.max(logged, Long.parseLong(promise[1]));
                case "horizon" -> horizon = Math.max(horizon, Long.parseLong(promise[1]));
                default -> durable |= Integer.parseInt(promise[1]);
            }
        }
        CommitLog found = CommitLog.builder().buffers(1).open(DIRECTORY);
        require(found.oldestXid() >= horizon, "a truncation that had returned is lost");
        for (int index = 0; index < XIDS.length; index++) {
            if (XIDS[index] >= found.oldestXid()) {
                boolean didCommit = found.didCommit(XIDS[index]);
                require(didCommit || !has(durable, index), "NothingLost: a checkpoint has missed xid " + XIDS[index]);
                require(!didCommit || index < logged, "LogFirst: xid " + XIDS[index] + " is ahead of its record");
            }
        }
    }

    private static boolean has(int xids, int index) {
        return (xids >> index & 1) == 1;
    }
}
