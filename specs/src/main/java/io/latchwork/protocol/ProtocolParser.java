package io.latchwork.protocol;

import io.latchwork.protocol.Expression.Bound;
import io.latchwork.protocol.Expression.Cell;
import io.latchwork.protocol.Expression.Literal;
import io.latchwork.protocol.Expression.Operator;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Reads the declarations, steps and claims of a protocol. Each name is declared before it is used. */
final class ProtocolParser {
    private static final List<Bound> IN_A_STEP = List.of(Expression.ME);

    final Names names = new Names();
    final List<Variable> variables = new ArrayList<>();
    final List<Step> steps = new ArrayList<>();
    final List<Claim> claims = new ArrayList<>();
    final List<String> checked = new ArrayList<>();
    final List<String> brief = new ArrayList<>();
    final Map<String, Protocol.Progress> progress = new LinkedHashMap<>();
    final String covers;

    private final Tokens in;
    private final ExpressionParser top;
    private final Variable at;

    ProtocolParser(String source, String text) {
        in = new Tokens(source, text);
        top = new ExpressionParser(in, names);
        in.expect("covers");
        covers = in.take("(?s)\".+\"", "a text in quotes").replace("\"", "").replaceAll("\\s+", " ");
        in.expect("places");
        at = new Variable("at", Variable.Kind.LOCAL, List.of(Type.THREAD), enumeration("Place"), 0);
        declare(at);
        while (!in.peek().isEmpty()) {
            declaration();
        }
    }

    private void declaration() {
        String word = in.name();
        switch (word) {
            case "brief" -> brief.addAll(in.list(this::place));
            case "enum" -> {
                String name = top.newName();
                in.expect("=");
                enumeration(name);
            }
            case "given", "shared", "local" -> variables(Variable.Kind.valueOf(word.toUpperCase(Locale.ROOT)));
            case "def", "proc" -> definition(word.equals("proc"));
            case "step", "may" -> step(word.equals("may"));
            case "invariant", "lemma", "assume" -> {
                String name = in.name();
                in.expect(":");
                claims.add(new Claim(Claim.Kind.valueOf(word.toUpperCase(Locale.ROOT)), name, top.condition()));
            }
            case "progress" -> {
                String name = in.name();
                in.expect(":");
                Expression from = top.condition();
                in.expect("leadsto");
                progress.put(name, new Protocol.Progress(from, top.condition()));
            }
            default -> throw in.error("'" + word + "' does not start a declaration");
        }
    }

    private Type enumeration(String name) {
        Type type = new Type(name, List.copyOf(in.list(top::newName)));
        names.types.put(name, type);
        for (String constant : type.constants()) {
            if (names.constants.put(constant, new Literal(type, type.constants().indexOf(constant))) != null) {
                throw in.error("the name '" + constant + "' is taken");
            }
        }
        return type;
    }

    private void variables(Variable.Kind kind) {
        List<Map.Entry<String, List<Type>>> declared =
                in.list(() -> Map.entry(top.newName(), in.listIn("[", "]", top::type)));
        in.expect(":");
        Type type = top.type();
        long initial = type.equals(Type.INT) && in.accept("=") ? Long.parseLong(in.take("\\d{1,2}", "a number")) : 0;
        for (Map.Entry<String, List<Type>> entry : declared) {
            List<Type> indices = new ArrayList<>(entry.getValue());
            if (kind == Variable.Kind.LOCAL) {
                indices.add(0, Type.THREAD);
            }
            declare(new Variable(entry.getKey(), kind, indices, type, initial));
        }
    }

    private void declare(Variable variable) {
        if (names.variables.put(variable.name(), variable) != null) {
            throw in.error("the name '" + variable.name() + "' is taken");
        }
        variables.add(variable);
    }

    private void definition(boolean isProcedure) {
        String name = top.newName();
        List<Bound> parameters = in.listIn("(", ")", top::bound);
        ExpressionParser body = top.with(IN_A_STEP).with(parameters);
        if (!isProcedure) {
            in.expect("=");
        }
        Names.Definition definition = new Names.Definition(isProcedure, parameters, in.copy());
        if (isProcedure) {
            block(body);
        } else {
            body.expression();
        }
        names.definitions.put(name, definition);
    }

