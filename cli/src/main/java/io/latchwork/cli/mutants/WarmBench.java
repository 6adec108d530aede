package io.latchwork.cli.mutants;

import io.latchwork.cli.Harness;
import io.latchwork.cli.library.LibraryCopy;
import io.latchwork.cli.run.Build;
import io.latchwork.cli.run.Deadline;
import io.latchwork.kit.Answer;
import io.latchwork.kit.Answer.Outcome;
import io.latchwork.kit.Order;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;

/** A copy of the library that takes one mutant after another, and a JVM for each harness that outlives them. */
final class WarmBench implements Bench {
    /** A test that reports a stranded call itself may look twice, for ten seconds each time. */
    private static final double PATIENCE_ASLEEP_SECONDS = 25;

    private static final double PATIENCE_BUSY_SECONDS = 15;

    private static final double GLANCE_SECONDS = 0.4;
    private static final double WARM_UP_SECONDS = 2;
    private static final int SLOWDOWN = 4;

    /** A harness ends a check that hangs by itself, so this is only for a JVM that no longer works. */
    static final Duration LONGEST_ANSWER = Duration.ofMinutes(20);

    private final LibraryCopy copies;
    private final Deadline deadline;
    private final Build copy;
    private final Map<Harness, Worker> workers = new EnumMap<>(Harness.class);
    private final Map<Path, byte[]> replaced = new HashMap<>();
    private long version;

    WarmBench(LibraryCopy copies, Deadline deadline) throws IOException {
        this.copies = copies;
        this.deadline = deadline;
        copy = copies.copyOfCheckout();
    }

    @Override
    public void mount(Map<String, byte[]> classes) throws IOException {
        version++;
        copies.scratch().write(() -> {
            for (Map.Entry<Path, byte[]> original : replaced.entrySet()) {
                Files.write(original.getKey(), original.getValue());
            }
            replaced.clear();
            for (Map.Entry<String, byte[]> type : classes.entrySet()) {
                Path file = copy.library().resolve(type.getKey() + ".class");
                if (Files.exists(file)) {
                    replaced.put(file, Files.readAllBytes(file));
                }
                Files.write(file, type.getValue());
            }
        });
    }

    @Override
    public Answer run(Check check, boolean patiently) throws IOException {
        return run(check, copy.library(), version, patiently);
    }

    @Override
    public Answer control(Check check) throws IOException {
        Answer answer = run(check, copies.build().library(), 0, true);
        if (answer.outcome() != Outcome.PASSED) {
            dismiss(check.harness());
        }
        return answer;
    }

    private Answer run(Check check, Path library, long libraryVersion, boolean patiently) throws IOException {
        Worker worker = workers.get(check.harness());
        if (worker == null) {
            worker = new Worker(copy.warmHarness(check.harness()), copies.scratch());
            workers.put(check.harness(), worker);
        }
        double usual = SLOWDOWN * check.seconds() + (worker.isCold() ? WARM_UP_SECONDS : 0);
        double sleep = usual + (patiently ? PATIENCE_ASLEEP_SECONDS : GLANCE_SECONDS);
        double work = usual + (patiently ? PATIENCE_BUSY_SECONDS : GLANCE_SECONDS);
        Order order = new Order(check.key(), check.name(), library.toString(), libraryVersion, sleep, work);
        Answer answer = worker.ask(order, deadline.atMost(LONGEST_ANSWER));
        // An abandoned search of the model checker is never taken up again.
        if (worker.isSpent() || (check.harness() == Harness.MODEL && answer.outcome() == Outcome.ASLEEP)) {
            dismiss(check.harness());
        }
        return answer;
    }

    private void dismiss(Harness harness) throws IOException {
        Worker worker = workers.remove(harness);
        if (worker != null) {
            worker.close();
        }
    }

    @Override
    public void close() throws IOException {
        for (Harness harness : Harness.values()) {
            dismiss(harness);
        }
    }
}
