package io.latchwork.procarray;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.groupclog.GroupUpdate;
import io.latchwork.lwlock.LWLock;
import io.latchwork.procarray.ProcArray.Member;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The list of writers, whose length is the cost of a snapshot. */
class WriterListTest {
    private final LWLock xidLock = new LWLock();
    private final ProcArray array =
            new ProcArray(1024, 1, Layout.DENSE, List.of(new LWLock(), xidLock).iterator()::next, GroupUpdate::new);

    private List<Member> writers(int count) {
        List<Member> members = Stream.generate(array::connect).limit(count).toList();
        members.forEach(Member::xid);
        return members;
    }

    private int listed() {
        return array.statistics().writers();
    }

    @Test
    void itStaysWithinTwiceTheRunningXidsPlusSixteen() {
        int running = 300;
        for (Member member : writers(running)) {
            member.end();
            running--;
            assertTrue(listed() <= 2 * running + 16, listed() + " are listed for " + running);
        }
        for (int visitor = 0; visitor < 100; visitor++) {
            writers(1).get(0).end();
            assertTrue(listed() <= 16, listed() + " are listed for none");
        }
    }

    @Test
    void aFewIdleWritersStayListedUntilTheyLeave() {
        List<Member> members = writers(8);
        for (int round = 0; round < 5; round++) {
            for (Member member : members) {
                member.xid();
                member.end();
                assertEquals(8, listed());
            }
        }
        members.forEach(Member::close);
        assertEquals(0, listed());
    }

    @Test
    void aLongListIsSweptOnlyWhenHalfOfItCouldBeIdle() {
        List<Member> members = writers(101);
        members.get(100).end();
        assertEquals(100, listed());
        for (Member member : members.subList(0, 50)) {
            member.end();
            assertEquals(100, listed());
        }
    }

    @Test
    void anEndThatFindsTheXidLockBusyLeavesTheSweepToTheNext() {
        List<Member> members = writers(40);
        xidLock.lockExclusive();
        members.subList(0, 38).forEach(Member::end);
        assertFalse(xidLock.tryLockExclusive());
        xidLock.unlockExclusive();
        assertEquals(40, listed());
        members.get(38).end();
        assertEquals(1, listed());
    }
}
