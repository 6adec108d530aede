package io.latchwork.procarray;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.groupclog.GroupUpdate;
import io.latchwork.lwlock.LWLock;
import io.latchwork.procarray.ProcArray.Member;
import io.latchwork.testing.Steps;
import io.latchwork.testing.Stepwise;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Stepwise.class)
class ProcArrayStepwiseTest {
    private final LWLock arrayLock = new LWLock();
    private final LWLock xidLock = new LWLock();

    @Test
    void nobodyRunsAFinishedXidOrZeroWhileAnIdleWriterTakesANewOne() throws Exception {
        for (long finished : new long[] {0, 1}) {
            for (int next = 0, steps = 1; next < steps; next++) {
                int assignsAt = next;
                ProcArray array = newArray(GroupUpdate::new);
                Member writer = array.connect();
                writer.xid();
                writer.end();
                assertEquals(1, array.statistics().writers(), "the idle writer is not listed");
                steps = Steps.run(
                        () -> assertEquals(OptionalInt.empty(), array.memberRunning(finished)), (step, target) -> {
                            if (step == assignsAt && !xidLock.isLockedExclusive()) {
                                writer.newSubxid();
                            }
                        });
            }
        }
    }

    @Test
    void noSnapshotTakenDuringAnEndOutlivesItEvenIfTheHeapIsFull() throws Exception {
        ProcArray.Groups cannotQueue = (lock, action) -> new GroupUpdate<>(new LWLock(), member -> {
            throw new OutOfMemoryError("injected");
        });
        for (ProcArray array : List.of(newArray(GroupUpdate::new), newArray(cannotQueue))) {
            Member member = array.connect();
            long xid = member.xid();
            Steps.run(member::end, (step, target) -> {
                if (!arrayLock.isLockedExclusive()) {
                    array.isRunning(xid);
                }
            });
            assertFalse(array.isRunning(xid));
        }
    }

    /** The JVM links an access when it is first reached, which takes memory, and these two are not rehearsed. */
    @Test
    void aSnapshotThatCouldNotBeCountedIsCountedWhenItIsRepeated() {
        for (String access : List.of("getOpaque", "setOpaque")) {
            ProcArray array = newArray(GroupUpdate::new);
            Steps.Interlude linkingFails = (step, target) -> {
                if (target.equals(access)) {
                    throw new OutOfMemoryError("injected");
                }
            };
            assertThrows(
                    OutOfMemoryError.class,
                    () -> Steps.run(() -> array.isRunning(1), linkingFails),
                    "isRunning made no call of " + access
                            + ". If it now counts snapshots with another access, name that one here");
            assertTrue(array.isRunning(1));
            assertEquals(1, array.statistics().snapshotsBuilt());
        }
    }

    private ProcArray newArray(ProcArray.Groups groups) {
        return new ProcArray(8, 1, Layout.DENSE, List.of(arrayLock, xidLock).iterator()::next, groups);
    }
}
