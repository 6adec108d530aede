package io.latchwork.checker.execution;

import io.latchwork.checker.memory.Event;
import io.latchwork.checker.program.ValueType;
import io.latchwork.checker.step.Operation;
import io.latchwork.checker.step.Variable;
import java.util.List;
import java.util.Objects;

/**
 * The guarantee of JLS 17.5, asked only when a plain read would otherwise race with a write. The write is visible if it
 * happens before the freeze of a final field through which the reader got there, and the reader came by that field's
 * object only after the freeze. The JVM may use any read that gave the thread a reference, so every one must qualify.
 */
final class FinalFields {
    private final List<Action> actions;
    private final Event write;

    private FinalFields(List<Action> actions, Event write) {
        this.actions = actions;
        this.write = write;
    }

    /** {@code read} marks the point at which a thread uses the variable. */
    static boolean guarantee(List<Action> actions, Event write, Variable variable, Event read) {
        return new FinalFields(actions, write).isCovered(variable, read);
    }

    /** Whether the read is of a final field that froze after the write, or is reached only through such fields. */
    private boolean isCovered(Variable variable, Event read) {
        if (variable.role == Variable.Role.FINAL_FIELD) {
            for (Action freeze : actions) {
                if (freeze.step.operation == Operation.FREEZE
                        && freeze.step.operand == variable.holder
                        && write.happensBeforeOrIs(freeze.event())
                        && cameAfter(freeze.event(), variable.holder, read)) {
                    return true;
                }
            }
        }
        return isReachedThroughCoveredReads(variable.holder, read);
    }

    private boolean isReachedThroughCoveredReads(long object, Event use) {
        List<Action> sightings = sightings(object, use);
        return !sightings.isEmpty()
                && sightings.stream()
                        .allMatch(sighting -> isCovered(sighting.variable(), sighting.event())
                                || isReachedThroughCoveredReads(object, sourceOf(sighting)));
    }

    /** Whether, up to this use, its thread has got the object only by chains of reads that start after the freeze. */
    private boolean cameAfter(Event freeze, long object, Event use) {
        if (use.thread() == freeze.thread()) {
            return freeze.happensBeforeOrIs(use);
        }
        if (freeze.happensBeforeOrIs(use)) {
            return true;
        }
        List<Action> sightings = sightings(object, use);
        if (sightings.isEmpty()) {
            return freeze.isCauseOf(use); // it came inside a lambda or an object of the JDK, whose fields are final
        }
        return sightings.stream().allMatch(sighting -> cameAfter(freeze, object, sourceOf(sighting)));
    }

    /** The reads by which the thread of this event had got the object before it. */
    private List<Action> sightings(long object, Event use) {
        return actions.stream()
                .filter(action -> action.thread == use.thread()
                        && action.isAccess()
                        && action.event().stamp() < use.stamp()
                        && action.event().source() != null
                        && !action.step.operation.tellsOnlySuccess()
                        && action.variable().type == ValueType.REFERENCE
                        && action.before == object)
                .toList();
    }

    private static Event sourceOf(Action read) {
        return Objects.requireNonNull(read.event().source());
    }
}
