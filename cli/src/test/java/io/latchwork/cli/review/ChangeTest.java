package io.latchwork.cli.review;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.cli.run.Git;
import io.latchwork.cli.run.InScratch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ChangeTest extends InScratch {
    private static final String EDITED = "m/src/an [edited] file.java";

    private String commit() throws Exception {
        git("add", "-A");
        git("-c", "user.name=A", "-c", "user.email=a@example.org", "-c", "commit.gpgsign=false", "commit", "-qm", "A");
        return git("rev-parse", "HEAD").strip();
    }

    private String startRepository() throws Exception {
        git("init", "-qb", "main");
        write(".gitignore", "target/\n");
        write(EDITED, "one\ntwo\nthree\n");
        write("m/src/Deleted.java", "gone\n");
        return commit();
    }

    private Change since(String revision, Path folder) throws Exception {
        return Change.since(revision, new Git(folder, scratch));
    }

    private String refusal(String revision, Path folder) {
        return assertThrows(Change.NoBase.class, () -> since(revision, folder)).getMessage();
    }

    @Test
    void comparesTheWorkingTreeWithWhereItsBranchLeftMain() throws Exception {
        String fork = startRepository();
        write("later-on-main", "");
        commit();
        git("switch", "-qc", "topic", fork);
        Files.delete(checkout.resolve("m/src/Deleted.java"));
        commit();
        write(EDITED, "one\nthree\nfour\n");
        write("m/src/Untracked.java", "new\n");

        Change change = since(null, checkout);
        assertEquals(fork, change.base());
        assertEquals(
                List.of(
                        List.of("m/src/Deleted.java", true, Map.of(1, "gone"), Map.of()),
                        List.of("m/src/Untracked.java", false, Map.of(), Map.of(1, "new")),
                        List.of(EDITED, false, Map.of(2, "two"), Map.of(3, "four"))),
                change.files().stream()
                        .map(file -> List.of(file.path(), file.deleted(), file.removed(), file.added()))
                        .toList());
        assertEquals(2, since("HEAD", checkout).files().size());
    }

    @Test
    void worksInAWorktreeAndInACloneThatHasNoMainOfItsOwn() throws Exception {
        String fork = startRepository();
        git("switch", "-qc", "topic");
        write(EDITED, "changed\n");
        commit();
        git("worktree", "add", "-q", "--detach", "../work tree");
        git("clone", "-q", "-b", "topic", ".", "../clone");
        for (String folder : List.of("work tree", "clone")) {
            Change change = since(null, checkout.resolveSibling(folder));
            assertEquals(fork, change.base());
            assertEquals(
                    List.of(EDITED),
                    change.files().stream().map(ChangedFile::path).toList());
        }
    }

    @Test
    void saysWhyThereIsNoBase() throws Exception {
        assertTrue(refusal(null, checkout).contains("is not a git checkout"));
        startRepository();
        assertTrue(refusal(null, checkout.resolve("m")).contains("is not a git checkout"), "a copy in another project");
        assertTrue(refusal("nowhere", checkout).contains("unknown base 'nowhere'"));
        assertTrue(refusal("--all", checkout).contains("unknown base '--all'"));
        git("branch", "-m", "trunk");
        assertTrue(refusal(null, checkout).contains("--base"));
    }
}
