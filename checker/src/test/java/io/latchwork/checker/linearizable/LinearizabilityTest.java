package io.latchwork.checker.linearizable;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.checker.Checker;
import io.latchwork.checker.CounterExample;
import io.latchwork.checker.CounterExample.Kind;
import io.latchwork.checker.Linearizability;
import io.latchwork.checker.Result;
import io.latchwork.checker.Verdict;
import io.latchwork.checker.linearizable.Subjects.CachingRegister;
import io.latchwork.checker.linearizable.Subjects.EveryType;
import io.latchwork.checker.linearizable.Subjects.FailsAtSeven;
import io.latchwork.checker.linearizable.Subjects.Flags;
import io.latchwork.checker.linearizable.Subjects.Gate;
import io.latchwork.checker.linearizable.Subjects.LockFreeQueue;
import io.latchwork.checker.linearizable.Subjects.LosingCounter;
import io.latchwork.checker.linearizable.Subjects.OnlyInherits;
import io.latchwork.checker.linearizable.Subjects.OwnCounts;
import io.latchwork.checker.linearizable.Subjects.RacingCounter;
import io.latchwork.checker.linearizable.Subjects.RacyRegister;
import io.latchwork.checker.linearizable.Subjects.ReturnsAnObject;
import io.latchwork.checker.linearizable.Subjects.SingleConsumer;
import io.latchwork.checker.linearizable.Subjects.SpinGate;
import io.latchwork.checker.linearizable.Subjects.Stack;
import io.latchwork.checker.linearizable.Subjects.TakesAList;
import io.latchwork.checker.linearizable.Subjects.TornPair;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
class LinearizabilityTest {
    @TempDir
    Path directory;

    @Test
    void theJdksQueuePassesAgainstASequentialOne() {
        Result result = Linearizability.of(LockFreeQueue.class)
                .specification(ArrayDeque.class)
                .verify();
        assertEquals(Verdict.BOUNDED, result.verdict());
        assertContains(result.bounds(), "up to 4 calls on up to 3 threads (526 in all) of offer(1|2), poll()");
        assertEquals(
                Set.of("offer(1): true", "offer(2): true", "poll(): 1", "poll(): 2", "poll(): null"),
                result.outcomes());
    }

    @Test
    void aFailureHasAsFewCallsAsItCan() {
        assertDetails(
                failure(Linearizability.of(LosingCounter.class)),
                "main   Thread-1         Thread-2",
                "       increment(): 0   increment(): 0");
    }

    @Test
    void onlyASpecificationShowsThatOneThreadGetsWrongResults() {
        Linearizability.of(Stack.class).calls(3).verify();
        assertDetails(
                failure(Linearizability.of(Stack.class).specification(ArrayDeque.class)),
                "main",
                "offer(1): true",
                "offer(2): true",
                "poll(): 2",
                "In the specification, poll() comes to: 1");
    }

    @Test
    void aStaleResultAfterAnotherCallHasReturnedFails() {
        CounterExample failure = failure(Linearizability.of(CachingRegister.class));
        assertDetails(
                failure,
                "main   Thread-1   Thread-2",
                "       get(): 0   set()",
                "       get(): 0",
                "Thread-2's set() returned before Thread-1's get() began.");
        List<String> steps = failure.steps().stream()
                .map(step -> step.thread() + " " + step.action())
                .toList();
        assertTrue(steps.indexOf("2 return") < steps.lastIndexOf("1 invoke"), failure::toString);
    }

    @Test
    void whatIsLinearizableOnlyUnderSequentialConsistencyFails() {
        Linearizability flags = Linearizability.of(Flags.class).threads(2);
        flags.checker().arguments("volatile").verify();
        CounterExample failure = failure(flags.checker().arguments("release"));
        assertTrue(failure.steps().stream().anyMatch(step -> step.staleFrom().isPresent()), failure::toString);
    }

    @Test
    void anOperationCanBeKeptToOneThread() {
        assertEquals(
                Kind.EXCEPTION,
                failure(Linearizability.of(SingleConsumer.class)).kind());
        Result result =
                Linearizability.of(SingleConsumer.class).oneThread("consume").verify();
        assertContains(result.bounds(), "one thread calls consume");
        assertTrue(result.outcomes().contains("consume(): true"));
    }

    @Test
    void aCallMayBlockOnlyWhereTheSpecificationDoes() {
        Linearizability gate = Linearizability.of(Gate.class).calls(3);
        assertTrue(gate.checker().arguments("all").verify().outcomes().contains("pass(): has not returned"));
        CounterExample failure = failure(gate.checker().arguments("one"));
        assertEquals(Kind.DEADLOCK, failure.kind());
        assertContains(
                failure.toString(), "No order of the calls explains their results and leaves the others blocked");
    }

    @Test
    void aCallThatIsNotDeclaredToBlockMustReturn() {
        assertContains(failure(Linearizability.of(SpinGate.class)).toString(), "If pass is meant to block");
        Linearizability.of(SpinGate.class).blocking("pass").verify();
    }

    @Test
    void anOperationCanTakeItsThreadsNumber() {
        assertEquals(
                Kind.DATA_RACE, failure(Linearizability.of(OwnCounts.class)).kind());
        Result result =
                Linearizability.of(OwnCounts.class).threadNumber("increment").verify();
        assertTrue(result.outcomes().containsAll(Set.of("increment(0): 3", "increment(3): 0")), result::toString);
    }

