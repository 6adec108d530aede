package io.latchwork.testing;

import io.latchwork.testing.Background.Action;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A user of one of the classes that keep files, who remembers what was promised. {@link FileSweeps} disturbs it. */
public interface Workload {
    /** What is promised of a step. */
    enum Trait {
        /** Only a failed sync keeps it from being repeated. */
        REPEATABLE,
        /** It throws if a file has lost something before it began. */
        NOTICES_LOSS
    }

    /** One or more public calls. */
    record Step(String name, Action action, List<Trait> traits) {
        public static Step of(String name, Action action, Trait... traits) {
            return new Step(name, action, List.of(traits));
        }
    }

    /** What had been promised at some moment. */
    interface Promise {
        /** Recovers a copy of the directory, and fails the test if it lacks something without saying so. */
        void assertKeptIn(Path copy) throws IOException;
    }

    /** Makes the files, or recovers them. */
    void open() throws IOException;

    /** Opens the same files as another user would. */
    Closeable openAnother() throws IOException;

    /** Returns steps that use each public call, and need not succeed for the later ones to be taken. */
    List<Step> work();

    /** Makes one more small change, durably. */
    void flushOneMore() throws IOException;

    /** Asks every question, and compares the answers with what the calls so far have returned. */
    void ask() throws IOException;

    /** Lets go of the files, even if it throws. */
    void close() throws IOException;

    Promise promise();

    /** Says whether a file of this name holds the user's data, as opposed to notes about it. */
    boolean holdsData(String name);

    /** Says whether it is promised that overwriting such a file while it is in use is noticed. */
    boolean noticesOverwriting(String name);
}
