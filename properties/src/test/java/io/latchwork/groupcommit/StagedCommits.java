package io.latchwork.groupcommit;

import io.latchwork.properties.Stage;

/** Lets the properties of other algorithms put a group commit on their stage. */
public final class StagedCommits {
    private StagedCommits() {}

    public static GroupCommit on(Stage stage, Flusher flusher) {
        return GroupCommit.builder(flusher).noDelay().parker(stage).build();
    }
}
