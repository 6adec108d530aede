package io.latchwork.cli.mutants;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One source file of the library, as the compiler understands it.
 *
 * @param file its path from the root of the checkout
 */
record Source(String file, String text, CompilationUnitTree unit, Trees trees) {
    /** Puts other text in the place of the characters from {@code start} up to {@code end}. */
    record Edit(int start, int end, String replacement) {}

    /** Returns a node and all that it contains, outermost first. */
    static List<TreePath> within(TreePath root) {
        List<TreePath> paths = new ArrayList<>(List.of(root));
        new TreePathScanner<@Nullable Void, @Nullable Void>() {
            @Override
            public @Nullable Void scan(@Nullable Tree tree, @Nullable Void nothing) {
                if (tree != null) {
                    paths.add(new TreePath(getCurrentPath(), tree));
                }
                return super.scan(tree, null);
            }
        }.scan(root, null);
        return paths;
    }

    /** Returns the nodes that are in the text, as opposed to those that the compiler has added. */
    List<TreePath> nodes() {
        return within(new TreePath(unit)).stream()
                .filter(path -> end(path.getLeaf()) >= 0)
                .toList();
    }

    int start(Tree tree) {
        return (int) trees.getSourcePositions().getStartPosition(unit, tree);
    }

    int end(Tree tree) {
        return (int) trees.getSourcePositions().getEndPosition(unit, tree);
    }

    String textOf(Tree tree) {
        return text.substring(start(tree), end(tree));
    }

    List<Integer> linesOf(Tree tree) {
        return IntStream.rangeClosed(lineAt(start(tree)), lineAt(end(tree)))
                .boxed()
                .toList();
    }

    String line(int number) {
        return text.lines().skip(number - 1L).findFirst().orElse("");
    }

    Edit replace(Tree tree, String replacement) {
        return new Edit(start(tree), end(tree), replacement);
    }

    Edit insertBefore(Tree statement, String added) {
        return new Edit(start(statement), start(statement), added + newLineAt(statement));
    }

    Edit insertAfter(Tree statement, String added) {
        return new Edit(end(statement), end(statement), newLineAt(statement) + added);
    }

    String edited(List<Edit> edits) {
        StringBuilder result = new StringBuilder(text);
        edits.stream()
                .sorted(Comparator.comparingInt(Edit::start).reversed())
                .forEach(edit -> result.replace(edit.start(), edit.end(), edit.replacement()));
        return result.toString();
    }

    /** Returns a hunk for each edit, with the whole lines that go and come. */
    String diff(List<Edit> edits) {
        StringBuilder diff = new StringBuilder();
        for (Edit edit : edits) {
            int from = text.lastIndexOf('\n', edit.start() - 1) + 1;
            int to = (text + "\n").indexOf('\n', edit.end());
            List<String> before = text.substring(from, to).lines().toList();
            List<String> after = (text.substring(from, edit.start())
                            + edit.replacement()
                            + text.substring(edit.end(), to))
                    .lines()
                    .filter(line -> !line.isBlank())
                    .toList();
            boolean onlyAdds = edit.start() == edit.end();
            diff.append(hunkHeading(lineAt(edit.start())));
            before.stream().filter(line -> !onlyAdds).forEach(line -> diff.append("-" + line + "\n"));
            after.forEach(line -> diff.append((onlyAdds && before.contains(line) ? " " : "+") + line + "\n"));
        }
        return diff.toString();
    }

    String hunkHeading(int line) {
        return "@@ " + file.replaceFirst(".*/", "") + ":" + line + "\n";
    }

    private String newLineAt(Tree statement) {
        return "\n" + line(lineAt(start(statement))).replaceFirst("\\S.*", "");
    }

    private int lineAt(int position) {
        return (int) unit.getLineMap().getLineNumber(position);
    }
}
