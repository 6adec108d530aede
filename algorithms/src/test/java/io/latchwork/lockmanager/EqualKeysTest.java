package io.latchwork.lockmanager;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.LockMode;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.AbstractMap;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Only {@code equals} says whether two keys are the same. Their class, text, hash code and order do not. */
class EqualKeysTest {
    private record Unnamed(int id) {
        @Override
        public String toString() {
            return "key";
        }

        @Override
        public int hashCode() {
            return 1;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Unnamed unnamed && unnamed.id == id;
        }
    }

    static Stream<Arguments> pairs() {
        return Stream.of(
                Arguments.of(List.of("db", "orders"), Arrays.asList("db", "orders")),
                Arguments.of(Map.entry("db", 1), new AbstractMap.SimpleEntry<>("db", 1)),
                Arguments.of(ByteBuffer.allocate(4), ByteBuffer.allocateDirect(4)),
                Arguments.of(Long.valueOf(1L << 40), Long.valueOf(1L << 40)),
                Arguments.of(7, 7L),
                Arguments.of(7, "7"),
                Arguments.of("Aa", "BB"),
                Arguments.of(new BigDecimal("1.0"), new BigDecimal("1.00")),
                Arguments.of(new int[] {1}, new int[] {1}),
                Arguments.of(new Unnamed(1), new Unnamed(2)));
    }

    @ParameterizedTest
    @MethodSource("pairs")
    void twoKeysConflictJustIfTheyAreEqual(Object one, Object other) throws Exception {
        LockManager<Object> locks = LockManager.builder().build();
        try (Backend<Object> holder = locks.connect("holder");
                Backend<Object> asker = locks.connect("asker")) {
            for (LockMode held : LockMode.values()) {
                for (LockMode asked : LockMode.values()) {
                    boolean free = !one.equals(other) || !held.conflictsWith(asked);
                    assertTrue(holder.tryLock(one, held));
                    assertEquals(free, asker.tryLock(other, asked), held + " and " + asked);
                    asker.unlockAll();
                    holder.unlockAll();

                    assertTrue(holder.tryLock(one, held));
                    assertEquals(free, asker.tryAwaitConflicting(other, asked, Duration.ZERO), held + " and " + asked);
                    holder.unlockAll();
                }
            }
        }
    }

    @ParameterizedTest
    @MethodSource("pairs")
    void aBackendHoldsEqualKeysAsOne(Object one, Object other) {
        LockManager<Object> locks = LockManager.builder().build();
        try (Backend<Object> backend = locks.connect("holder")) {
            for (LockMode mode : LockMode.values()) {
                assertTrue(backend.tryLock(one, mode) && backend.tryLock(other, mode));
                assertEquals(one.equals(other) ? 1 : 2, locks.status().size(), mode.toString());
                backend.unlock(other, mode);
                assertEquals(1, locks.status().size());
                backend.unlock(one.equals(other) ? other : one, mode);
                assertEquals(List.of(), locks.status());
            }
        }
    }
}
