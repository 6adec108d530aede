package io.latchwork.checker.litmus;

import io.latchwork.checker.litmus.Litmus.Instruction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;

/**
 * The oracle: it tries every interleaving, every write for each read and every place for each write, with no
 * reduction, and judges each graph by RC11's definitions as relations. It shares no code with the checker.
 */
@SuppressWarnings("ReferenceEquality") // an event is known by its identity
final class NaiveSearch {
    /** An update is one node that reads and writes. {@code source} is the name of the write that it read. */
    private record Node(
            String name, int thread, int index, Instruction instruction, String source, boolean writes, int value) {
        String location() {
            return instruction.location();
        }

        boolean is(String suffix) {
            String method = instruction.method();
            boolean isVolatile =
                    method.endsWith("Volatile") || method.matches("fullFence|getAndAdd|compareAndExchange");
            return isVolatile || method.endsWith(suffix) || method.equalsIgnoreCase(suffix + "Fence");
        }
    }

    private final Litmus program;
    private final List<Node> nodes = new ArrayList<>();
    private final Map<String, List<Node>> modificationOrders = new HashMap<>();
    private final Set<Object> seen = new HashSet<>();
    final Set<String> outcomes = new TreeSet<>();
    int consistentGraphs;

    NaiveSearch(Litmus program) {
        this.program = program;
        extend(new int[program.threads().size()]);
    }

    private void extend(int[] next) {
        Map<String, List<Node>> orders = new HashMap<>();
        modificationOrders.forEach((location, order) -> {
            if (!order.isEmpty()) {
                orders.put(location, List.copyOf(order));
            }
        });
        if (!seen.add(List.of(Set.copyOf(nodes), orders)) || !isConsistent()) {
            return;
        }
        boolean finished = true;
        for (int thread = 0; thread < next.length; thread++) {
            if (next[thread] < program.threads().get(thread).size()) {
                finished = false;
                int index = next[thread]++;
                tryAll(thread, index, next);
                next[thread]--;
            }
        }
        if (finished) {
            consistentGraphs++;
            outcomes.add(program.observed().stream().map(this::finalValue).collect(Collectors.joining(",")));
        }
    }

    private void tryAll(int thread, int index, int[] next) {
        Instruction step = program.threads().get(thread).get(index);
        String name = thread + "." + index;
        if (step.location() == null) {
            tryNode(new Node(name, thread, index, step, null, false, 0), next);
        } else if (step.method().startsWith("set")) {
            tryNode(
                    new Node(
                            name,
                            thread,
                            index,
                            step,
                            null,
                            true,
                            step.operands().get(0)),
                    next);
        } else {
            List<Node> sources = new ArrayList<>(order(step.location()));
            sources.add(new Node("initial", -1, 0, step, null, true, 0));
            for (Node source : sources) {
                boolean adds = step.method().startsWith("getAndAdd");
                boolean swaps = step.method().startsWith("compare")
                        && source.value == step.operands().get(0);
                int value = adds
                        ? source.value + step.operands().get(0)
                        : swaps ? step.operands().get(1) : 0;
                tryNode(new Node(name, thread, index, step, source.name, adds || swaps, value), next);
            }
        }
    }

    private void tryNode(Node node, int[] next) {
        nodes.add(node);
        if (node.writes) {
            List<Node> order = order(node.location());
            for (int place = 0; place <= order.size(); place++) {
                order.add(place, node);
                extend(next);
                order.remove(place);
            }
        } else {
            extend(next);
        }
        nodes.remove(nodes.size() - 1);
    }

    private List<Node> order(String location) {
        return modificationOrders.computeIfAbsent(location, key -> new ArrayList<>());
    }

    private String finalValue(String name) {
        for (Node node : nodes) {
            if (name.equals(node.instruction.register())) {
                return String.valueOf(nodes.stream()
                        .filter(write -> write.name.equals(node.source))
                        .mapToInt(Node::value)
                        .sum());
            }
        }
        return String.valueOf(
                order(name).isEmpty() ? 0 : order(name).get(order(name).size() - 1).value);
    }

    private boolean isConsistent() {
        Relation id = relation((a, b) -> a == b);
        Relation sb = relation((a, b) -> a.thread == b.thread && a.index < b.index);
        Relation loc = relation((a, b) -> a.location() != null && a.location().equals(b.location()));
        Relation rf = relation((a, b) -> a.name.equals(b.source));
        Relation mo = loc.and(relation((a, b) -> a.writes && b.writes && place(a.name, a) < place(b.name, b)));
        Relation rb = loc.and(
                relation((a, b) -> a != b && a.source != null && b.writes && place(a.source, a) < place(b.name, b)));
        Relation writes = only(i -> nodes.get(i).writes);
        Relation fences = only(i -> nodes.get(i).location() == null);
        Relation sc = only(i -> nodes.get(i).is("Volatile"));
        Relation scFences = sc.and(fences);

        Relation eco = rf.or(mo).or(rb).closure();
        Relation rs = writes.then(rf.then(writes).closure().or(id));
        Relation sw = only(i -> nodes.get(i).is("Release"))
                .then(fences.then(sb).or(id))
                .then(rs)
                .then(rf)
                .then(sb.then(fences).or(id))
                .then(only(i -> nodes.get(i).is("Acquire")));
        Relation hb = sb.or(sw).closure();
        Relation sbElsewhere = sb.without(loc);
        Relation scb = sb.or(sbElsewhere.then(hb).then(sbElsewhere))
                .or(hb.and(loc))
                .or(mo)
                .or(rb);
        Relation pscBase = sc.or(scFences.then(hb)).then(scb).then(sc.or(hb.then(scFences)));
        Relation pscFences = scFences.then(hb.or(hb.then(eco).then(hb))).then(scFences);
        return hb.then(eco.or(id)).isIrreflexive()
                && eco.isIrreflexive() // atomicity, for updates that are single nodes
                && pscBase.or(pscFences).closure().isIrreflexive();
    }

    /** -1 for the initial value. */
    private int place(String write, Node at) {
        return at.location() == null
                ? -1
                : order(at.location()).stream().map(Node::name).toList().indexOf(write);
    }

    private Relation only(IntPredicate member) {
        return Relation.of(nodes.size(), (a, b) -> a.equals(b) && member.test(a));
    }

    private Relation relation(BiPredicate<Node, Node> related) {
        return Relation.of(nodes.size(), (a, b) -> related.test(nodes.get(a), nodes.get(b)));
    }
}
