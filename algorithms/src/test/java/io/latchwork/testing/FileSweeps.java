package io.latchwork.testing;

import static io.latchwork.testing.Workload.Trait.NOTICES_LOSS;
import static io.latchwork.testing.Workload.Trait.REPEATABLE;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.testing.FileCalls.Call;
import io.latchwork.testing.FileCalls.Watcher;
import io.latchwork.testing.Workload.Promise;
import io.latchwork.testing.Workload.Step;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Disturbs a {@link Workload} at each of its calls on files in turn, lets it go on, and then tests what it was promised.
 * The calls are found by running it, so one that is added to the library is swept too. It needs {@link OnWatchedFiles}.
 */
public final class FileSweeps {
    private static final int EVERY_FLUSH_UP_TO = 160;
    private static final int MOST_FLUSHES = 1025;

    private enum Mishap {
        REMOVED,
        REPLACED,
        OVERWRITTEN
    }

    private interface Trial {
        /** Returns false if the workload has too few calls for this number. */
        boolean disturb(int number) throws Exception;
    }

    private final Path home;
    private final Path copy;
    private final Function<Path, Workload> users;
    private final List<String> story = new ArrayList<>();
    private int stride = 1;
    private FileCalls calls;
    private Workload user;
    private Step open;
    private Step close;

    /** Each workload is given an empty directory. */
    public FileSweeps(Path scratch, Function<Path, Workload> users) throws IOException {
        home = scratch.toRealPath().resolve("home");
        copy = home.resolveSibling("copy");
        this.users = users;
    }

    /** From now on, a sweep that starts afresh for each call takes only one call in so many. */
    public void sampleOneIn(int count) {
        stride = count;
    }

    /** Fails each sync of two runs, goes on with all the rest, and cuts the power after each run. */
    public void failEachSync() throws Exception {
        sweep(number -> {
            Failure failure = new Failure(Call::isSync, number);
            for (List<Step> run : List.of(user.work(), List.of(Step.of("one more", user::flushOneMore)))) {
                if (takeWithFailingSync(open, failure) != null) {
                    assertNull(take(open), "opening cannot be repeated");
                }
                goOn(run, failure);
            }
            return failure.struck;
        });
    }

    /** The same for one run, once it is open. This suits a workload whose sizes make it slow. */
    public void failEachSyncOfTheWork() throws Exception {
        sweep(number -> {
            Failure failure = new Failure(Call::isSync, number);
            user.open();
            goOn(user.work(), failure);
            return failure.struck;
        });
    }

    /** Fails each other call. The step is then repeated, and fails at its first call, its second, and so on. */
    public void failEachCallAndEachRepeat() throws Exception {
        Predicate<Call> noSync = call -> call.canFail() && !call.isSync();
        sweep(number -> {
            Failure first = new Failure(noSync, number);
            boolean mayBeFinal = false;
            user.open();
            for (Step step : user.work()) {
                boolean wasStruck = first.struck;
                Exception thrown = take(step, first);
                if (first.struck && !wasStruck) {
                    mayBeFinal = !step.traits().contains(REPEATABLE);
                    for (int again = 0; thrown != null; again++) {
                        ask(mayBeFinal);
                        Failure next = new Failure(noSync, again);
                        thrown = take(step, next);
                        if (!next.struck) {
                            break;
                        }
                    }
                    ask(mayBeFinal);
                }
                if (thrown != null && !mayBeFinal) {
                    throw thrown;
                }
            }
            ask(mayBeFinal);
            assertTrue(take(close, first) == null || first.struck, "closing fails for no reason");
            cutThePower();
            return first.struck;
        });
    }

    /** Lets a second writer try at each call of the work, and of openings and closings that succeed or fail anywhere. */
    public void openASecondWriterAtEachCall() throws Exception {
        once(() -> {
            for (int from = 0; takeBesideARival(open, from, null) != null; from++) {
                assertTrue(from < 100, "opening is always refused");
            }
            for (Step step : user.work()) {
                assertNull(takeBesideARival(step, 0, null));
                assertFalse(calls.lockedFiles().isEmpty(), "the writer has lost the system's lock");
            }
            assertNull(takeBesideARival(close, 0, null));
            for (Step failing : List.of(open, close)) {
                Failure failure;
                int number = 0;
                do {
                    story.clear();
                    failure = new Failure(Call::canFail, number++);
                    if (failing.equals(close)) {
                        user.open();
                    }
                    if (takeBesideARival(failing, 0, failure) == null && failing.equals(open)) {
                        user.close();
                    }
                    assertEquals(List.of(), calls.openFiles(), "left open");
                } while (failure.struck);
            }
            cutThePower();
        });
    }

