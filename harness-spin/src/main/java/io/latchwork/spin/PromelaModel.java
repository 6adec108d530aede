package io.latchwork.spin;

import io.latchwork.protocol.Claim;
import io.latchwork.protocol.Expression;
import io.latchwork.protocol.Interpreter;
import io.latchwork.protocol.Protocol;
import io.latchwork.protocol.Size;
import io.latchwork.protocol.State;
import io.latchwork.protocol.Step;
import io.latchwork.protocol.Type;
import io.latchwork.protocol.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Derives the Promela for one check of a protocol: a process for each thread, and a {@code d_step} for each step. */
final class PromelaModel {
    private final Protocol protocol;
    private final ModelCheck check;
    private final Size size;
    private final int calls;
    private final boolean symmetric;
    private final PromelaCode code;
    private final List<Step> steps;

    private PromelaModel(Protocol protocol, ModelCheck check, ModelCheck.Size bounds) {
        this.protocol = protocol;
        this.check = check;
        size = new Size(bounds.number("N"), bounds.number("MAX"));
        calls = bounds.number("CALLS");
        code = new PromelaCode(size, Map.of(Expression.ME, "me"));
        Map<String, String> narrowed = Objects.requireNonNullElse(check.when(), Map.of());
        narrowed.keySet().forEach(protocol::step);
        steps = protocol.steps().stream()
                .map(step -> step.onlyWhen(protocol.expression(
                        narrowed.getOrDefault(step.name(), "true"),
                        Stream.concat(Stream.of(Expression.ME), step.parameters().stream())
                                .toList())))
                .toList();
        symmetric = bounds.symmetric();
        if (symmetric) {
            if (calls > 0 || check.ltl() != null) {
                throw new IllegalArgumentException("a symmetric search can have neither CALLS nor an ltl");
            }
            steps.forEach(Symmetry::require);
            claims().forEach(claim -> Symmetry.require(claim.name(), Stream.of(claim.condition())));
        }
    }

    static String of(Protocol protocol, ModelCheck check, boolean deep) {
        PromelaModel model = new PromelaModel(protocol, check, check.size(deep));
        String ltl = check.ltl();
        return model.declarations() + model.client() + model.init() + (ltl == null ? "" : model.never(ltl));
    }

    private String declarations() {
        StringBuilder text = new StringBuilder("#include \"../common.pml\"\n");
        int mostCells = 1;
        for (Variable variable : protocol.variables()) {
            text.append(
                    PackedFlags.of(variable, size).map(PackedFlags::declaration).orElseGet(() -> array(variable)));
            mostCells = Math.max(mostCells, size.cells(variable));
        }
        text.append("hidden byte %s[%d];\n".formatted(PromelaCode.PENDING, mostCells));
        Stream.concat(protocol.checkNames().stream(), claims().stream().map(Claim::name))
                .distinct()
                .forEach(name -> text.append("INVARIANT ").append(name).append(";\n"));
        return text.toString();
    }

    private String array(Variable variable) {
        String type = variable.kind() == Variable.Kind.SCRATCH ? "hidden byte" : "byte";
        return "%s %s[%d] = %d;\n"
                .formatted(type, PromelaCode.name(variable), size.cells(variable), variable.initial());
    }

    private List<Claim> claims() {
        List<Claim> claims = new ArrayList<>(protocol.claims(Claim.Kind.INVARIANT, Claim.Kind.ASSUME));
        claims.add(protocol.noDeadlock());
        return claims;
    }

    private String client() {
        if (symmetric) {
            return "proctype Client(byte me) {\nend: do :: atomic { if\n" + options(steps) + "fi;\nd_step { "
                    + new Symmetry(protocol.variables(), size).sort() + " } }\nod }\n";
        }
        if (check.ltl() == null) {
            return "proctype Client(byte me) { byte calls;\nend: do\n" + options(steps) + "od }\n";
        }
        // A thread that is not bound to move may let its turn pass, so that fairness forces no call or timeout on it.
        String idling = ":: d_step { !" + code.of(Protocol.mustMove(steps)) + " -> skip }\n";
        List<Step> brief = steps.stream()
                .filter(step -> step.from().stream().anyMatch(protocol.briefPlaces()::contains))
                .toList();
        List<Step> others = steps.stream()
                .filter(step -> !protocol.briefPlaces().containsAll(step.from()))
                .toList();
        String rest = brief.isEmpty()
                ? ""
                : ";\ndo\n" + options(brief) + ":: !"
                        + code.of(protocol.expression(
                                "at in (" + String.join(", ", protocol.briefPlaces()) + ")", List.of(Expression.ME)))
                        + " -> break od; skip";
        return "proctype Client(byte me) { byte calls;\ndo\n" + idling + ":: atomic { if\n" + options(others) + "fi"
                + rest + " }\nod }\n";
    }

    private String options(List<Step> some) {
        StringBuilder text = new StringBuilder();
        String start = protocol.at().type().show(0);
        for (Step step : some) {
            boolean counted = calls > 0 && step.optional() && step.from().contains(start);
            for (List<Long> values : size.choices(step.parameters())) {
                PromelaCode each = code.with(step.parameters(), values);
                text.append(":: d_step { %s%s -> STEP(\"%s\");\n%s; skip }\n"
                        .formatted(
                                each.of(step.guard()),
                                counted ? " && calls < " + calls + " -> calls++" : "",
                                step.title(values),
                                each.block(step.body())));
            }
        }
        return text.toString();
    }

    private String init() {
        Interpreter interpreter = new Interpreter(protocol, size);
        String given = Objects.requireNonNullElse(check.given(), "true");
        List<State> starts = interpreter.starts(protocol.expression(given, List.of()));
        if (starts.isEmpty()) {
            throw new IllegalArgumentException("no initial state satisfies " + given);
        }
        StringBuilder text = new StringBuilder("init { atomic { if\n");
        for (State start : starts) {
            text.append(":: skip");
            for (Variable variable : protocol.variables()) {
                List<List<Long>> cells =
                        variable.kind() == Variable.Kind.GIVEN ? size.combinations(variable.indices()) : List.of();
                for (int cell = 0; cell < cells.size(); cell++) {
                    long value = interpreter.valueOf(variable, cells.get(cell), start);
                    text.append("; %s[%d] = %d".formatted(PromelaCode.name(variable), cell, value));
                }
            }
            String shared = interpreter.describe(start).lines().findFirst().orElseThrow();
            text.append("; printf(\"").append(shared.strip()).append("\\n\")\n");
        }
        text.append("fi");
        size.values(Type.THREAD).forEach(thread -> text.append("; run Client(" + thread + ")"));
        text.append(" }");
        if (check.ltl() == null) {
            text.append(claims().stream()
                    .map(claim -> ":: ALWAYS(" + claim.name() + ", " + code.of(claim.condition()) + ")\n")
                    .collect(Collectors.joining("", ";\nend: if\n", "fi")));
        }
        return text.append(" }\n").toString();
    }

    private String never(String name) {
        Protocol.Progress progress = protocol.progress(name);
        String notYet = "!" + code.of(progress.to());
        return "never %s { do :: true :: %s && %s -> break od;\naccept: do :: %s od }\n"
                .formatted(name, code.of(progress.from()), notYet, notYet);
    }
}
