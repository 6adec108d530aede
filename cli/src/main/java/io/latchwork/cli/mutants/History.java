package io.latchwork.cli.mutants;

import com.google.gson.JsonParseException;
import io.latchwork.kit.JsonLines;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * What earlier runs found, kept as it is found so that a run can be stopped at any time. Every run takes from it which
 * check to try first. Only one that resumes takes results from it.
 */
public final class History {
    /** The number is the version of the format. */
    static final String FOLDER = "target/mutants-1";

    /** How a check ended on a mutant. The first two are hangs that were not waited out. */
    enum Ending {
        SEEMS_ASLEEP,
        SEEMS_BUSY,
        UNFINISHED,
        PASSED,
        FAILED
    }

    record Meeting(Ending ending, String text) {}

    /**
     * What one mutant has met.
     *
     * @param code a fingerprint of the source file that the mutant changes
     * @param meetings by the edition of the check
     */
    private record Entry(String mutant, String code, Map<String, Meeting> meetings) {}

    private final boolean resume;
    private final JsonLines<Check> checkFile;
    private final JsonLines<Entry> mutantFile;
    private final Map<String, Check> checks = new ConcurrentHashMap<>();
    private final Map<String, Entry> mutants = new ConcurrentHashMap<>();
    private final Set<String> known = ConcurrentHashMap.newKeySet();
    private final Set<String> passedWarm = ConcurrentHashMap.newKeySet();

    public History(Path folder, boolean resume) throws IOException {
        this.resume = resume;
        Files.createDirectories(folder);
        checkFile = new JsonLines<>(folder.resolve("checks.jsonl"), Check.class);
        mutantFile = new JsonLines<>(folder.resolve("mutants.jsonl"), Entry.class);
        try {
            for (Check check : checkFile.readNew()) {
                checks.put(check.fullName(), check);
                known.add(check.edition());
            }
            mutantFile.readNew().forEach(entry -> mutants.put(entry.mutant, entry));
        } catch (JsonParseException e) {
            throw new IOException(folder + " is damaged. It holds only what earlier runs found, so delete it.", e);
        }
    }

    /** Returns the earlier run of this check, if it may stand for a run on this code and library. */
    Optional<Check> passed(String fullName, String code, String library) {
        Optional<Check> earlier = Optional.ofNullable(checks.get(fullName))
                .filter(check ->
                        resume && check.code().equals(code) && check.library().equals(library));
        earlier.ifPresent(check -> passedWarm.add(fullName));
        return earlier;
    }

    void notePass(Check check) {
        passedWarm.add(check.fullName());
        checkFile.append(check);
    }

    /** Returns whether the check is known to pass on the unchanged library in a JVM that is used again and again. */
    boolean passesWarm(Check check) {
        return passedWarm.contains(check.fullName());
    }

    /** Returns whether it was added or edited since an earlier run, as a test for some survivor would be. */
    boolean isNew(Check check) {
        return !known.isEmpty() && !known.contains(check.edition());
    }

    /** Returns whether this check, in any edition, caught the mutant when it was last tried. */
    boolean caught(Check check, Mutant mutant) {
        @Nullable Entry entry = mutants.get(mutant.name());
        return entry != null
                && entry.meetings.entrySet().stream()
                        .anyMatch(met -> met.getValue().ending == Ending.FAILED
                                && met.getKey().startsWith(check.fullName() + " "));
    }

    /** Returns the results that may stand, by the edition of the check. */
    Map<String, Meeting> meetingsOf(Mutant mutant, String code) {
        @Nullable Entry entry = mutants.get(mutant.name());
        return resume && entry != null && entry.code.equals(code) ? entry.meetings : Map.of();
    }

    void note(Mutant mutant, String code, Map<String, Meeting> meetings) {
        mutantFile.append(new Entry(mutant.name(), code, meetings));
    }
}
