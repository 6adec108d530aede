package io.latchwork.checker.realjvm;

/** The body of a {@link Program}, and how many of a thread's waits at most would show a spurious wake-up. */
record Source(String members, int threads, int unguardedWaits) {
    /** For a program written by hand, all of whose waits an interrupt ends. */
    static Source of(String fields, String... threads) {
        StringBuilder cases = new StringBuilder();
        for (int self = 0; self < threads.length; self++) {
            cases.append("case %d -> { %s }\n".formatted(self, threads[self]));
        }
        return new Source("""
                    %s
                    protected void wakeEverybody() {}
                    protected void run(int self, Log log) { try { switch (self) {
                    %s} } catch (Exception e) { log.add(e.getClass().getSimpleName()); } }
                    """.formatted(fields, cases), threads.length, 1);
    }

    String asClass(String name, String setUp) {
        return """
                    import static java.util.concurrent.TimeUnit.*;
                    import java.util.concurrent.*;
                    import java.util.concurrent.locks.*;
                    public class %1$s extends io.latchwork.checker.realjvm.Program {
                    public %1$s(String... arguments) { super(%2$d, arguments); %3$s }
                    %4$s}
                    """.formatted(name, threads, setUp, members);
    }
}
