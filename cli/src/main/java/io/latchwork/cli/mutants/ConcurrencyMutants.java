package io.latchwork.cli.mutants;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.IfTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.SynchronizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TryTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.tree.WhileLoopTree;
import com.sun.source.util.TreePath;
import io.latchwork.cli.mutants.Mutant.Kind;
import io.latchwork.cli.mutants.Source.Edit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;
import org.jspecify.annotations.Nullable;

/**
 * Makes the mistakes of concurrency in the source of one method. It does not follow scopes or the flow of control, so a
 * few of its mutants do not compile, and those are dropped when their turn comes.
 */
final class ConcurrencyMutants {
    private static final Set<Tree.Kind> SIMPLE =
            Set.of(Tree.Kind.EXPRESSION_STATEMENT, Tree.Kind.VARIABLE, Tree.Kind.IF);
    private static final Set<Tree.Kind> JUMPS =
            Set.of(Tree.Kind.RETURN, Tree.Kind.THROW, Tree.Kind.BREAK, Tree.Kind.CONTINUE);
    private static final Set<Tree.Kind> LOOPS =
            Set.of(Tree.Kind.WHILE_LOOP, Tree.Kind.DO_WHILE_LOOP, Tree.Kind.FOR_LOOP);

    private final Source source;
    private final SharedAccesses accesses;
    private final MethodTree method;
    private final List<TreePath> nodes;
    private final List<Mutant> mutants = new ArrayList<>();

    private ConcurrencyMutants(Source source, SharedAccesses accesses, TreePath method) {
        this.source = source;
        this.accesses = accesses;
        this.method = (MethodTree) method.getLeaf();
        nodes = Source.within(method).stream()
                .filter(node -> source.end(node.getLeaf()) >= 0)
                .toList();
    }

    /** Constructors are left out, since no other thread has the object yet. */
    static List<Mutant> of(Source source, SharedAccesses accesses) {
        return source.nodes().stream()
                .filter(node -> node.getLeaf() instanceof MethodTree method
                        && method.getBody() != null
                        && method.getReturnType() != null)
                .flatMap(method -> new ConcurrencyMutants(source, accesses, method).all().stream())
                .toList();
    }

    private List<Mutant> all() {
        if (method.getModifiers().getFlags().contains(Modifier.SYNCHRONIZED)) {
            String without = source.textOf(method.getModifiers()).replace("synchronized", "");
            add(Kind.OUT_OF_LOCK, method, source.replace(method.getModifiers(), without.stripTrailing()));
        }
        for (TreePath node : nodes) {
            Tree tree = node.getLeaf();
            if (tree instanceof BlockTree block) {
                swapNeighbours(node, block.getStatements());
                moveOutOfLocks(block.getStatements());
            } else if (tree instanceof VariableTree variable && variable.getInitializer() != null) {
                readAgain(node, variable);
            } else if (tree instanceof IfTree test) {
                skipSecondLook(node, test);
            } else if (tree instanceof WhileLoopTree loop && accesses.hasOrdered(child(node, loop.getCondition()))) {
                int start = source.start(loop);
                add(Kind.SKIP_SECOND_LOOK, loop.getCondition(), new Edit(start, start + "while".length(), "if"));
            } else if (tree instanceof MethodInvocationTree call && accesses.isAtomic(node)) {
                split(node, call);
            }
            if (accesses.isRead(node) && !accesses.isRead(node.getParentPath())) {
                reuseReading(node);
            }
        }
        return mutants;
    }

    private void swapNeighbours(TreePath block, List<? extends StatementTree> statements) {
        for (int index = 0; index + 1 < statements.size(); index++) {
            StatementTree first = statements.get(index);
            StatementTree second = statements.get(index + 1);
            List<TreePath> pair = List.of(child(block, first), child(block, second));
            // To move a statement into a lock is no mistake.
            boolean takesALock = index + 2 < statements.size() && isLockedBy(second, statements.get(index + 2));
            boolean usesTheFirst = first instanceof VariableTree
                    && usesOf(pair.get(0)).anyMatch(use -> source.start(use.getLeaf()) < source.end(second));
            if (SIMPLE.containsAll(List.of(first.getKind(), second.getKind()))
                    && !takesALock
                    && !usesTheFirst
                    && pair.stream().anyMatch(accesses::hasOrdered)
                    && pair.stream().allMatch(one -> accesses.hasOrdered(one) || accesses.writesMemory(one))) {
                add(Kind.SWAP, first, source.replace(first, ""), source.insertAfter(second, source.textOf(first)));
            }
        }
    }

