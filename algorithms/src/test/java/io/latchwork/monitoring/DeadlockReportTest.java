package io.latchwork.monitoring;

import static io.latchwork.LockMode.EXCLUSIVE;
import static io.latchwork.LockMode.SHARE;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.latchwork.DeadlockException;
import io.latchwork.LockWait;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class DeadlockReportTest {
    private static final String MESSAGE =
            "deadlock: a waits for EXCLUSIVE on t, held by b; b waits for SHARE on 7, queued behind a";

    private final List<LockWait> cycle =
            List.of(new LockWait("a", "t", EXCLUSIVE, "b", true), new LockWait("b", 7, SHARE, "a", false));

    @Test
    void itKeepsItsOwnCopyOfTheCycle() {
        List<LockWait> given = new ArrayList<>(cycle);
        DeadlockException deadlock = new DeadlockException(given);
        given.clear();
        assertEquals(cycle, deadlock.cycle());
        assertEquals(MESSAGE, deadlock.getMessage());
    }

    @Test
    void aDeserializedCopyHasTheMessageAndNoCycle() throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(new DeadlockException(cycle));
        }
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray()))) {
            DeadlockException copy = (DeadlockException) in.readObject();
            assertEquals(List.of(), copy.cycle());
            assertEquals(MESSAGE, copy.getMessage());
        }
    }
}
