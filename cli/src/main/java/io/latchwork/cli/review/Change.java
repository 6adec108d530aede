package io.latchwork.cli.review;

import io.latchwork.cli.run.Git;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** How the working tree differs from a commit, with what is not committed or not even added. */
record Change(String base, List<ChangedFile> files) {
    /** There is nothing to compare with. The message says why. */
    static final class NoBase extends Exception {
        private static final long serialVersionUID = 1;

        NoBase(String message) {
            super(message);
        }
    }

    /** Compares with the revision, or without one with the commit at which this branch left main. */
    static Change since(@Nullable String revision, Git git) throws NoBase, IOException, InterruptedException {
        try {
            git.run("rev-parse", "--show-toplevel");
        } catch (Git.Refusal e) {
            throw new NoBase(
                    Files.exists(git.folder().resolve(".git"))
                            ? "git cannot read this checkout: " + e.getMessage()
                            : git.folder() + " is not a git checkout, so there is nothing to compare with");
        }
        String base = revision != null
                ? answer(git, "rev-parse", "--verify", "--end-of-options", revision + "^{commit}")
                        .orElseThrow(() -> new NoBase("unknown base '" + revision + "': git has no such commit"))
                : mergeBase(git);
        Set<String> paths = new TreeSet<>(names(git.run("diff", "--name-only", "--no-renames", "-z", base, "--")));
        paths.addAll(names(git.run("ls-files", "--others", "--exclude-standard", "-z")));
        List<ChangedFile> files = new ArrayList<>();
        for (String path : paths) {
            files.add(ChangedFile.read(path, base, git));
        }
        return new Change(base, files);
    }

    /** Returns the changed files in a folder, or under it. */
    List<ChangedFile> under(String folder) {
        return files.stream()
                .filter(file -> file.path().startsWith(folder + "/"))
                .toList();
    }

    String shortBase() {
        return base.substring(0, 8);
    }

    private static String mergeBase(Git git) throws NoBase, IOException, InterruptedException {
        // A clone of another branch has no main of its own.
        for (String main : List.of("refs/heads/main", "refs/remotes/origin/main")) {
            Optional<String> base = answer(git, "merge-base", "HEAD", main);
            if (base.isPresent()) {
                return base.get();
            }
        }
        throw new NoBase("this checkout has no merge base with main or origin/main; name a base with --base");
    }

    private static Optional<String> answer(Git git, String... question) throws IOException, InterruptedException {
        try {
            return Optional.of(git.run(question).strip());
        } catch (Git.Refusal e) {
            return Optional.empty();
        }
    }

    private static List<String> names(String list) {
        return list.isEmpty() ? List.of() : List.of(list.split("\0"));
    }
}
