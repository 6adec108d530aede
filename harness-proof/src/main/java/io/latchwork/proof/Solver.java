package io.latchwork.proof;

import com.microsoft.z3.Context;
import com.microsoft.z3.Native;

/** A conversation with Z3 in SMT-LIB. */
final class Solver implements AutoCloseable {
    enum Answer {
        POSSIBLE,
        IMPOSSIBLE,
        UNKNOWN
    }

    private static final int MOST_INSTANCES_BY_PATTERN = 3_000;

    private final Context context = new Context();

    Solver() {
        // Otherwise a push sets to work on the assertions, with no limit on its effort.
        tell("(set-option :smt.ematching false)");
    }

    void tell(String commands) {
        String reply = send(commands);
        if (!reply.isEmpty()) {
            throw new IllegalStateException("Z3 said " + reply);
        }
    }

    /** Asks whether all that has been asserted can be true at once. Effort is in Z3's own units, which are the same on any machine. */
    Answer ask(long effort) {
        // Instantiating quantifiers by pattern is quick, but can go on for ever on "every waiter has one ahead of it".
        Answer byPattern = ask(effort, ":ematching true :qi.max_instances " + MOST_INSTANCES_BY_PATTERN);
        return byPattern != Answer.UNKNOWN ? byPattern : ask(effort, ":ematching false");
    }

    /** Starts afresh, since what the solver has learned from one hard question slows it down on the next. */
    private Answer ask(long effort, String options) {
        return switch (send("(set-option :rlimit " + effort + ")(check-sat-using (using-params smt " + options
                + "))(set-option :rlimit 0)")) {
            case "sat" -> Answer.POSSIBLE;
            case "unsat" -> Answer.IMPOSSIBLE;
            default -> Answer.UNKNOWN;
        };
    }

    /** Returns a term's value in the example that was just found. */
    String valueOf(String term) {
        return send("(eval " + term + " :completion true)");
    }

    private String send(String commands) {
        return Native.evalSmtlib2String(context.nCtx(), commands).strip();
    }

    @Override
    public void close() {
        context.close();
    }
}
