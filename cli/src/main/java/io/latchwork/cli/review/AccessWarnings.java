package io.latchwork.cli.review;

import io.latchwork.checker.orderings.Access;
import io.latchwork.cli.library.Classes;
import io.latchwork.cli.review.Warning.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds where a change weakens an access mode, by comparing the classes of the base with those of the change. */
record AccessWarnings(Classes before, Classes after) {
    List<Warning> in(ChangedFile file) {
        List<String> messages = new ArrayList<>();
        for (String field : before.volatileFields()) {
            String owner = field.substring(0, field.indexOf('.'));
            String name = field.substring(owner.length() + 1);
            if (Classes.sourceOf(owner).equals(file.path())
                    && after.hasField(owner, name)
                    && !after.volatileFields().contains(field)) {
                messages.add("makes the field " + name + " of " + file.name() + " no longer volatile");
            }
        }
        List<Access> gone = new ArrayList<>(accesses(before, file).stream()
                .filter(access -> file.removed().containsKey(access.line()))
                .toList());
        List<Access> come = new ArrayList<>(accesses(after, file).stream()
                .filter(access -> file.added().containsKey(access.line()))
                .toList());
        // An access that was only moved or reformatted is in both.
        come.removeIf(access -> gone.stream()
                .filter(old -> old.description().equals(access.description()))
                .findFirst()
                .map(gone::remove)
                .orElse(false));
        for (Access access : come) {
            Optional<Access> stronger = gone.stream()
                    .filter(old -> old.strength().compareTo(access.strength()) > 0)
                    .findFirst();
            stronger.ifPresent(old -> {
                gone.remove(old);
                messages.add("weakens an access at " + access.place() + ": " + access.description()
                        + " where the base had " + old.description());
            });
        }
        gone.stream()
                .filter(old ->
                        old.operation().endsWith("Fence") && come.stream().noneMatch(AccessWarnings::isFullFence))
                .forEach(
                        old -> messages.add("removes the " + old.operation() + " that the base had at " + old.place()));
        return messages.stream()
                .map(message -> new Warning(Kind.WEAKER_ACCESS, file.path(), message))
                .toList();
    }

    private static boolean isFullFence(Access access) {
        return access.operation().equals("fullFence");
    }

    private static List<Access> accesses(Classes classes, ChangedFile file) {
        return classes.compiledFrom(file.path()).stream()
                .flatMap(name -> Access.in(name, classes).stream())
                .toList();
    }
}