    private void step(boolean optional) {
        String name = in.name();
        if (steps.stream().anyMatch(step -> step.name().equals(name))) {
            throw in.error("there are two steps called '" + name + "'");
        }
        List<Bound> parameters = in.listIn("(", ")", top::bound);
        ExpressionParser scope = top.with(IN_A_STEP).with(parameters);
        List<String> labels = in.listIn("[", "]", in::name);
        in.expect("from");
        List<String> from = in.list(this::place);
        Cell here = new Cell(at, List.of(Expression.ME));
        Expression guard = Expression.anyOf(from.stream()
                .map(place -> Expression.test(
                        Operator.EQUAL,
                        here,
                        new Literal(at.type(), at.type().constants().indexOf(place))))
                .toList());
        if (in.accept("when")) {
            guard = Expression.test(Operator.AND, guard, scope.condition());
        }
        steps.add(new Step(name, optional, parameters, from, labels, guard, block(scope)));
    }

    private String place() {
        return in.take(String.join("|", at.type().constants()), "a place");
    }

    private List<Statement> block(ExpressionParser outer) {
        ExpressionParser scope = outer.with(List.of());
        List<Statement> block = new ArrayList<>();
        scope.in.expect("{");
        while (!scope.in.accept("}")) {
            block.addAll(statement(scope));
            scope.in.accept(";");
        }
        return block;
    }

    private List<Statement> statement(ExpressionParser scope) {
        Tokens words = scope.in;
        if (words.accept("if")) {
            Expression condition = scope.condition();
            List<Statement> then = block(scope);
            List<Statement> otherwise =
                    !words.accept("else") ? List.of() : words.peek().equals("if") ? statement(scope) : block(scope);
            return List.of(new Statement.If(condition, then, otherwise));
        }
        if (words.accept("check")) {
            String name = words.name();
            words.expect(":");
            checked.add(name);
            return List.of(new Statement.Check(name, scope.condition()));
        }
        if (words.accept("let")) {
            return List.of(let(scope));
        }
        if (words.accept("reset")) {
            return words.list(() -> reset(scope));
        }
        Names.Definition procedure = names.definitions.get(words.peek());
        if (procedure != null && procedure.isProcedure()) {
            words.name();
            return block(scope.enter(procedure));
        }
        List<Bound> over = List.of();
        if (words.accept("all")) {
            over = words.list(scope::bound);
            words.expect(":");
        }
        ExpressionParser inner = scope.with(over);
        Cell target = inner.cell();
        for (Bound bound : over) {
            if (target.indices().stream().filter(bound::equals).count() != 1) {
                throw words.error("'" + bound.name() + "' must be exactly one of the indices");
            }
        }
        words.expect(":=");
        return List.of(assign(words, over, target, inner.as(target.type(), inner.expression())));
    }

    private Statement let(ExpressionParser scope) {
        String name = scope.newName();
        List<Bound> over = scope.in.listIn("[", "]", scope::bound);
        scope.in.expect("=");
        Expression value = scope.with(over).expression();
        List<Type> indices = over.stream().map(Bound::type).toList();
        Variable variable =
                new Variable(name + "_" + names.newNumber(), Variable.Kind.SCRATCH, indices, value.type(), 0);
        variables.add(variable);
        scope.declare(name, variable);
        return new Statement.Assign(over, new Cell(variable, List.copyOf(over)), value);
    }

    /** Gives a variable its initial value again: a local one for this thread, and any other altogether. */
    private Statement reset(ExpressionParser scope) {
        Variable variable = scope.variable();
        List<Bound> indices = new ArrayList<>();
        variable.indices().forEach(type -> indices.add(new Bound("each", names.newNumber(), type)));
        if (variable.kind() == Variable.Kind.LOCAL) {
            indices.set(0, Expression.ME);
        }
        List<Bound> over =
                indices.stream().filter(index -> !index.equals(Expression.ME)).toList();
        return assign(
                scope.in,
                over,
                new Cell(variable, List.copyOf(indices)),
                new Literal(variable.type(), variable.initial()));
    }

    private static Statement assign(Tokens words, List<Bound> over, Cell target, Expression value) {
        if (target.variable().kind() == Variable.Kind.GIVEN) {
            throw words.error("'" + target.variable().name() + "' is given, and cannot change");
        }
        return new Statement.Assign(over, target, value);
    }
}
