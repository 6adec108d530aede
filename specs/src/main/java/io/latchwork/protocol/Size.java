package io.latchwork.protocol;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * What makes a protocol finite.
 *
 * @param max the largest number that is an index, a parameter or the value of a quantifier
 */
public record Size(int threads, int max) {
    /** Returns what an index, a parameter or a quantifier of this type ranges over. */
    public List<Long> values(Type type) {
        return LongStream.range(0, count(type))
                .map(place -> place + first(type))
                .boxed()
                .toList();
    }

    public int count(Type type) {
        return type.equals(Type.THREAD)
                ? threads
                : type.equals(Type.INT) ? max + 1 : type.constants().size();
    }

    public static int first(Type type) {
        return type.equals(Type.THREAD) ? 1 : 0;
    }

    public int cells(Variable variable) {
        return variable.indices().stream().mapToInt(this::count).reduce(1, Math::multiplyExact);
    }

    /** Returns every list of values of these types, with the last changing fastest. */
    public List<List<Long>> combinations(List<Type> types) {
        List<List<Long>> all = List.of(List.of());
        for (Type type : types) {
            List<List<Long>> longer = new ArrayList<>();
            for (List<Long> start : all) {
                values(type)
                        .forEach(value -> longer.add(
                                Stream.concat(start.stream(), Stream.of(value)).toList()));
            }
            all = longer;
        }
        return all;
    }

    public List<List<Long>> choices(List<Expression.Bound> bounds) {
        return combinations(bounds.stream().map(Expression.Bound::type).toList());
    }
}