    private void moveOutOfLocks(List<? extends StatementTree> statements) {
        for (int index = 0; index < statements.size(); index++) {
            StatementTree statement = statements.get(index);
            if (statement instanceof SynchronizedTree monitor) {
                moveOut(monitor.getBlock(), monitor, monitor);
            } else if (statement instanceof TryTree guarded && unlocks(guarded)) {
                boolean lockedHere = index > 0 && isLockedBy(statements.get(index - 1), guarded);
                moveOut(guarded.getBlock(), lockedHere ? statements.get(index - 1) : null, guarded);
            }
        }
    }

    /** Moves the first statement of a critical section before its lock, and the last one after its unlock. */
    private void moveOut(BlockTree section, @Nullable Tree locking, Tree unlocking) {
        List<? extends StatementTree> inside = section.getStatements();
        if (inside.isEmpty()) {
            return;
        }
        StatementTree first = inside.get(0);
        if (locking != null && !JUMPS.contains(first.getKind())) {
            add(Kind.OUT_OF_LOCK, first, source.insertBefore(locking, source.textOf(first)), source.replace(first, ""));
        }
        StatementTree last = inside.get(inside.size() - 1);
        add(Kind.OUT_OF_LOCK, last, source.replace(last, ""), source.insertAfter(unlocking, source.textOf(last)));
    }

    private boolean isLockedBy(Tree locking, Tree next) {
        return locking instanceof ExpressionStatementTree
                && source.textOf(locking).matches("(?s).*\\block\\w*\\(.*")
                && next instanceof TryTree guarded
                && unlocks(guarded);
    }

    private boolean unlocks(TryTree guarded) {
        return guarded.getFinallyBlock() != null
                && source.textOf(guarded.getFinallyBlock()).matches("(?s).*\\bunlock\\w*\\(.*");
    }

    /** Reads the shared variable again where a local copy of it is used. */
    private void readAgain(TreePath declaration, VariableTree copy) {
        List<TreePath> uses = usesOf(declaration).toList();
        boolean reassigned = uses.stream()
                .anyMatch(use -> SharedAccesses.assigned(use.getParentPath())
                        .filter(target -> target.getLeaf() == use.getLeaf())
                        .isPresent());
        if (reassigned || !accesses.isRead(child(declaration, copy.getInitializer()))) {
            return;
        }
        for (TreePath use : uses) {
            // An only use with nothing before it would move the read, and change no order.
            if (uses.size() > 1
                    || orderedBetween(source.end(copy), use.getLeaf()).findAny().isPresent()) {
                String read = source.textOf(copy.getInitializer());
                add(
                        Kind.READ_AGAIN,
                        use.getLeaf(),
                        source.replace(use.getLeaf(), read.startsWith("(") ? "(" + read + ")" : read));
            }
        }
    }

    /** Uses an earlier copy in the place of a read, or reads once before a loop. */
    private void reuseReading(TreePath node) {
        Tree read = node.getLeaf();
        String text = source.textOf(read);
        Optional<VariableTree> copy = nodes.stream()
                .map(TreePath::getLeaf)
                .filter(earlier -> earlier instanceof VariableTree && source.end(earlier) <= source.start(read))
                .map(VariableTree.class::cast)
                .filter(earlier -> earlier.getInitializer() != null
                        && source.end(earlier.getInitializer()) >= 0
                        && source.textOf(earlier.getInitializer()).equals(text))
                .reduce((earlier, later) -> later);
        if (copy.isPresent()) {
            add(
                    Kind.REUSE_READING,
                    read,
                    source.replace(read, copy.get().getName().toString()));
            return;
        }
        for (Tree around : node) {
            if (LOOPS.contains(around.getKind())) {
                add(
                        Kind.REUSE_READING,
                        read,
                        source.insertBefore(around, "var readOnce = " + text + ";"),
                        source.replace(read, "readOnce"));
                return;
            }
        }
    }

