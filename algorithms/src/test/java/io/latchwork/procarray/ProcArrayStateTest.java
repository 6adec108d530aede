package io.latchwork.procarray;

import io.latchwork.procarray.ProcArray.Member;
import io.latchwork.testing.Background.Action;
import io.latchwork.testing.Episodes;
import io.latchwork.testing.Misuses;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What must leave an array as it was. */
class ProcArrayStateTest {
    private static final int[][] ORDERS = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};

    @Test
    void misuseChangesNothing() throws Exception {
        for (Layout layout : Layout.values()) {
            ProcArray array = new ProcArray(2, 1, layout);
            Member member = array.connect();
            Member other = array.connect();
            long othersSubxid = other.newSubxid();
            Misuses misuses = new Misuses(array, member, other);
            List<Action> steps = List.of(member::snapshot, member::xid, member::newSubxid, member::end);
            for (Action step : steps) {
                step.run();
                array.isRunning(1); // a refused question may build the shared snapshot, as this one does
                misuses.sweepArguments(array);
                misuses.sweepArguments(member);
                misuses.refuse(
                        array::connect,
                        () -> array.memberRunning(100),
                        () -> member.abortSubxidsFrom(othersSubxid),
                        () -> other.abortSubxidsFrom(other.xid()));
            }
            member.close();
            misuses.sweepCalls(member);
            Member successor = array.connect();
            successor.newSubxid();
            successor.snapshot();
            misuses.sweepCalls(member);
        }
    }

    @Test
    void repeatedTransactionsAndVisitsLeaveNothingBehind() throws Exception {
        for (Layout layout : Layout.values()) {
            ProcArray array = new ProcArray(4, 1, layout);
            // Free places are reused in another order, and dropped writers are overwritten only later.
            Episodes episodes = new Episodes(array)
                    .ignoring("ProcArray.slots ProcArray.indexOfSlot Entries.slots ProcArray.writers");
            for (int[] order : ORDERS) {
                for (boolean endsFirst : new boolean[] {false, true}) {
                    episodes.repeat("three members", () -> {
                        List<Member> members =
                                Stream.generate(array::connect).limit(3).toList();
                        for (Member member : members) {
                            member.snapshot();
                            member.newSubxid();
                            member.abortSubxidsFrom(member.newSubxid());
                        }
                        for (int next : order) {
                            if (endsFirst) {
                                members.get(next).end();
                            }
                            members.get(next).close();
                        }
                    });
                }
            }
            try (Member member = array.connect()) {
                new Episodes(array, member).repeat("a member that stays", () -> {
                    member.snapshot();
                    member.abortSubxidsFrom(member.newSubxid());
                    member.newSubxid();
                    member.end();
                });
            }
        }
    }
}