    /** Removes, replaces or overwrites a file just before and just after each call on it. No loss may go unreported. */
    public void harmAFileAtEachCall() throws Exception {
        for (Mishap mishap : Mishap.values()) {
            if (mishap == Mishap.OVERWRITTEN && !hasAFileToOverwrite()) {
                continue;
            }
            sweep(number -> {
                user.open();
                user.flushOneMore();
                Vandal vandal = new Vandal(mishap, number);
                List<Step> steps = new ArrayList<>(user.work());
                steps.add(close);
                for (Step step : steps) {
                    boolean harmed = vandal.struck;
                    if ((step.equals(close) ? take(step) : take(step, vandal)) != null) {
                        assertTrue(vandal.struck, "it fails for no reason");
                        break;
                    }
                    if (harmed && step.traits().contains(NOTICES_LOSS)) {
                        user.promise().assertKeptIn(DirectoryCopies.restore(DirectoryCopies.take(home), copy));
                        break;
                    }
                }
                return vandal.struck;
            });
        }
    }

    /**
     * Kills the process after each of many quick flushes, and takes from a file what only that flush wrote. Recovery must
     * say so. The copies are recovered afterwards, so that the flushes are quick enough for whatever is rationed by time.
     */
    public void damageTheLastFlushAfterEachKill() throws Exception {
        record Kill(int flush, Map<Path, byte[]> before, Map<Path, byte[]> after, Promise promise) {}
        once(() -> {
            List<Kill> kills = new ArrayList<>();
            user.open();
            for (int flush = 1; flush <= MOST_FLUSHES; flush++) {
                boolean kept = flush <= EVERY_FLUSH_UP_TO || flush % 97 == 0 || flush > MOST_FLUSHES - 3;
                Map<Path, byte[]> before = kept ? DirectoryCopies.take(home) : null;
                user.flushOneMore();
                if (kept) {
                    kills.add(new Kill(flush, before, DirectoryCopies.take(home), user.promise()));
                }
            }
            for (Kill kill : kills) {
                story.clear();
                story.add("killed after flush " + kill.flush());
                if (kill.flush() % 16 == 1) {
                    kill.promise().assertKeptIn(DirectoryCopies.restore(kill.after(), copy));
                }
                Path written = kill.after().keySet().stream()
                        .filter(file -> user.holdsData(nameOf(file)))
                        .filter(file -> !Arrays.equals(
                                kill.before().get(file), kill.after().get(file)))
                        .findFirst()
                        .orElseThrow();
                Map<Path, byte[]> damaged = new TreeMap<>(kill.after());
                damaged.compute(written, (file, bytes) -> kill.before().get(file));
                DirectoryCopies.restore(damaged, copy);
                assertThrows(IOException.class, () -> kill.promise().assertKeptIn(copy), "the loss is not reported");
            }
        });
    }

    private boolean hasAFileToOverwrite() {
        return DirectoryCopies.filesUnder(home).stream().anyMatch(file -> user.noticesOverwriting(nameOf(file)));
    }

    private static String nameOf(Path file) {
        return file.getFileName().toString();
    }

    private void sweep(Trial trial) throws Exception {
        boolean[] struck = {true};
        int trials = 0;
        while (struck[0]) {
            int number = stride * trials++;
            once(() -> struck[0] = trial.disturb(number));
        }
        assertTrue(trials > 2, "hardly any call was seen");
    }

    private void once(Background.Action trial) throws Exception {
        story.clear();
        user = users.apply(DirectoryCopies.empty(home));
        open = Step.of("open", user::open);
        close = Step.of("close", user::close, NOTICES_LOSS);
        try (FileCalls watched = FileCalls.under(home)) {
            calls = watched;
            try {
                trial.run();
            } catch (Exception | AssertionError e) {
                throw new AssertionError(story + ": " + e, e);
            } finally {
                take(close);
            }
        }
    }

    private void goOn(List<Step> steps, Failure failure) throws Exception {
        for (Step step : steps) {
            if (takeWithFailingSync(step, failure) != null) {
                ask(true);
                take(step);
            }
        }
        ask(failure.struck);
        takeWithFailingSync(close, failure);
        cutThePower();
    }

    private Exception takeWithFailingSync(Step step, Failure failure) throws Exception {
        boolean wasStruck = failure.struck;
        Exception thrown = take(step, failure);
        if (!failure.struck && thrown != null) {
            throw thrown;
        }
        if (failure.struck && !wasStruck) {
            assertNotNull(thrown, "nobody hears of the failed sync");
        }
        return thrown;
    }

