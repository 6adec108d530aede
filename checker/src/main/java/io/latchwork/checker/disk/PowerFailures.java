package io.latchwork.checker.disk;

import io.latchwork.checker.execution.Execution;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Goes through the crashes of one execution after another, and passes over those that are like one that was survived.
 * Only survivals are remembered, so an execution's first fatal crash does not depend on what came before. Several
 * workers may use it at once. Crashes are told apart by 64-bit hashes, as the search's objects are.
 */
public final class PowerFailures {
    private final Set<Long> survivedCuts = ConcurrentHashMap.newKeySet();
    private final Set<Long> survived = ConcurrentHashMap.newKeySet();

    /** How many crashes have been survived that differ in their disk or their output. */
    public long survivedCount() {
        return survived.size();
    }

    /** The first crash that is not survived, or null. Those that tear no write are tried first: they are few, and simple. */
    public @Nullable Crash firstFatal(Execution execution, Predicate<Crash> survives) throws TooManyStates {
        List<Cut> cuts = Cut.allOf(Cut.callsOf(execution)).stream()
                .filter(cut -> !survivedCuts.contains(cut.fingerprint()))
                .toList();
        for (boolean tears : List.of(false, true)) {
            for (Cut cut : cuts) {
                Crash fatal = new Trial(cut, tears, survives).run();
                if (fatal != null) {
                    return fatal;
                }
            }
        }
        cuts.forEach(cut -> survivedCuts.add(cut.fingerprint()));
        return null;
    }

    /** The crashes at one cut: each state of the names, with each state of each file that it has. */
    private final class Trial {
        private final Cut cut;
        private final List<Call> calls;
        private final boolean tears;
        private final Predicate<Crash> survives;
        private final Map<Integer, FileHistory> histories = new HashMap<>();
        private int states;

        Trial(Cut cut, boolean tears, Predicate<Crash> survives) {
            this.cut = cut;
            this.calls = cut.calls();
            this.tears = tears;
            this.survives = survives;
        }

        @Nullable
        Crash run() throws TooManyStates {
            for (NameHistory.Remains names : NameHistory.remains(calls)) {
                SortedMap<String, Integer> paths = names.tree().paths();
                Crash fatal = choose(names, paths, filesOf(paths), new HashMap<>());
                if (fatal != null) {
                    return fatal;
                }
            }
            return null;
        }

        private @Nullable Crash choose(
                NameHistory.Remains names,
                SortedMap<String, Integer> paths,
                List<Integer> files,
                Map<Integer, FileHistory.Remains> chosen)
                throws TooManyStates {
            if (files.isEmpty()) {
                return attempt(names, paths, chosen);
            }
            FileHistory history = histories.computeIfAbsent(files.get(0), file -> new FileHistory(file, calls));
            for (FileHistory.Remains remains : tears ? history.all() : history.untorn()) {
                chosen.put(files.get(0), remains);
                Crash fatal = choose(names, paths, files.subList(1, files.size()), chosen);
                if (fatal != null) {
                    return fatal;
                }
            }
            return null;
        }

        private @Nullable Crash attempt(
                NameHistory.Remains names, SortedMap<String, Integer> paths, Map<Integer, FileHistory.Remains> chosen)
                throws TooManyStates {
            if (++states > TooManyStates.LIMIT) {
                throw TooManyStates.ofOneMoment();
            }
            Map<FileHistory, FileHistory.Remains> files = new HashMap<>();
            Map<Integer, Contents> contents = new HashMap<>();
            chosen.forEach((file, remains) -> {
                files.put(Objects.requireNonNull(histories.get(file)), remains);
                contents.put(file, remains.contents());
            });
            Crash crash = new Crash(cut, names, files, new Image(paths, contents));
            long fingerprint = crash.fingerprint();
            if (!survived.contains(fingerprint) && !survives.test(crash)) {
                return crash;
            }
            survived.add(fingerprint);
            return null;
        }

        private static List<Integer> filesOf(SortedMap<String, Integer> paths) {
            return paths.values().stream()
                    .filter(node -> !Tree.isDirectory(node))
                    .distinct()
                    .toList();
        }
    }
}
