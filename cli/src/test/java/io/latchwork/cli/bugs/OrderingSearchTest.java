package io.latchwork.cli.bugs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import io.latchwork.cli.Key;
import io.latchwork.cli.library.Access;
import io.latchwork.cli.library.Weakening;
import io.latchwork.cli.run.Result;
import io.latchwork.kit.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OrderingSearchTest {
    private static Result result(String name, Verdict verdict, double seconds) {
        return new Result("lwlock", "model", name, verdict, "bounds", seconds, null, null, null);
    }

    private static String name(Weakening weakening) {
        return weakening.access().line() + weakening.to();
    }

    /** 1a fails at once, 2b only in the slow check, 3a and 4a only together, and 5b never finishes. */
    private static Result pretend(List<Weakening> group, List<String> checks) {
        assertEquals(
                group.size(), group.stream().map(Weakening::access).distinct().count());
        List<String> names = group.stream().map(OrderingSearchTest::name).toList();
        if (names.contains("1a") || names.containsAll(List.of("3a", "4a"))) {
            return result("quick", Verdict.FAILED, 0);
        }
        if (!checks.contains("slow")) {
            return null;
        }
        if (names.contains("2b")) {
            return result("slow", Verdict.FAILED, 0);
        }
        return names.contains("5b") ? result("slow", Verdict.INCOMPLETE, 0) : null;
    }

    @Test
    void aFailureIsChargedOnlyToAWeakeningThatFailsAlone() throws Exception {
        List<Weakening> weakenings = IntStream.rangeClosed(1, 6)
                .mapToObj(line -> new Access("A", 0, line, line, "update", null, List.of("a", "b")))
                .flatMap(access -> Weakening.of(access).stream())
                .toList();
        Map<String, Site> sites = new TreeMap<>();
        List<Result> baseline = List.of(result("slow", Verdict.COMPLETE, 30), result("quick", Verdict.COMPLETE, 1));
        new OrderingSearch(
                        baseline,
                        OrderingSearchTest::pretend,
                        (weakening, result) ->
                                assertNull(sites.put(name(weakening), Site.of(Key.LWLOCK, weakening, result))))
                .settle(weakenings);

        assertEquals(weakenings.size(), sites.size());
        assertEquals(
                3,
                OrderingsReport.of(new ArrayList<>(sites.values()), baseline, List.of())
                        .exitStatus());
        assertEquals(Site.Status.INCOMPLETE, sites.remove("5b").status());
        assertEquals(
                0,
                OrderingsReport.of(new ArrayList<>(sites.values()), baseline, List.of())
                        .exitStatus());
        sites.values().removeIf(site -> site.status() == Site.Status.NOT_SHOWN);
        assertEquals(List.of("1a", "2b"), List.copyOf(sites.keySet()));
    }

    @Test
    void aKeyThatFailsWithNothingWeakenedIsNoPass() {
        assertEquals(
                1,
                OrderingsReport.of(List.of(), List.of(result("a", Verdict.FAILED, 1)), List.of())
                        .exitStatus());
    }
}
