package io.latchwork.cli.review;

import io.latchwork.cli.Harness;
import io.latchwork.cli.Key;
import io.latchwork.cli.bugs.KnownBug;
import io.latchwork.cli.library.Classes;
import io.latchwork.cli.library.LibraryCopy;
import io.latchwork.cli.run.Job;
import io.latchwork.kit.Settings;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Which algorithms a change reaches, and so which harnesses must run. Who uses what is read from the classes. */
final class Impact {
    private static final Set<Harness> ALL = Set.of(Harness.values());
    private static final Set<Harness> ON_PROTOCOLS = Set.of(Harness.SPIN, Harness.PROOF, Harness.MODEL);
    private static final Set<Harness> FOR_DEPENDENTS = Set.of(Harness.MODEL, Harness.PROPERTIES);

    /** The keys whose own code, model, checks or known bugs changed, or shared code that they use. */
    final Set<Key> changed = EnumSet.noneOf(Key.class);

    /** The changed files that no harness reads. */
    final List<String> unreviewed = new ArrayList<>();

    private final Map<Key, Set<Harness>> harnesses = new EnumMap<>(Key.class);
    private final Set<Harness> changedHarnesses = EnumSet.noneOf(Harness.class);
    private final Set<Key> usingAChange = EnumSet.noneOf(Key.class);
    private final Map<Key, Set<String>> sourcesUsed = new EnumMap<>(Key.class);
    private final List<String> sharedSources = new ArrayList<>();
    private final List<String> ownSources = new ArrayList<>();

    Impact(List<String> paths, Classes library) {
        for (Key key : Key.values()) {
            sourcesUsed.put(
                    key, library.usedBy(key).stream().map(Classes::sourceOf).collect(Collectors.toSet()));
        }
        for (String path : paths) {
            if (!(path.startsWith(LibraryCopy.ALGORITHMS + "/") ? addLibrary(path) : addChecks(path))) {
                unreviewed.add(path);
            }
        }
    }

    List<Key> keys() {
        return List.copyOf(harnesses.keySet());
    }

    /** Returns the keys that did not change, but use one that did. */
    List<Key> dependents() {
        return usingAChange.stream().filter(key -> !changed.contains(key)).toList();
    }

    /** Returns the changed source files that count as the key's: its own, and the shared ones that it uses. */
    List<String> sourcesOf(Key key) {
        return Stream.concat(
                        ownSources.stream().filter(path -> Classes.owner(path).equals(Optional.of(key))),
                        sharedSources.stream().filter(path -> users(path).contains(key)))
                .toList();
    }

    /** Returns the keys' jobs, and if the library's code is new, the tests of the whole library after the changed keys. */
    List<Job> jobs(boolean hasNewCode) {
        List<Job> jobs = new ArrayList<>(jobs());
        int ofChangedKeys = (int) jobs.stream()
                .filter(job -> changed.stream().anyMatch(key -> key.toString().equals(job.key())))
                .count();
        if (hasNewCode) {
            jobs.addAll(
                    ofChangedKeys,
                    Job.LIBRARY_WIDE_TESTS.stream()
                            .map(tests -> new Job(Harness.PROPERTIES, tests, List.of(), false, Settings.DEFAULT_SEED))
                            .toList());
        }
        return jobs;
    }

    /** Returns the jobs, those of changed keys first, and for each key the most telling harnesses first. */
    List<Job> jobs() {
        List<Harness> order = Stream.concat(Stream.of(Harness.MODEL, Harness.PROPERTIES), Stream.of(Harness.values()))
                .distinct()
                .toList();
        List<Job> jobs = new ArrayList<>();
        for (Key key :
                Stream.concat(changed.stream(), keys().stream()).distinct().toList()) {
            order.stream()
                    .filter(harnesses.getOrDefault(key, Set.of())::contains)
                    .forEach(harness ->
                            jobs.add(new Job(harness, key.toString(), List.of(), false, Settings.DEFAULT_SEED)));
        }
        return jobs;
    }

    /** Returns the jobs that run only because their key uses a changed one. */
    List<Job> jobsOfDependents() {
        return jobs().stream()
                .filter(job -> !changedHarnesses.contains(job.harness()))
                .filter(job ->
                        dependents().stream().anyMatch(key -> key.toString().equals(job.key())))
                .toList();
    }

    private boolean addLibrary(String path) {
        Optional<Key> owner = Classes.owner(path);
        if (path.endsWith("-info.java") || (owner.isEmpty() && users(path).isEmpty())) {
            return false;
        }
        (owner.isPresent() ? ownSources : sharedSources).add(path);
        owner.ifPresent(this::change);
        for (Key user : users(path)) {
            if (owner.isEmpty()) {
                change(user);
            } else {
                usingAChange.add(user);
                plan(user, FOR_DEPENDENTS);
            }
        }
        return true;
    }

    private boolean addChecks(String path) {
        Set<Harness> readers = readers(path);
        if (readers.isEmpty() && !path.startsWith(KnownBug.FOLDER + "/")) {
            return false;
        }
        Optional<Key> owner = Stream.of(Key.values())
                .filter(key -> path.contains("/" + key + "/"))
                .findFirst();
        owner.ifPresent(this::change);
        if (owner.isEmpty()) {
            changedHarnesses.addAll(readers);
            Stream.of(Key.values()).forEach(key -> plan(key, readers));
        }
        return owner.isPresent() || !readers.isEmpty();
    }

    /** Returns whether a file states checks or tests of the algorithms, as opposed to being a tool that runs them. */
    static boolean holdsChecks(String path) {
        return path.startsWith("algorithms/src/test/")
                || (!readers(path).isEmpty() && !path.matches("(checker|harness-kit)/.*"));
    }

    /** Returns the harnesses that a file outside the library is a part of. */
    private static Set<Harness> readers(String path) {
        if (path.startsWith(LibraryCopy.MODELS + "/")) {
            return path.endsWith(LibraryCopy.PROTOCOL) ? ON_PROTOCOLS : Set.of(Harness.SPIN);
        }
        if (path.startsWith("specs/src/main/java/io/latchwork/protocol/")) {
            return ON_PROTOCOLS;
        }
        if (path.startsWith("specs/src/main/")) {
            return Set.of(Harness.PROPERTIES, Harness.LINCHECK, Harness.MODEL);
        }
        if (path.startsWith("checker/src/main/")) {
            return Set.of(Harness.MODEL);
        }
        return ALL.stream()
                .filter(harness -> path.startsWith(harness.module + "/") || path.startsWith("harness-kit/src/main/"))
                .collect(Collectors.toSet());
    }

    private List<Key> users(String source) {
        return Stream.of(Key.values())
                .filter(key -> sourcesUsed.getOrDefault(key, Set.of()).contains(source))
                .toList();
    }

    private void change(Key key) {
        changed.add(key);
        plan(key, ALL);
    }

    private void plan(Key key, Set<Harness> wanted) {
        wanted.stream()
                .filter(key::isCheckedBy)
                .forEach(harness -> harnesses
                        .computeIfAbsent(key, first -> EnumSet.noneOf(Harness.class))
                        .add(harness));
    }
}