    @Test
    void eachTypeHasItsValuesAndExceptionsAreComparedByClass() {
        Result result = Linearizability.of(EveryType.class).calls(2).verify();
        assertContains(result.bounds(), "echo(\"1\"|\"2\", false|true), pair(RED|GREEN|BLUE, 1|2)");
        assertContains(result.outcomes().toString(), "echo(\"2\", true): throws IllegalStateException");
        assertContains(result.outcomes().toString(), "pair(BLUE, 2): Pair[colour=BLUE, sizes=[2]]");
    }

    @Test
    void objectsAreComparedByTheirOwnEquals() {
        assertContains(failure(Linearizability.of(TornPair.class)).toString(), "get(): Halves[first=");
        Result result = Linearizability.of(ReturnsAnObject.class).checker().explore();
        assertEquals(Verdict.INCOMPLETE, result.verdict());
        assertContains(result.reason(), "give its class an equals method");
    }

    @Test
    void ownValuesAreUsed() {
        Linearizability.of(FailsAtSeven.class).calls(2).verify();
        CounterExample failure = failure(Linearizability.of(FailsAtSeven.class).values("add", List.of(3, 7)));
        assertContains(failure.details().toString(), "add(7)");
    }

    @Test
    void otherOptionsApplyToEveryScenario() {
        Linearizability counter = Linearizability.of(RacingCounter.class).calls(2);
        CounterExample race = failure(counter);
        assertEquals(Kind.DATA_RACE, race.kind());
        assertContains(race.details().get(1), "increment()");
        assertContains(failure(counter.checker().allowRace("count")).summary(), "not linearizable");

        Linearizability losing = Linearizability.of(LosingCounter.class).calls(2);
        assertContains(losing.checker().preemptions(0).verify().bounds(), "at most 0 preemptions");
        assertContains(failure(losing.checker().preemptions(1)).summary(), "not linearizable");
        assertEquals(
                Verdict.FAILED,
                losing.checker().preemptions(0).goal("increment(): 2").explore().verdict());
    }

    @Test
    void aToleratedRaceIsJudgedByItsResults() {
        assertContains(
                failure(Linearizability.of(RacingCounter.class).checker().tolerateRaces())
                        .summary(),
                "not linearizable");
        CounterExample stale = failure(
                Linearizability.of(RacyRegister.class).calls(3).checker().tolerateRaces());
        assertContains(stale.toString(), "set() returned before");
    }

    @Test
    void aSampleIsNotCalledEveryScenario() {
        Result result = queue().checker().sample(50, 1).lateTimeouts().verify();
        assertTrue(result.isSampled());
        assertContains(result.bounds(), "a sample for each size");
        assertContains(
                failure(Linearizability.of(LosingCounter.class).checker().sample(200, 1))
                        .summary(),
                "not linearizable");
    }

    @Test
    void tooManyScenariosAreNoPass() {
        Result result = Linearizability.of(FailsAtSeven.class)
                .values("add", IntStream.range(10, 510).boxed().toList())
                .checker()
                .explore();
        assertEquals(Verdict.INCOMPLETE, result.verdict());
        assertContains(result.reason(), "too many scenarios of 2 calls");
        assertContains(result.reason(), "finished: every scenario of up to 1 call");
    }

    @Test
    void inheritedMethodsAreOperationsOnlyByName() {
        assertRefused("declares no public instance method", Linearizability.of(OnlyInherits.class)::checker);
        assertContains(
                failure(Linearizability.of(OnlyInherits.class).operations("increment"))
                        .summary(),
                "not linearizable");
    }

    @Test
    void misuseIsRefusedWithItsCause() {
        assertRefused("no values for the List parameter of addAll", Linearizability.of(TakesAList.class)::checker);
        assertRefused("has no operation pol", queue().oneThread("pol")::checker);
        assertRefused("no operation offer takes", queue().values("offer", List.of("text"))::checker);
        assertRefused("must be a primitive", () -> queue().values("offer", List.of(List.of())));
        assertRefused("has no public method offer(int)", queue().specification(LosingCounter.class)::checker);
        assertRefused("there is no class Absent", queue().specification("Absent")::checker);
        assertRefused("is no int", queue().threadNumber("poll")::checker);
        assertRefused("from 1 to 8", () -> queue().calls(9));
        assertRefused("cannot be declared alike", () -> queue().checker().alike("Thread-1", "Thread-2"));
        assertRefused("do not go with generated scenarios", queue().checker()::crashes);
        assertRefused("takes no arguments", Linearizability.of(Flags.class).checker()::explore);
    }

    private static Linearizability queue() {
        return Linearizability.of(LockFreeQueue.class);
    }

    private CounterExample failure(Linearizability subject) {
        return failure(subject.checker());
    }

    /** Every failure must also replay to the same story. */
    private CounterExample failure(Checker checker) {
        Result result = checker.saveIn(directory).explore();
        assertEquals(Verdict.FAILED, result.verdict(), result::toString);
        Result again =
                Checker.replay(result.replayFile().orElseThrow(), getClass().getClassLoader());
        assertEquals(result.counterExample(), again.counterExample(), again::toString);
        return result.counterExample().orElseThrow();
    }

    private static void assertDetails(CounterExample failure, String... lines) {
        assertEquals(List.of(lines), failure.details(), failure::toString);
    }

    private static void assertContains(String text, String part) {
        assertTrue(text.contains(part), text);
    }

    private static void assertRefused(String cause, Executable misuse) {
        assertContains(assertThrows(IllegalArgumentException.class, misuse).getMessage(), cause);
    }
}
