package io.latchwork.testing;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.testing.Background.Action;
import io.latchwork.testing.Workload.Promise;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** Makes a call on another thread while a close is at each of its calls on files. It needs {@link OnWatchedFiles}. */
public final class CloseSweeps {
    /**
     * An open instance. {@code change} makes a change without waiting for the disk, and {@code flush} syncs an earlier one.
     * If {@code acknowledge} returns true, the promise must hold. {@code letGo} frees what a failed close leaves open.
     */
    public record Race(
            Action flush, Action change, Callable<Boolean> acknowledge, Action close, Action letGo, Promise promise) {}

    /** Makes an instance in an empty directory. */
    public interface Opener {
        Race open(Path directory) throws Exception;
    }

    /** When the call begins. Those that queue do so behind the sync of an earlier flush. */
    private enum Start {
        AT_THE_FAULT,
        QUEUED_BEFORE_THE_CLOSE,
        QUEUED_AFTER_THE_CLOSE
    }

    private final FileCalls calls;
    private final List<Background<?>> started = new ArrayList<>();
    private volatile boolean acknowledged;
    private int seen; // under the monitor of calls, as a watcher is

    private CloseSweeps(FileCalls calls) {
        this.calls = calls;
    }

    /** Fails each write and sync of a close in turn. If the call beside it succeeds, the power fails. */
    public static void failEachWriteAndSync(Path scratch, Opener opener) throws Exception {
        Path home = scratch.toRealPath().resolve("home");
        for (Start start : Start.values()) {
            boolean struck = true;
            for (int number = 0; struck; number++) {
                try (FileCalls calls = FileCalls.under(DirectoryCopies.empty(home))) {
                    struck = new CloseSweeps(calls).fail(opener.open(home), start, number, home);
                } catch (Exception | AssertionError e) {
                    throw new AssertionError(start + ", with a fault at write or sync " + number, e);
                }
                assertTrue(struck || number > 0, "the close neither writes nor syncs");
            }
        }
    }

    /** Begins calls, which may be refused, in turn at one file call of a close. Returns false if the close has too few. */
    public static boolean atFileCall(FileCalls calls, int number, Action close, List<Action> others) throws Exception {
        CloseSweeps sweep = new CloseSweeps(calls);
        calls.watch(next -> {
            if (sweep.seen++ == number) {
                others.forEach(sweep::begin);
            }
        });
        close.run();
        return sweep.finish() > number;
    }

    /** Starts to follow the files under a directory, for {@link #atFileCall}. */
    public static FileCalls watch(Path directory) {
        return FileCalls.under(directory);
    }

    private boolean fail(Race race, Start start, int number, Path home) throws Exception {
        Action call = () -> acknowledged = race.acknowledge().call();
        calls.watch(next -> {
            if (start != Start.AT_THE_FAULT && started.isEmpty()) {
                if (next.isSync()) {
                    begin(race.change());
                    assertTrue(started.get(0).isDone(), "the change waits for the sync");
                    begin(start == Start.QUEUED_BEFORE_THE_CLOSE ? call : race.close());
                    begin(start == Start.QUEUED_BEFORE_THE_CLOSE ? race.close() : call);
                }
            } else if ((next.isSync() || next.changesTheFile()) && seen++ == number) {
                if (start == Start.AT_THE_FAULT) {
                    begin(call);
                }
                throw new IOException("planted at " + next);
            }
        });
        if (start == Start.AT_THE_FAULT) {
            race.change().run();
        }
        attempt(start == Start.AT_THE_FAULT ? race.close() : race.flush());
        boolean struck = finish() > number;
        race.letGo().run();
        if (acknowledged) {
            Path copy = DirectoryCopies.empty(home.resolveSibling("copy"));
            for (Path file : DirectoryCopies.filesUnder(home)) {
                calls.copySynced(file, DirectoryCopies.placeFor(home.relativize(file), copy));
            }
            race.promise().assertKeptIn(copy);
        }
        return struck;
    }

    /** Returns once the action has ended or sleeps. It lets go of the watcher's monitor, so the action can use files. */
    private void begin(Action action) {
        Background<?> other = Background.run(() -> attempt(action));
        started.add(other);
        try {
            while (!other.isDone() && !other.thread().getState().name().endsWith("WAITING")) {
                calls.wait(1);
            }
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    /** Waits for what was begun, and returns how many calls were counted. */
    private int finish() throws Exception {
        for (Background<?> each : started) {
            each.result();
        }
        calls.stopWatching();
        return seen;
    }

    private static void attempt(Action action) {
        try {
            action.run();
        } catch (IllegalStateException | UncheckedIOException refused) {
            // it has promised nothing
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception failed) {
            // nor has this
        }
    }
}
