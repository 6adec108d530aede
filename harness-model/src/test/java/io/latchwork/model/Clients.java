package io.latchwork.model;

import java.util.concurrent.Callable;

/**
 * A scenario whose first argument is a script: threads apart by {@code |}, each with its operations apart by spaces.
 * A thread that has an operation ending in {@code !} is interrupted at some point by the main thread. The outcome is
 * what the operations returned.
 */
public abstract class Clients implements Callable<String> {
    private final String[] scripts;

    protected Clients(String script) {
        scripts = script.split(" \\| ", -1);
    }

    /** Does one operation on the calling thread, and says in a few words what came of it. */
    protected abstract String perform(String operation) throws Exception;

    /** Checks the state once every thread has ended, and may add to the outcome. */
    protected abstract String atRest() throws Exception;

    @Override
    public final String call() throws Exception {
        Client[] clients = new Client[scripts.length];
        for (int i = 0; i < clients.length; i++) {
            clients[i] = new Client("t" + (i + 1), scripts[i]);
            clients[i].start();
        }
        for (Client client : clients) {
            if (client.interrupted) {
                client.interrupt();
            }
        }
        String outcome = "";
        for (Client client : clients) {
            client.join();
            outcome += client.results;
            // An interrupt is either reported, once, or still pending.
            boolean reported = client.results.contains("interrupted");
            require(!client.interrupted || reported != client.isInterrupted(), "an interrupt was lost or doubled");
        }
        return outcome + atRest();
    }

    protected static void require(boolean invariant, String violation) {
        if (!invariant) {
            throw new AssertionError(violation);
        }
    }

    private final class Client extends Thread {
        private final String[] operations;
        private final boolean interrupted;
        private String results = "";

        Client(String name, String script) {
            super(name);
            operations = script.replace("!", "").split(" ", -1);
            interrupted = script.contains("!");
        }

        @Override
        public void run() {
            for (String operation : operations) {
                try {
                    results += perform(operation) + "; ";
                } catch (InterruptedException e) {
                    results += "interrupted; ";
                } catch (Exception e) {
                    throw new AssertionError(operation + " threw " + e, e);
                }
            }
        }
    }
}