    /** Goes on without a test that repeats an earlier access, or that opens a critical section. */
    private void skipSecondLook(TreePath node, IfTree test) {
        Set<String> looksAt = Source.within(child(node, test.getCondition())).stream()
                .filter(accesses::isOrdered)
                .map(accesses::nameOf)
                .collect(Collectors.toSet());
        Tree around = node.getParentPath().getParentPath().getLeaf();
        boolean opensASection =
                (around instanceof SynchronizedTree || (around instanceof TryTree guarded && unlocks(guarded)))
                        && node.getParentPath().getLeaf() instanceof BlockTree section
                        && section.getStatements().get(0) == test;
        if ((opensASection && !looksAt.isEmpty())
                || orderedBetween(0, test).map(accesses::nameOf).anyMatch(looksAt::contains)) {
            boolean leaves = test.getThenStatement() instanceof BlockTree then
                    && then.getStatements().stream().anyMatch(statement -> JUMPS.contains(statement.getKind()));
            add(Kind.SKIP_SECOND_LOOK, test.getCondition(), source.replace(test.getCondition(), "(" + !leaves + ")"));
        }
    }

    /** Makes an atomic update a read and then a write. */
    private void split(TreePath node, MethodInvocationTree call) {
        String update = accesses.nameOf(node);
        if (!update.matches("compareAndSet|getAndSet|getAndAdd")
                || !(call.getMethodSelect() instanceof MemberSelectTree select)) {
            return;
        }
        String target = source.textOf(select.getExpression());
        List<String> arguments =
                new ArrayList<>(call.getArguments().stream().map(source::textOf).toList());
        String value = arguments.remove(arguments.size() - 1);
        String expected = update.equals("compareAndSet") ? arguments.remove(arguments.size() - 1) : null;
        boolean byHandle = accesses.ownerOf(node).endsWith("VarHandle");
        String mode = byHandle ? "Volatile" : "";
        String read = "var was = " + (byHandle ? "(" + typeOfHandle(target) + ") " : "") + target + ".get" + mode + "("
                + String.join(", ", arguments) + ");";
        arguments.add(update.equals("getAndAdd") ? "was + (" + value + ")" : value);
        String write = target + ".set" + mode + "(" + String.join(", ", arguments) + ");";
        String steps = read + " " + (expected == null ? write : "if (was == (" + expected + ")) " + write);
        if (node.getParentPath().getLeaf() instanceof ExpressionStatementTree statement) {
            add(Kind.SPLIT_UPDATE, call, source.replace(statement, "{ " + steps + " }"));
        } else {
            String result = expected == null ? "was" : "was == (" + expected + ")";
            add(
                    Kind.SPLIT_UPDATE,
                    call,
                    source.replace(call, "(switch (0) { default -> { " + steps + " yield " + result + "; } })"));
        }
    }

    /** Returns the primitive type that a handle's declaration names last, or else {@code Object}. */
    private String typeOfHandle(String handle) {
        return Pattern.compile("\\b" + Pattern.quote(handle) + " =[^;]*\\b([a-z]+)(?:\\[])?\\.class\\);")
                .matcher(source.text())
                .results()
                .map(match -> match.group(1))
                .findFirst()
                .orElse("Object");
    }

    private Stream<TreePath> usesOf(TreePath variable) {
        return nodes.stream()
                .filter(node -> node.getLeaf() instanceof IdentifierTree
                        && accesses.element(node).equals(accesses.element(variable)));
    }

    private Stream<TreePath> orderedBetween(int start, Tree next) {
        return nodes.stream()
                .filter(node ->
                        source.start(node.getLeaf()) >= start && source.end(node.getLeaf()) <= source.start(next))
                .filter(accesses::isOrdered);
    }

    private static TreePath child(TreePath parent, Tree tree) {
        return new TreePath(parent, tree);
    }

    private void add(Kind kind, Tree site, Edit... changes) {
        List<Edit> edits = List.of(changes);
        mutants.add(Mutant.in(
                source.file(),
                method.getName().toString(),
                source.linesOf(site),
                kind,
                source.diff(edits),
                copies -> copies.compiled(source.file(), source.edited(edits))));
    }
}
