package io.latchwork.protocol;

import static io.latchwork.protocol.Expression.not;
import static io.latchwork.protocol.Expression.test;

import io.latchwork.protocol.Expression.Apply;
import io.latchwork.protocol.Expression.Bound;
import io.latchwork.protocol.Expression.Cell;
import io.latchwork.protocol.Expression.Literal;
import io.latchwork.protocol.Expression.Operator;
import io.latchwork.protocol.Expression.Quantifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Reads expressions and checks their types. */
final class ExpressionParser {
    final Tokens in;
    final Names names;
    private final Map<String, Expression> scope = new HashMap<>();
    private final Map<String, Variable> scratch = new HashMap<>();

    ExpressionParser(Tokens in, Names names) {
        this.in = in;
        this.names = names;
    }

    /** Returns a parser that also knows these names. What it comes to know stays its own. */
    ExpressionParser with(List<Bound> bounds) {
        ExpressionParser inner = new ExpressionParser(in, names);
        inner.scope.putAll(scope);
        inner.scratch.putAll(scratch);
        bounds.forEach(bound -> inner.scope.put(bound.name(), bound));
        return inner;
    }

    /** Reads the arguments of a definition, and returns a parser for its body. */
    ExpressionParser enter(Names.Definition definition) {
        List<Expression> arguments = in.listIn("(", ")", this::expression);
        requireTypes(
                arguments, definition.parameters().stream().map(Bound::type).toList());
        ExpressionParser body = new ExpressionParser(definition.body().copy(), names);
        if (scope.containsKey("me")) {
            body.scope.put("me", Expression.ME);
        }
        for (int i = 0; i < arguments.size(); i++) {
            body.scope.put(definition.parameters().get(i).name(), arguments.get(i));
        }
        return body;
    }

    void declare(String name, Variable variable) {
        scratch.put(name, variable);
    }

    String newName() {
        String name = in.name();
        if (names.isTaken(name) || scope.containsKey(name) || scratch.containsKey(name)) {
            throw in.error("the name '" + name + "' is taken");
        }
        return name;
    }

    Type type() {
        Type type = names.types.get(in.peek());
        if (type == null) {
            throw in.expected("a type");
        }
        in.name();
        return type;
    }

    /** Reads a new name, which is a thread's unless a type precedes it. */
    Bound bound() {
        Type type = names.types.containsKey(in.peek()) ? type() : Type.THREAD;
        return new Bound(newName(), names.newNumber(), type);
    }

    Expression condition() {
        return as(Type.BOOL, expression());
    }

    Expression as(Type type, Expression expression) {
        requireTypes(List.of(expression), List.of(type));
        return expression;
    }

    Expression expression() {
        Expression left = disjunction();
        return in.accept("implies") ? test(Operator.OR, not(as(Type.BOOL, left)), condition()) : left;
    }

    private Expression disjunction() {
        Expression left = conjunction();
        return in.accept("or") ? test(Operator.OR, as(Type.BOOL, left), as(Type.BOOL, disjunction())) : left;
    }

    private Expression conjunction() {
        Expression left = negation();
        return in.accept("and") ? test(Operator.AND, as(Type.BOOL, left), as(Type.BOOL, conjunction())) : left;
    }

    private Expression negation() {
        return in.accept("not") ? not(as(Type.BOOL, negation())) : comparison();
    }

    private Expression comparison() {
        Expression left = sum();
        if (in.accept("in")) {
            in.expect("(");
            List<Expression> cases = in.list(() -> test(Operator.EQUAL, left, as(left.type(), sum())));
            in.expect(")");
            return Expression.anyOf(cases);
        }
        String sign = in.peek();
        if (!sign.matches("[=!<>]=|[<>]")) {
            return left;
        }
        in.expect(sign);
        Expression right = as(left.type(), sum());
        return switch (sign) {
            case "==" -> test(Operator.EQUAL, left, right);
            case "!=" -> not(test(Operator.EQUAL, left, right));
            case "<" -> test(Operator.LESS, as(Type.INT, left), right);
            case ">" -> test(Operator.LESS, right, as(Type.INT, left));
            case "<=" -> not(test(Operator.LESS, right, as(Type.INT, left)));
            default -> not(test(Operator.LESS, as(Type.INT, left), right));
        };
    }

    private Expression sum() {
        Expression left = product();
        while (in.peek().matches("[-+]")) {
            Operator operator = in.take("[-+]", "a sign").equals("+") ? Operator.PLUS : Operator.MINUS;
            left = new Apply(operator, List.of(as(Type.INT, left), as(Type.INT, product())), Type.INT);
        }
        return left;
    }

    private Expression product() {
        Expression left = atom();
        return in.accept("*")
                ? new Apply(Operator.TIMES, List.of(as(Type.INT, left), as(Type.INT, product())), Type.INT)
                : left;
    }

    private Expression atom() {
        String word = in.peek();
        if (in.accept("(")) {
            Expression inner = expression();
            in.expect(")");
            return inner;
        }
        if (word.matches("\\d.*")) {
            return new Literal(Type.INT, Long.decode(in.take("\\d{1,18}|0x\\p{XDigit}{1,15}", "a number")));
        }
        if (word.matches("t[1-9]")) {
            return new Literal(Type.THREAD, Long.parseLong(in.name().substring(1)));
        }
        if (word.matches("all|some|count")) {
            Quantifier quantifier = Quantifier.valueOf(in.name().toUpperCase(Locale.ROOT));
            List<Bound> bounds = quantifier == Quantifier.COUNT ? List.of(bound()) : in.list(this::bound);
            in.expect(":");
            return Expression.quantify(quantifier, bounds, with(bounds).condition());
        }
        if (in.accept("if")) {
            Expression condition = condition();
            in.expect("then");
            Expression then = expression();
            in.expect("else");
            return new Apply(Operator.IF, List.of(condition, then, as(then.type(), expression())), then.type());
        }
        if (in.accept("fits")) {
            return test(Operator.FITS, as(Type.INT, atom()));
        }
        Expression known = scope.getOrDefault(word, names.constants.get(word));
        if (known != null) {
            in.name();
            return known;
        }
        Names.Definition definition = names.definitions.get(word);
        if (definition != null && !definition.isProcedure()) {
            in.name();
            return enter(definition).expression();
        }
        return cell();
    }

    Variable variable() {
        String name = in.name();
        Variable variable = scratch.getOrDefault(name, names.variables.get(name));
        if (variable == null) {
            throw in.error("'" + name + "' is not known here");
        }
        return variable;
    }

    /** Reads a cell. A local variable without its thread is the running thread's. */
    Cell cell() {
        Variable variable = variable();
        List<Expression> indices = new ArrayList<>(in.listIn("[", "]", this::expression));
        if (variable.kind() == Variable.Kind.LOCAL
                && indices.size() < variable.indices().size()) {
            if (!scope.containsKey("me")) {
                throw in.error("outside a step, '" + variable.name() + "' needs a thread");
            }
            indices.add(0, Expression.ME);
        }
        requireTypes(indices, variable.indices());
        return new Cell(variable, indices);
    }

    private void requireTypes(List<Expression> found, List<Type> wanted) {
        List<Type> types = found.stream().map(Expression::type).toList();
        if (!types.equals(wanted)) {
            throw in.error("expected " + wanted.stream().map(Type::name).toList() + " but found "
                    + types.stream().map(Type::name).toList());
        }
    }
}
