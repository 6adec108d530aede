package io.latchwork.checker.linearizable;

import io.latchwork.checker.jdk.ModelThread;
import io.latchwork.checker.runtime.Hooks;
import io.latchwork.checker.runtime.Strand;
import io.latchwork.checker.step.Cue;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One run of the program that stands for all the scenarios of a round. It is not rewritten, so the threads share
 * nothing through it that the search would see. Each thread learns of its calls one at a time, which lets all the
 * scenarios in which it begins alike share its steps.
 */
final class Client {
    private static final int NONE = -1;

    /** Which call the thread makes at this position. The step that asks marks the beginning of the call. */
    record NextCall(Round round, int thread, int position) implements Cue {
        @Override
        public long replyIn(int pickedCase) {
            Scenario scenario = round.scenarios.get(pickedCase);
            return position < scenario.length(thread) ? scenario.call(thread, position) : NONE;
        }

        @Override
        public String describeIn(int pickedCase) {
            int call = (int) replyIn(pickedCase);
            return call == NONE ? "" : CallTable.oneLine(round.calls.get(call).toString());
        }
    }

    /** Whether the thread is to be started. */
    private record NextThread(Round round, int thread) implements Cue {
        @Override
        public long replyIn(int pickedCase) {
            return thread < round.scenarios.get(pickedCase).threads() ? thread : NONE;
        }

        @Override
        public String describeIn(int pickedCase) {
            return "";
        }
    }

    private final Operations operations;
    private final Round round;
    private final Values values = new Values();
    private final Map<Argument, @Nullable Object> arguments = new HashMap<>();

    Client(Operations operations, Round round) {
        this.operations = operations;
        this.round = round;
    }

    static String nameOf(int thread) {
        return thread == 0 ? "main" : "Thread-" + thread;
    }

    String run() throws Throwable {
        try {
            prepare();
            Object instance = operations.make(round.runsSpecification ? operations.specification : operations.subject);
            Strand main = Strand.current();
            main.pickCase(round.scenarios.size());
            makeCalls(instance, 0);
            List<ModelThread> threads = new ArrayList<>();
            while (main.awaitCue(new NextThread(round, threads.size() + 1)) != NONE) {
                int number = threads.size() + 1;
                threads.add(new ModelThread(() -> makeCalls(instance, number), nameOf(number)));
                threads.get(number - 1).start();
            }
            for (ModelThread thread : threads) {
                thread.join();
            }
            return "";
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        }
    }

    /** Comes before the case is picked, while the main thread is alone and takes no steps. */
    private void prepare() throws ReflectiveOperationException {
        for (Call call : operations.calls) {
            for (Argument argument : call.arguments()) {
                if (!arguments.containsKey(argument)) {
                    arguments.put(argument, argument.make(operations.loader));
                }
            }
        }
        for (int[] history : round.sampleHistories) {
            Object specification = operations.make(operations.specification);
            for (int call : history) {
                Value unused = invoke(specification, operations.calls.get(call), true);
            }
        }
        values.stopTakingSamples();
    }

    private void makeCalls(Object instance, int thread) {
        Strand strand = Strand.current();
        for (int position = 0; ; position++) {
            int call = (int) strand.awaitCue(new NextCall(round, thread, position));
            if (call == NONE) {
                return;
            }
            strand.markReturn(invoke(instance, operations.calls.get(call), round.runsSpecification));
        }
    }

    private Value invoke(Object instance, Call call, boolean isSpecification) {
        Object result;
        try {
            result = (isSpecification ? call.specified() : call.method())
                    .invoke(
                            instance,
                            call.arguments().stream().map(arguments::get).toArray());
        } catch (InvocationTargetException e) {
            Hooks.caught(e.getTargetException());
            return Values.ofException(e.getTargetException());
        } catch (IllegalAccessException e) {
            throw new LinkageError("cannot call " + call, e);
        }
        return call.method().getReturnType() == void.class ? Value.NOTHING : values.of(result, instance);
    }
}
