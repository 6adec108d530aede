package io.latchwork.groupclog;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.latchwork.lwlock.LWLock;
import io.latchwork.lwlock.LWLockOperations;
import io.latchwork.properties.Stage;
import io.latchwork.properties.Stage.Actor;
import io.latchwork.properties.Stage.Phase;
import io.latchwork.properties.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.IntFunction;

/** Callers who meet at a lock, and so form groups, because the history itself holds that lock now and then. */
public final class Crowd implements AutoCloseable {
    public final Stage stage = new Stage();
    private final List<LWLock> locks = new ArrayList<>();
    private final List<LWLock> held = new ArrayList<>();
    private final List<Actor> actors = new ArrayList<>();

    /** Makes a lock that the history may hold in shared mode. */
    public LWLock newLock() {
        locks.add(LWLockOperations.lock(LWLock.Policy.BARGING, 1, stage));
        return locks.get(locks.size() - 1);
    }

    /**
     * Plays the steps, lets every call finish, and rethrows what one threw.
     *
     * @param calls makes a call from a step's choice
     * @param look runs between steps, and must not wait
     */
    public void play(List<Step> steps, IntFunction<Callable<?>> calls, Runnable look) {
        for (Step step : steps) {
            switch (step.move()) {
                case CALL -> actors.add(stage.start(calls.apply(step.choice())));
                case FINISH ->
                    (step.choice() < 20 ? List.of(locks.get(step.choice() % locks.size())) : locks)
                            .forEach(this::holdOrRelease);
                case PROCEED, INTERRUPT -> step.pick(actors, Crowd::canRun).ifPresent(Actor::proceed);
                case EXPIRE -> step.pick(actors, Actor::isAsleep).ifPresent(Actor::proceed); // for no reason
            }
            look.run();
        }
        held.forEach(LWLock::unlockShared);
        while (actors.stream().anyMatch(Crowd::canRun)) {
            actors.stream().filter(Crowd::canRun).findFirst().orElseThrow().proceed();
            look.run();
        }
        for (Actor actor : actors) {
            if (actor.result() instanceof Throwable thrown) {
                throw thrown instanceof AssertionError failed ? failed : new AssertionError(thrown);
            }
        }
        assertEquals(0, actors.stream().filter(Actor::isAsleep).count(), "callers left asleep");
    }

    @Override
    public void close() {
        stage.close();
    }

    private void holdOrRelease(LWLock lock) {
        if (held.remove(lock)) {
            lock.unlockShared();
        } else if (lock.tryLockShared()) {
            held.add(lock);
        }
    }

    private static boolean canRun(Actor actor) {
        return actor.phase() != Phase.FINISHED && !actor.isAsleep();
    }
}
