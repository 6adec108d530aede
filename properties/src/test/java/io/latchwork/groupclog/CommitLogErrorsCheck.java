package io.latchwork.groupclog;

import static io.latchwork.groupclog.XidStatus.COMMITTED;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.properties.Errors;
import io.latchwork.testing.Fault;
import io.latchwork.testing.Rewritten;
import io.latchwork.testing.Victim;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(Rewritten.class)
class CommitLogErrorsCheck {
    private static final long PAGE = 32_768;
    private static final long[] SUBXIDS = {3, PAGE + 1};

    private interface Use {
        void of(CommitLog log) throws IOException;
    }

    @Test
    void anErrorLosesNoStatus(@TempDir Path scratch) throws Exception {
        Path existing = scratch.resolve("existing");
        try (CommitLog log = CommitLog.open(existing)) {
            log.setStatus(1, COMMITTED);
        }
        // The JDK needs memory to close a file, so opening cannot clean up after itself while the heap stays full.
        Fault.ONE_ALLOCATION.atEachPoint(victim -> opens(victim, existing));
        Fault.FULL_STACK.atEachPoint(victim -> opens(victim, existing));
        Errors.strikeEverywhere(List.of(
                victim -> inMemory(victim, log -> log.setTreeStatus(2, SUBXIDS, COMMITTED, 5)),
                victim -> inMemory(victim, log -> log.status(PAGE)),
                victim -> inMemory(victim, CommitLog::checkpoint),
                victim -> inMemory(victim, CommitLog::firstUnusedXid),
                victim -> inMemory(victim, log -> log.truncateBefore(1)),
                victim -> closes(victim, Files.createTempDirectory(scratch, "closes"))));
    }

    private static void inMemory(Victim victim, Use use) throws Exception {
        PageStore store = PageStore.inMemory();
        CommitLog log = CommitLog.builder().buffers(1).open(store);
        log.setStatus(PAGE - 1, COMMITTED, 4); // the last of its page, so that no search is long
        Throwable thrown = victim.run(() -> use.of(log));
        assertTrue(thrown == null || thrown instanceof Error, () -> "the victim got " + thrown);
        for (long subxid : SUBXIDS) {
            assertEquals(log.didCommit(2), log.didCommit(subxid), "TreeIsAtomic");
        }
        if (thrown != null && log.status(2) != XidStatus.IN_PROGRESS) {
            log.setTreeStatus(2, SUBXIDS, COMMITTED, 5);
            assertEquals(COMMITTED, log.status(PAGE + 1));
        }
        closeUnlessASyncWasStruck(log);
        CommitLog reopened = CommitLog.builder().open(store);
        assertTrue(reopened.didCommit(PAGE - 1), "NothingLost");
    }

    private static void closes(Victim victim, Path directory) throws Exception {
        CommitLog log = CommitLog.builder().buffers(1).open(directory);
        log.setStatus(1, COMMITTED);
        victim.run(log::close);
        closeUnlessASyncWasStruck(log);
        try (CommitLog reopened = CommitLog.openReadOnly(directory)) {
            assertTrue(reopened.didCommit(1), "NothingLost");
        }
    }

    private static void opens(Victim victim, Path directory) throws Exception {
        AtomicReference<CommitLog> opened = new AtomicReference<>();
        CommitLog.Builder small = CommitLog.builder().buffers(1);
        if (victim.run(() -> opened.set(small.open(directory))) == null) {
            opened.get().abandon();
        }
        small.open(directory).abandon();
    }

    private static void closeUnlessASyncWasStruck(CommitLog log) {
        try {
            log.close();
        } catch (IOException e) {
            assertInstanceOf(Error.class, e.getCause());
        }
    }
}