    /** With a failure, the rival begins to try once that has struck. */
    private Exception takeBesideARival(Step step, int fromCall, Failure failure) throws Exception {
        try (Rival rival = new Rival(fromCall)) {
            Exception thrown = take(step, call -> {
                if (failure == null || failure.struck) {
                    rival.see(call);
                } else {
                    failure.see(call);
                }
            });
            if (rival.admitted != null) {
                assertTrue(step.equals(close) || (step.equals(open) && thrown != null), "there are two writers");
                assertEquals(List.of(), rival.changesByTheFirst, "the first writer goes on beside the second");
                assertFalse(rival.locks.isEmpty(), "the second writer has no lock");
                assertEquals(rival.locks, calls.lockedFiles(), "the second writer has lost the system's lock");
            }
            return thrown;
        }
    }

    private Exception take(Step step) throws Exception {
        return take(step, call -> {});
    }

    /** Returns the step's report of an I/O error, or null. */
    private Exception take(Step step, Watcher watcher) throws Exception {
        story.add(step.name());
        calls.watch(watcher);
        try {
            step.action().run();
            return null;
        } catch (IOException | UncheckedIOException | ExecutionException e) {
            story.add("(threw)");
            return e;
        } finally {
            calls.stopWatching();
        }
    }

    private void ask(boolean mayBeRefused) throws Exception {
        Exception thrown = take(Step.of("ask", user::ask));
        if (thrown != null && !mayBeRefused) {
            throw thrown;
        }
    }

    /** Names are taken to be durable. The model checker is there for those. */
    private void cutThePower() throws IOException {
        story.add("power failure");
        DirectoryCopies.empty(copy);
        for (Path file : DirectoryCopies.filesUnder(home)) {
            calls.copySynced(file, DirectoryCopies.placeFor(home.relativize(file), copy));
        }
        user.promise().assertKeptIn(copy);
    }

    /** Fails one of the calls of some kind. */
    private final class Failure implements Watcher {
        private final Predicate<Call> kind;
        private int toSpare;
        volatile boolean struck;

        Failure(Predicate<Call> kind, int toSpare) {
            this.kind = kind;
            this.toSpare = toSpare;
        }

        @Override
        public void see(Call call) throws IOException {
            if (!struck && kind.test(call) && toSpare-- == 0) {
                struck = true;
                story.add("<" + call + " fails>");
                throw new IOException("planted at " + call);
            }
        }
    }

    /** Tries to open the files at each call, and keeps them once it can. */
    private final class Rival implements Watcher, Closeable {
        final List<Call> changesByTheFirst = new ArrayList<>();
        Closeable admitted;
        Set<Path> locks;
        private int toSpare;

        Rival(int toSpare) {
            this.toSpare = toSpare;
        }

        @Override
        public void see(Call call) {
            if (admitted == null && toSpare-- <= 0) {
                try {
                    admitted = user.openAnother();
                } catch (IOException refused) {
                    return;
                }
                locks = calls.lockedFiles();
                story.add("<a second writer opens before " + call + ">");
            }
            if (admitted != null && call.changesTheFile()) {
                changesByTheFirst.add(call);
            }
        }

        @Override
        public void close() throws IOException {
            if (admitted != null) {
                admitted.close();
            }
        }
    }

    /** Harms one file at one moment. Overwriting puts back what it held at the start, in place. */
    private final class Vandal implements Watcher {
        private final Mishap mishap;
        private final Map<Path, byte[]> older;
        private int toSpare;
        private Path previous;
        volatile boolean struck;

        Vandal(Mishap mishap, int toSpare) throws IOException {
            this.mishap = mishap;
            this.toSpare = toSpare;
            older = mishap == Mishap.OVERWRITTEN ? DirectoryCopies.take(home) : Map.of();
        }

        @Override
        public void see(Call call) throws IOException {
            if (previous != null && !previous.equals(call.file())) {
                consider(previous, call);
            }
            consider(call.file(), call);
            previous = call.file();
        }

        private void consider(Path file, Call call) throws IOException {
            if (struck
                    || (mishap == Mishap.OVERWRITTEN && !user.noticesOverwriting(nameOf(file)))
                    || !file.toFile().isFile()
                    || toSpare-- > 0) {
                return;
            }
            struck = true;
            story.add("<" + nameOf(file) + " is " + mishap + " before " + call + ">");
            switch (mishap) {
                case REMOVED -> Files.delete(file);
                case REPLACED -> Files.move(Files.copy(file, home.resolveSibling("twin")), file, REPLACE_EXISTING);
                case OVERWRITTEN -> {
                    // The system's clock may be too coarse to give this write a time of its own.
                    FileTime later =
                            FileTime.fromMillis(Files.getLastModifiedTime(file).toMillis() + 2000);
                    byte[] bytes = older.getOrDefault(home.relativize(file), new byte[0]);
                    Files.write(file, Arrays.copyOf(bytes, (int) Files.size(file)));
                    Files.setLastModifiedTime(file, later);
                }
            }
        }
    }
}
