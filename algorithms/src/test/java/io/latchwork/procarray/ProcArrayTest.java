package io.latchwork.procarray;

import static io.latchwork.testing.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.procarray.ProcArray.Member;
import io.latchwork.testing.Background;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ProcArrayTest {
    @ParameterizedTest
    @EnumSource
    void aSnapshotIsSharedUntilSomethingFinishesAndNeverChanges(Layout layout) {
        ProcArray array = new ProcArray(3, 10, layout);
        Member slow = array.connect();
        Member quick = array.connect();
        Member reader = array.connect();
        Snapshot first = reader.snapshot();
        assertEquals(10, slow.xid());
        assertEquals(11, quick.xid());
        assertSame(first, slow.snapshot());
        quick.end();
        assertEquals("10:12:10", reader.snapshot().toString());
        assertEquals("10:10:", first.toString());
        slow.close();
        assertEquals(10, array.oldestNeededXid());
        reader.releaseSnapshots();
        assertEquals(12, array.oldestNeededXid());
    }

    @ParameterizedTest
    @EnumSource
    void subxidsHaveNoLimit(Layout layout) {
        ProcArray array = new ProcArray(2, 1, layout);
        Member leaver = array.connect();
        Member member = array.connect();
        for (int subxid = 2; subxid <= 1000; subxid++) {
            assertEquals(subxid, member.newSubxid());
        }
        leaver.close();
        member.abortSubxidsFrom(900);
        Snapshot snapshot = array.connect().snapshot();
        for (int xid = 1; xid <= 1000; xid++) {
            assertEquals(xid < 900, snapshot.isRunning(xid));
        }
        member.end();
        assertFalse(array.isRunning(899));
    }

    @Test
    void misuseIsNamedAndChangesNothing() {
        assertRefused(IllegalArgumentException.class, "maxMembers", () -> new ProcArray(0, 1));
        assertRefused(IllegalArgumentException.class, "first xid", () -> new ProcArray(1, 0));
        ProcArray array = new ProcArray(1, Long.MAX_VALUE - 1);
        Member member = array.connect();
        assertRefused(IllegalStateException.class, "limit of 1", array::connect);
        assertRefused(IllegalArgumentException.class, "negative", () -> array.isRunning(-1));
        assertRefused(
                IllegalArgumentException.class, "not been assigned", () -> array.memberRunning(Long.MAX_VALUE - 1));
        assertRefused(IllegalArgumentException.class, "not a running", () -> member.abortSubxidsFrom(member.xid()));
        assertRefused(IllegalStateException.class, "every xid", member::newSubxid);
        member.close();
        Member next = array.connect();
        assertEquals(Long.MAX_VALUE, next.snapshot().xmin());
        member.close();
        assertRefused(IllegalStateException.class, "has left", member::snapshot);
        assertRefused(IllegalStateException.class, "has left", member::xid);
        assertRefused(IllegalStateException.class, "has left", member::end);
        assertRefused(IllegalStateException.class, "limit of 1", array::connect);
    }

    @Test
    void theLimitsOnMembersAreAsDocumented() {
        assertRefused(IllegalArgumentException.class, "1 to 262144: 262145", () -> new ProcArray(262_145, 1));
        // The largest number passes, so it is the xid that is refused.
        assertRefused(IllegalArgumentException.class, "first xid", () -> new ProcArray(262_144, 0));
        ProcArray array = new ProcArray();
        for (int member = 1; member <= 1024; member++) {
            assertEquals(member, array.connect().xid());
        }
        assertRefused(IllegalStateException.class, "limit of 1024", array::connect);
    }

    @Test
    void anXidBeforeTheFirstHasFinished() {
        ProcArray array = new ProcArray(2, 10);
        Member idle = array.connect();
        idle.xid();
        idle.end();
        assertEquals(11, array.connect().xid());
        for (long xid : new long[] {0, 9, 10}) {
            assertFalse(array.isRunning(xid));
            assertEquals(OptionalInt.empty(), array.memberRunning(xid));
        }
        assertRefused(IllegalArgumentException.class, "xid -1", () -> array.memberRunning(-1));
        assertRefused(IllegalArgumentException.class, "the next is 12", () -> array.memberRunning(12));
    }

    @Test
    void onlyARunningSubxidOfTheMemberCanBeAborted() {
        ProcArray array = new ProcArray(2, 1);
        Member member = array.connect();
        long kept = member.newSubxid();
        long foreign = array.connect().newSubxid();
        long aborted = member.newSubxid();
        member.abortSubxidsFrom(aborted);
        for (long xid : new long[] {member.xid(), foreign, aborted, aborted + 1}) {
            assertRefused(IllegalArgumentException.class, "xid " + xid + " is not", () -> member.abortSubxidsFrom(xid));
        }
        assertEquals("1:6:1,2,3,4", member.snapshot().toString());
        assertEquals(1, member.snapshot().finishedCount());
        member.close();
        assertRefused(IllegalStateException.class, "has left", () -> member.abortSubxidsFrom(kept));
        assertRefused(IllegalStateException.class, "has left", member::newSubxid);
        assertRefused(IllegalStateException.class, "has left", member::releaseSnapshots);
    }

    @Test
    void aSnapshotIsBuiltOnceForEachEndOfAWriter() {
        ProcArray array = new ProcArray(64, 10);
        Member writer = array.connect();
        Member reader = array.connect();
        for (int round = 1; round <= 3; round++) {
            writer.newSubxid();
            writer.end();
            assertTrue(array.isRunning(100));
            Snapshot snapshot = reader.snapshot();
            reader.end();
            assertSame(snapshot, reader.snapshot());
            assertEquals(round, array.statistics().snapshotsBuilt());
        }
        assertEquals(
                "2 members, 1 writers, 6 xids assigned, 3 snapshots built",
                array.statistics().toString());
    }

    @ParameterizedTest
    @EnumSource
    void manyThreadsComeAndGo(Layout layout) throws Exception {
        ProcArray array = new ProcArray(32, 1, layout);
        AtomicLong lastEnded = new AtomicLong();
        Background.together(Thread::new, 32, thread -> {
            for (int visit = 0; visit < 20; visit++) {
                try (Member member = array.connect()) {
                    for (int i = 0; i < 100; i++) {
                        long xid = i % 2 == 0 ? member.xid() : member.newSubxid();
                        long ended = lastEnded.get();
                        Snapshot snapshot = member.snapshot();
                        assertTrue(snapshot.isRunning(xid) && !snapshot.isRunning(ended));
                        assertTrue(array.oldestNeededXid() <= snapshot.xmin());
                        member.end();
                        lastEnded.set(xid);
                    }
                }
            }
        });
        assertEquals(1 + 32 * 20 * 150, array.oldestNeededXid());
    }

    @Test
    void aSnapshotListsOnlyThoseBelowItsXmax() {
        ProcArray array = new ProcArray(2, 1);
        Member slow = array.connect();
        Member quick = array.connect();
        slow.xid();
        assertEquals("1:1:", quick.snapshot().toString());
        quick.xid();
        quick.end();
        assertEquals(3, slow.newSubxid());
        Snapshot snapshot = quick.snapshot();
        assertEquals("1:3:1", snapshot.toString());
        assertEquals(List.of(1L, 3L, 1L), List.of(snapshot.xmin(), snapshot.xmax(), snapshot.finishedCount()));
    }

    @Test
    void aMemberThatIsRefusedAnXidIsNoWriter() {
        ProcArray array = new ProcArray(1, Long.MAX_VALUE);
        assertRefused(IllegalStateException.class, "every xid", array.connect()::xid);
        assertEquals(0, array.statistics().writers());
    }
}
