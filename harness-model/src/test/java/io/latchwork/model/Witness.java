package io.latchwork.model;

import io.latchwork.checker.Checker;
import io.latchwork.kit.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;

/**
 * Checks promises of the form "if the answer shows that it was done, then doing it happens-before the return". A subclass
 * lists the deeds and the questions, and {@link #check} generates the scenarios.
 *
 * <p>One thread writes plain data and does a deed. The witness asks one question, and reads the data if the answer shows
 * the deed, so a missing order is a data race. Meanwhile somebody else asks every question. That way the witness may get
 * its answer second-hand, from whatever one of those calls has left behind.
 *
 * <p>The constructor is also run outside the checker, to read the lists. So it must leave the rest to {@link #setUp}.
 */
public abstract class Witness implements Callable<String> {
    /** A call that changes something. */
    protected interface Action {
        void run() throws Exception;
    }

    /** Returns whether the answer shows the deed. The asker is 0 or 1, and picks that thread's own backend. */
    protected interface Question {
        boolean ask(int asker) throws Exception;
    }

    private enum Kind {
        LOOK,
        WAIT,
        ASIDE
    }

    private record Deed(String name, Action action) {}

    private record Query(String name, Kind kind, Question question) {}

    private static final int WITNESS = 0;
    private static final int OTHER = 1;

    // When the other questions are asked. They can also supply an order that is missing, so one case has none.
    private static final String NEVER = "never";
    private static final String AFTER = "after";
    private static final String AROUND = "before+after";
    private static final String BESIDE = "on a third thread";

    private final String[] arguments;
    private final List<Deed> deeds = new ArrayList<>();
    private final List<Query> queries = new ArrayList<>();
    private boolean written;

    protected Witness(String... arguments) {
        this.arguments = arguments;
    }

    /** Checks every question against the first deed, and in a deep run against all of them and with a third thread. */
    public static void check(Witness lists) {
        check(lists, UnaryOperator.identity());
    }

    /** The same, with further options of the checker. */
    public static void check(Witness lists, UnaryOperator<Checker> options) {
        String[] questions = lists.queries.stream()
                .filter(query -> query.kind != Kind.ASIDE)
                .map(Query::name)
                .toArray(String[]::new);
        String[] deeds = lists.deeds.stream()
                .map(Deed::name)
                .limit(Settings.deep() ? Long.MAX_VALUE : 1)
                .toArray(String[]::new);
        Model model = Model.of(lists.getClass())
                .with("after", deeds)
                .with("asking", questions)
                .with(
                        "others asking",
                        Settings.deep()
                                ? new String[] {NEVER, AFTER, AROUND, BESIDE}
                                : new String[] {NEVER, AFTER, AROUND})
                .notReplayed()
                .options(checker ->
                        options.apply(checker).clockJumps(0).spuriousWakeUps(0).weakFailures(0));
        for (String question : questions) {
            model.goals(shownBy(question));
        }
        model.bounded(1);
    }

    /** Makes what the threads share, ready for the deed of this name. */
    protected abstract void setUp(String deed) throws Exception;

    /** Adds a deed that follows the write of the data. */
    protected final void deed(String name, Action action) {
        deedWithCallback(name, () -> {
            write();
            action.run();
        });
    }

    /** Adds a deed in which a callback, such as a flusher, calls {@link #write}. */
    protected final void deedWithCallback(String name, Action action) {
        deeds.add(new Deed(name, action));
    }

    /** Adds a question that promises the order, and can be asked before the deed. */
    protected final void look(String name, Question question) {
        queries.add(new Query(name, Kind.LOOK, question));
    }

    /** Adds a call that promises the order, and waits for the deed or does it. */
    protected final void await(String name, Question question) {
        queries.add(new Query(name, Kind.WAIT, question));
    }

    /** Adds a call that promises nothing, but may leave something behind for the questions. */
    protected final void aside(Action action) {
        queries.add(new Query("", Kind.ASIDE, asker -> {
            action.run();
            return false;
        }));
    }

    protected final void write() {
        written = true;
    }

    protected final void read() {
        if (!written) {
            throw new AssertionError("an answer shows what has not been done");
        }
    }

    @Override
    public final String call() throws Exception {
        setUp(arguments[0]);
        String others = arguments[2];
        if (others.equals(AROUND)) {
            askAll(/* waitsToo= */ false);
        }
        List<Thread> threads = new ArrayList<>();
        threads.add(start("doer", () -> {
            doTheDeed();
            if (others.equals(AFTER) || others.equals(AROUND)) {
                askAll(/* waitsToo= */ true);
            }
        }));
        if (others.equals(BESIDE)) {
            threads.add(start("other", () -> askAll(/* waitsToo= */ false)));
        }
        boolean shown = false;
        for (Query query : queries) {
            if (query.name.equals(arguments[1])) {
                shown = ask(query, WITNESS);
            }
        }
        for (Thread thread : threads) {
            thread.join();
        }
        return shown ? shownBy(arguments[1]) : "not shown";
    }

    private void doTheDeed() throws Exception {
        for (Deed deed : deeds) {
            if (deed.name.equals(arguments[0])) {
                deed.action.run();
            }
        }
    }

    private void askAll(boolean waitsToo) throws Exception {
        for (Query query : queries) {
            if (waitsToo || query.kind != Kind.WAIT) {
                ask(query, OTHER);
            }
        }
    }

    private boolean ask(Query query, int asker) throws Exception {
        boolean shown = query.question.ask(asker);
        if (shown) {
            read();
        }
        return shown;
    }

    private static String shownBy(String question) {
        return "shown by " + question + ".";
    }

    private static Thread start(String name, Action action) {
        Thread thread = new Thread(
                () -> {
                    try {
                        action.run();
                    } catch (Exception e) {
                        throw new AssertionError(name + " threw " + e, e);
                    }
                },
                name);
        thread.start();
        return thread;
    }
}
