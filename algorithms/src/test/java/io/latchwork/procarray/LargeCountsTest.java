package io.latchwork.procarray;

import static io.latchwork.testing.Counts.MANY;
import static io.latchwork.testing.Counts.POWERS;
import static io.latchwork.testing.Counts.isEdge;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.procarray.ProcArray.Member;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** More than 2^16 members, subxids and ends, and xids that are more than 2^32 apart. */
class LargeCountsTest {
    /** Counting from here passes 2^32. */
    private static final long FIRST = (1L << 32) - 1000;

    @ParameterizedTest
    @EnumSource
    void manyMembersComeAndGo(Layout layout) {
        ProcArray array = new ProcArray(MANY + 1, FIRST, layout);
        List<Member> members = new ArrayList<>();
        for (int i = 0; i < MANY; i++) {
            members.add(array.connect());
            assertEquals(FIRST + i, members.get(i).xid());
        }
        Member reader = array.connect();
        assertThrows(IllegalStateException.class, array::connect);
        long xmax = reader.xid() + 1;
        reader.end();
        assertEquals(MANY + 1, array.statistics().members());

        for (int i = 0; i < MANY; i++) {
            Member oldest = members.get(i);
            if (isEdge(MANY - i)) {
                assertRunning(FIRST + i, FIRST + MANY, xmax, oldest.snapshot());
                assertEquals(FIRST + i, array.oldestNeededXid());
                assertEquals(OptionalInt.of(oldest.number()), array.memberRunning(FIRST + i));
                assertEquals(OptionalInt.of(members.get(MANY - 1).number()), array.memberRunning(FIRST + MANY - 1));
            }
            if (i % 3 == 0) {
                oldest.close();
            } else {
                oldest.end();
            }
        }
        assertTrue(array.statistics().writers() <= 16);

        reader.snapshot();
        Member writer = array.connect();
        writer.xid();
        writer.close();
        assertEquals(xmax, array.oldestNeededXid());
        members.forEach(Member::close);
        assertEquals(xmax, array.oldestNeededXid());
        reader.close();
        assertEquals(xmax + 1, array.oldestNeededXid());
        assertEquals(0, array.statistics().members());
    }

    @ParameterizedTest
    @EnumSource
    void manySubxidsRunUntilTheyAreAborted(Layout layout) {
        ProcArray array = new ProcArray(2, FIRST, layout);
        Member owner = array.connect();
        for (int count = 1; count <= MANY; count++) {
            assertEquals(FIRST + count, owner.newSubxid());
        }
        Xids.useUpTo(array, FIRST + MANY + 2);
        for (int count = MANY; count > 0; count--) {
            if (isEdge(count)) {
                owner.newSubxid(); // so that there is always one to abort
                owner.abortSubxidsFrom(count == MANY ? FIRST + MANY + 2 : FIRST + count + 1);
                assertRunning(
                        FIRST, FIRST + count + 1, FIRST + array.statistics().xidsAssigned(), owner.snapshot());
                assertEquals(OptionalInt.of(owner.number()), array.memberRunning(FIRST + 1));
                assertEquals(OptionalInt.empty(), array.memberRunning(FIRST + count + 1));
            }
        }
        owner.end();
        assertFalse(array.isRunning(FIRST + 1));
    }

    @Test
    void aSnapshotHoldsThroughManyEndsAndIsNeverHandedOutAgain() {
        long first = (1L << 31) - 1000;
        ProcArray array = new ProcArray(8, first);
        Member writer = array.connect();
        Member reader = array.connect();
        Snapshot old = reader.snapshot();
        long next = first;
        for (int ends : new int[] {1 << 8, 1 << 16}) {
            for (int i = 0; i < ends; i++) {
                assertEquals(next++, writer.xid());
                writer.end();
            }
            assertEquals(next, reader.snapshot().xmin());
        }
        for (int i = 0; i < MANY; i++) {
            writer.xid();
            writer.end();
            assertEquals(++next, reader.snapshot().xmin());
        }
        assertEquals(first + ":" + first + ":", old.toString());
        assertEquals(first, array.oldestNeededXid());
        assertEquals(MANY + 3, array.statistics().snapshotsBuilt());
        reader.releaseSnapshots();
        assertEquals(next, array.oldestNeededXid());
    }

    @ParameterizedTest
    @EnumSource
    void xidsThatAreFarApartAreToldApart(Layout layout) {
        ProcArray array = new ProcArray(16, 1, layout);
        Member reader = array.connect();
        Member oldest = array.connect();
        NavigableMap<Long, Member> running = new TreeMap<>(Map.of(oldest.xid(), oldest));
        long next = 0;
        for (long power : POWERS) {
            Xids.useUpTo(array, power + running.size() * 2L);
            Member member = array.connect();
            running.put(member.xid(), member);
            running.put(oldest.newSubxid(), oldest);
            next = running.lastKey() + 40;
            Xids.useUpTo(array, next);
            compare(array, reader, running, next);
        }
        assertEquals(next - 1, array.statistics().xidsAssigned());
        while (!running.isEmpty()) {
            Member ending = running.firstEntry().getValue();
            ending.end();
            running.values().removeIf(ending::equals);
            compare(array, reader, running, next);
        }
    }

    private static void compare(ProcArray array, Member reader, NavigableMap<Long, Member> running, long xmax) {
        reader.releaseSnapshots();
        Snapshot snapshot = reader.snapshot();
        long xmin = running.isEmpty() ? xmax : running.firstKey();
        for (long power : POWERS) {
            for (long xid = power - 2; xid < Math.min(xmax, power + 30); xid++) {
                Member owner = running.get(xid);
                assertEquals(owner != null, snapshot.isRunning(xid), "xid " + xid);
                assertEquals(
                        owner == null ? OptionalInt.empty() : OptionalInt.of(owner.number()), array.memberRunning(xid));
            }
        }
        String between = running.keySet().stream().map(String::valueOf).collect(Collectors.joining(","));
        assertEquals(xmin + ":" + xmax + ":" + between, snapshot.toString());
        assertEquals(xmax - 1 - running.size(), snapshot.finishedCount());
        assertEquals(xmin, array.oldestNeededXid());
    }

    /** Below {@code xmax}, just the xids from {@code from} and below {@code to} are running. */
    private static void assertRunning(long from, long to, long xmax, Snapshot snapshot) {
        assertEquals(List.of(from, xmax), List.of(snapshot.xmin(), snapshot.xmax()));
        assertEquals(xmax - 1 - (to - from), snapshot.finishedCount());
        for (long xid = from - 1; xid < Math.min(xmax, to + 300); xid++) {
            assertEquals(xid >= from && xid < to, snapshot.isRunning(xid));
        }
    }
}
