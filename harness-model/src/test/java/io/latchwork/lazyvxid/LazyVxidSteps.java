package io.latchwork.lazyvxid;

import io.latchwork.LockMode;
import io.latchwork.conformance.Access;
import io.latchwork.conformance.Mapping;
import io.latchwork.conformance.Observation;
import io.latchwork.internal.Modes;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Reads as steps the accesses to the first backend's word, and the changes of the toy table. */
public final class LazyVxidSteps implements Mapping.Reader {
    private static final String WORD = "long[]";
    private static final String TABLE = "int[]";
    private static final int OWNER = 1;
    private static final int SHARE = Modes.of(LockMode.SHARE);
    private static final int EXCLUSIVE = Modes.of(LockMode.EXCLUSIVE);

    public static final Mapping MAPPING = new Mapping(
            "lazyvxid",
            "LazyVxidLocks",
            2,
            Set.of(WORD, TABLE),
            "await giveUp",
            arguments -> "owner == t1",
            LazyVxidSteps::new);

    @Override
    public List<Observation> setUp(List<String> arguments, List<Access> accesses) {
        return List.of(Observation.step(OWNER, "begin"));
    }

    @Override
    public void read(Access access, Consumer<Observation> out) {
        if (access.field().equals(TABLE)) {
            if (access.before() != access.after()) {
                out.accept(changeOfTheTable(access));
            }
        } else if (access.writes() && !access.plain()) {
            out.accept(access.is("begin end move")
                    .leaving("id", access.after() >> 2)
                    .leaving("moved", access.after() >> 1 & 1)
                    .leaving("running", access.after() & 1));
        } else if (access.thread() > OWNER) {
            // It may also be a question that changes nothing, such as hasEnded.
            out.accept(access.mayBe("look findItChanged"));
        }
    }

    private static Observation changeOfTheTable(Access access) {
        if (access.sets(EXCLUSIVE)) {
            return access.isNoStep().leaving("at == asking and exclusive[target]", true);
        }
        return access.is(access.clears(EXCLUSIVE) ? "release" : access.sets(SHARE) ? "share" : "unshare");
    }
}
