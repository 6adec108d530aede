package io.latchwork.checker.jdk;

import io.latchwork.checker.program.CheckedField;
import io.latchwork.checker.runtime.Hooks;
import io.latchwork.checker.runtime.Strand;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The methods that the JVM writes for a record, which would read its fields unseen. */
public final class Records {
    private Records() {}

    public static int hash(Object record) {
        int hash = 0;
        for (CheckedField field : components(record)) {
            hash = 31 * hash + ObjectCalls.hashOrZero(read(record, field));
        }
        return hash;
    }

    public static boolean equal(Object record, @Nullable Object other) {
        if (record == other) {
            return true;
        }
        if (other == null || !record.getClass().isInstance(other)) {
            return false;
        }
        for (CheckedField field : components(record)) {
            if (!Objects.equals(read(record, field), read(other, field))) {
                return false;
            }
        }
        return true;
    }

    public static String text(Object record) {
        StringJoiner text = new StringJoiner(", ", record.getClass().getSimpleName() + "[", "]");
        for (CheckedField field : components(record)) {
            text.add(field.name() + "=" + Texts.printable(read(record, field)));
        }
        return text.toString();
    }

    private static List<CheckedField> components(Object record) {
        return Objects.requireNonNull(Strand.current().program().describe(record.getClass()))
                .instanceFields();
    }

    private static @Nullable Object read(Object record, CheckedField field) {
        Hooks.readField(record, field.id());
        return field.get(record);
    }
}
