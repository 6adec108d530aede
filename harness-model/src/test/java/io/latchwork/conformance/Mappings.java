package io.latchwork.conformance;

import io.latchwork.fastpath.FastPathSteps;
import io.latchwork.fastpath.SlotClients;
import io.latchwork.groupclog.GroupUpdateSteps;
import io.latchwork.groupclog.Updaters;
import io.latchwork.groupclog.UpdatersWithoutCarrier;
import io.latchwork.groupcommit.Committers;
import io.latchwork.groupcommit.CommittersWithoutCarrier;
import io.latchwork.groupcommit.GroupCommitSteps;
import io.latchwork.lazyvxid.LazyVxidSteps;
import io.latchwork.lazyvxid.VxidClients;
import io.latchwork.lwlock.LWLockSteps;
import io.latchwork.lwlock.LockClients;
import io.latchwork.lwlock.LockClientsWithoutCarrier;
import io.latchwork.procarray.Members;
import io.latchwork.procarray.ProcArraySteps;
import io.latchwork.waituntilfree.Flushers;
import io.latchwork.waituntilfree.WaitUntilFreeSteps;
import java.util.Map;
import java.util.Optional;

/** The scenarios whose every execution is replayed on a protocol. */
public final class Mappings {
    private static final Map<Class<?>, Mapping> BY_SCENARIO = Map.ofEntries(
            Map.entry(LockClients.class, LWLockSteps.MAPPING),
            Map.entry(LockClientsWithoutCarrier.class, LWLockSteps.MAPPING),
            Map.entry(Flushers.class, WaitUntilFreeSteps.MAPPING),
            Map.entry(Committers.class, GroupCommitSteps.MAPPING),
            Map.entry(CommittersWithoutCarrier.class, GroupCommitSteps.MAPPING),
            Map.entry(SlotClients.class, FastPathSteps.MAPPING),
            Map.entry(Members.class, ProcArraySteps.MAPPING),
            Map.entry(VxidClients.class, LazyVxidSteps.MAPPING),
            Map.entry(Updaters.class, GroupUpdateSteps.MAPPING),
            Map.entry(UpdatersWithoutCarrier.class, GroupUpdateSteps.MAPPING));

    private Mappings() {}

    public static Optional<Mapping> of(Class<?> scenario) {
        return Optional.ofNullable(BY_SCENARIO.get(scenario));
    }
}
