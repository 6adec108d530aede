package io.latchwork.cli.bugs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import io.latchwork.checker.orderings.Access;
import io.latchwork.checker.orderings.Weakening;
import io.latchwork.cli.Key;
import io.latchwork.cli.run.Result;
import io.latchwork.kit.Verdict;
import java.time.Duration;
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

    private static List<Weakening> weakenings(int accesses, String... forms) {
        return IntStream.rangeClosed(1, accesses)
                .mapToObj(line -> new Access("A", "A.java", 0, line, line, "update", null, List.of(forms)))
                .flatMap(access -> Weakening.of(access).stream())
                .toList();
    }

    /** 1a fails at once, 2b only in the slow check, 3a and 4a only together, and 5b never finishes. */
    private static List<Result> pretend(List<Weakening> group, List<String> checks, boolean brief, Duration limit) {
        assertEquals(
                group.size(), group.stream().map(Weakening::access).distinct().count());
        List<String> names = group.stream().map(OrderingSearchTest::name).toList();
        if (checks.equals(List.of("quick"))) {
            return List.of(result("quick", names.contains("1a") ? Verdict.FAILED : Verdict.COMPLETE, 0));
        }
        if (names.contains("2b") || names.containsAll(List.of("3a", "4a"))) {
            return List.of(result("slow", Verdict.FAILED, 0));
        }
        return List.of(result("slow", names.contains("5b") ? Verdict.INCOMPLETE : Verdict.COMPLETE, 0));
    }

    @Test
    void halvesRunOnlyWhatTheirGroupDidNotPassAndStaySmall() throws Exception {
        List<String> runs = new ArrayList<>();
        List<Weakening> settled = new ArrayList<>();
        OrderingSearch.Trial slowestTakesOnlyTwo = (group, checks, brief, limit) -> {
            if (!brief) {
                runs.add(group.size() + " " + checks);
            }
            return checks.stream()
                    .map(name -> result(
                            name, name.equals("slowest") && group.size() > 2 ? Verdict.INCOMPLETE : Verdict.BOUNDED, 0))
                    .toList();
        };
        List<Result> baseline = List.of(
                result("slowest", Verdict.BOUNDED, 30),
                result("quick", Verdict.BOUNDED, 1),
                result("slow", Verdict.BOUNDED, 10));
        new OrderingSearch(baseline, slowestTakesOnlyTwo, (weakening, result) -> {
                    assertNull(result);
                    settled.add(weakening);
                })
                .settle(weakenings(8, "a"));

        assertEquals(weakenings(8, "a"), settled);
        String pair = "2 [slowest]";
        assertEquals(List.of("8 [slow, slowest]", "4 [slowest]", pair, pair, pair, pair), runs);
    }

    @Test
    void aFailureIsChargedOnlyToAWeakeningThatFailsAlone() throws Exception {
        List<Weakening> weakenings = weakenings(6, "a", "b");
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
