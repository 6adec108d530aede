package io.latchwork.lockmanager;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.LockMode;
import io.latchwork.properties.Goals;
import io.latchwork.properties.Sampled;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

class LockManagerCheck {
    @Provide
    Arbitrary<List<LockStep>> histories() {
        return LockStep.histories();
    }

    @Property
    @Sampled(tries = 2000, of = "histories of up to 80 steps by 5 backends, with deadlocks, timeouts and interrupts")
    void followsItsSpecification(
            @ForAll @IntRange(max = 3) int slots,
            @ForAll @IntRange(min = 1, max = 3) int partitions,
            @ForAll("histories") List<LockStep> steps) {
        try (ManagerHistory history = new ManagerHistory(slots, partitions)) {
            steps.forEach(history::apply);
            history.drain();
            Goals.tally(ManagerHistory.Goal.class, history.goals);
        }
    }

    @Property
    @Sampled(tries = 30, of = "runs of up to 6,000 locks, while the tables grow and shrink")
    void keepsCountOfManyKeys(@ForAll long seed, @ForAll @IntRange(min = 1, max = 3000) int keys) {
        record Taken(long key, LockMode mode) {}
        Random random = new Random(seed);
        List<LockMode> modes = List.of(LockMode.values());
        LockManager<Long> manager = LockManager.<Long>builder().build();
        Backend<Long> backend = manager.connect("b");
        List<Taken> taken = new ArrayList<>();
        for (int round = 0; round < 2; round++) {
            for (int i = 0; i < keys; i++) {
                // Keys that differ in both halves share hash codes.
                Taken lock =
                        new Taken((long) random.nextInt(2) << 32 | random.nextInt(keys), modes.get(random.nextInt(8)));
                assertTrue(backend.tryLock(lock.key(), lock.mode()));
                taken.add(lock);
            }
            Collections.shuffle(taken, random);
            while (taken.size() > keys / 20) {
                Taken lock = taken.remove(taken.size() - 1);
                backend.unlock(lock.key(), lock.mode());
            }
            assertEquals(
                    new HashSet<>(taken),
                    manager.status().stream()
                            .map(row -> new Taken(row.key(), row.mode()))
                            .collect(Collectors.toSet()));
        }
        backend.unlockAll();
        assertEquals(List.of(), manager.status());
    }
}
