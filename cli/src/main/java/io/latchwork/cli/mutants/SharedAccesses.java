package io.latchwork.cli.mutants;

import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.ReturnTree;
import com.sun.source.tree.SynchronizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TypeCastTree;
import com.sun.source.tree.UnaryTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;

/** Tells which code touches something that another thread, or the disk, can see. */
final class SharedAccesses {
    private static final String ATOMICS = "java\\.lang\\.invoke\\.VarHandle|java\\.util\\.concurrent\\.atomic\\..*";
    private static final String SEEN_OUTSIDE = ATOMICS
            + "|java\\.util\\.(concurrent\\.locks|function)\\..*|java\\.nio\\.(channels\\..*|file\\.Files)"
            + "|java\\.io\\.(RandomAccessFile|FileDescriptor)";

    private final Trees trees;
    private final Map<Element, Boolean> orderedMethods = new HashMap<>();

    SharedAccesses(Trees trees) {
        this.trees = trees;
    }

    /** Returns whether the code, or anything that it calls, makes an ordered access. */
    boolean hasOrdered(TreePath code) {
        return Source.within(code).stream().anyMatch(this::isOrdered);
    }

    /** Returns whether this very node is a volatile or atomic access, a lock, I/O, a callback, or a call of such. */
    boolean isOrdered(TreePath node) {
        if (node.getLeaf() instanceof MethodInvocationTree) {
            return element(node).filter(this::callIsOrdered).isPresent();
        }
        return node.getLeaf() instanceof SynchronizedTree || isVolatileField(node);
    }

    /** Returns whether the code itself assigns to a field or to an element of an array. */
    boolean writesMemory(TreePath code) {
        return Source.within(code).stream()
                .flatMap(node -> assigned(node).stream())
                .anyMatch(target -> element(target)
                        .map(variable -> variable.getKind() == ElementKind.FIELD)
                        .orElse(true));
    }

    /** Returns whether an expression reads one shared variable and does nothing else. */
    boolean isRead(TreePath expression) {
        Tree tree = expression.getLeaf();
        if (tree instanceof TypeCastTree cast) {
            return isRead(new TreePath(expression, cast.getExpression()));
        }
        if (tree instanceof ParenthesizedTree inner) {
            return isRead(new TreePath(expression, inner.getExpression()));
        }
        if (!(tree instanceof MethodInvocationTree)) {
            return isVolatileField(expression)
                    && assigned(expression.getParentPath())
                            .filter(target -> target.getLeaf() == tree)
                            .isEmpty();
        }
        if (isAtomic(expression)) {
            return nameOf(expression).matches("get(Volatile|Acquire|Opaque)?");
        }
        return element(expression)
                .map(trees::getPath)
                .filter(getter -> getter.getLeaf() instanceof MethodTree method
                        && method.getBody() != null
                        && method.getBody().getStatements().size() == 1
                        && method.getBody().getStatements().get(0) instanceof ReturnTree only
                        && only.getExpression() != null
                        && isRead(TreePath.getPath(getter, only.getExpression())))
                .isPresent();
    }

    /** Returns whether a call is one of a {@code VarHandle} or an atomic class. */
    boolean isAtomic(TreePath call) {
        return ownerOf(call).matches(ATOMICS);
    }

    String ownerOf(TreePath member) {
        return element(member)
                .map(Element::getEnclosingElement)
                .map(Object::toString)
                .orElse("");
    }

    String nameOf(TreePath member) {
        return element(member).map(found -> found.getSimpleName().toString()).orElse("");
    }

    Optional<Element> element(TreePath node) {
        return Optional.ofNullable(trees.getElement(node));
    }

    /** Returns the variable that this node changes, if it is an assignment of any form. */
    static Optional<TreePath> assigned(TreePath node) {
        Tree tree = node.getLeaf();
        if (tree instanceof AssignmentTree assignment) {
            return Optional.of(new TreePath(node, assignment.getVariable()));
        }
        if (tree instanceof CompoundAssignmentTree assignment) {
            return Optional.of(new TreePath(node, assignment.getVariable()));
        }
        if (tree instanceof UnaryTree step && tree.getKind().name().endsWith("CREMENT")) {
            return Optional.of(new TreePath(node, step.getExpression()));
        }
        return Optional.empty();
    }

    private boolean isVolatileField(TreePath node) {
        return (node.getLeaf() instanceof IdentifierTree || node.getLeaf() instanceof MemberSelectTree)
                && element(node)
                        .filter(field -> field.getModifiers().contains(Modifier.VOLATILE))
                        .isPresent();
    }

    private boolean callIsOrdered(Element method) {
        TreePath declaration = trees.getPath(method);
        if (declaration == null) {
            return String.valueOf(method.getEnclosingElement()).matches(SEEN_OUTSIDE);
        }
        // The first entry ends a recursion.
        Boolean known = orderedMethods.putIfAbsent(method, false);
        if (known != null) {
            return known;
        }
        boolean ordered = method.getModifiers().contains(Modifier.ABSTRACT)
                || method.getModifiers().contains(Modifier.SYNCHRONIZED)
                || hasOrdered(declaration);
        orderedMethods.put(method, ordered);
        return ordered;
    }
}
