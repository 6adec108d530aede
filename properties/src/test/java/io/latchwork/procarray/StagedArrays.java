package io.latchwork.procarray;

import io.latchwork.groupclog.Crowd;
import io.latchwork.groupclog.StagedGroups;

/** Lets a property put a ProcArray on its stage. */
public final class StagedArrays {
    private StagedArrays() {}

    /** Returns one with room for a member at each step of a history, whose locks the crowd may hold. */
    public static ProcArray among(Crowd crowd, Layout layout) {
        return new ProcArray(
                64, 1, layout, crowd::newLock, (lock, action) -> StagedGroups.on(crowd.stage, lock, action));
    }
}
