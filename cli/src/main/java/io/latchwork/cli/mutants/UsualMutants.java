package io.latchwork.cli.mutants;

import com.sun.source.tree.TryTree;
import io.latchwork.cli.library.Classes;
import io.latchwork.cli.mutants.Mutant.Kind;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.pitest.classinfo.ClassName;
import org.pitest.mutationtest.engine.MutationDetails;
import org.pitest.mutationtest.engine.MutationIdentifier;
import org.pitest.mutationtest.engine.gregor.GregorMutater;
import org.pitest.mutationtest.engine.gregor.config.Mutator;

/** Makes PIT's default mutations in the compiled classes of one source file. */
final class UsualMutants {
    /** Lines whose code the compiler wrote: a record's methods, and what closes a resource. */
    private static final String GENERATED = ".*\\brecord \\w+[(<].*|try \\(.*|}( (catch|finally) .*)?";

    /** Calls that only advise the scheduler. */
    private static final String HINTS = ".*Thread::(onSpinWait|yield)";

    private UsualMutants() {}

    static List<Mutant> of(Source source, Classes library) {
        GregorMutater pit = new GregorMutater(
                name -> bytesOf(name.replace('.', '/'), library), method -> true, Mutator.newDefaults());
        Set<Integer> inFinally = new HashSet<>();
        source.nodes().forEach(node -> {
            if (node.getLeaf() instanceof TryTree guarded && guarded.getFinallyBlock() != null) {
                inFinally.addAll(source.linesOf(guarded.getFinallyBlock()));
            }
        });
        // The compiler copies a finally block for each way out, and a mistake in the source would be in every copy.
        Map<Object, List<MutationDetails>> copies = new LinkedHashMap<>();
        for (String name : library.compiledFrom(source.file())) {
            for (MutationDetails found : pit.findMutations(ClassName.fromString(name))) {
                String line = source.line(found.getLineNumber()).strip();
                if (isAMistake(found.getDescription(), line)) {
                    Object same = inFinally.contains(found.getLineNumber()) || line.matches(GENERATED)
                            ? List.of(found.getId().getLocation(), found.getLineNumber(), found.getDescription())
                            : found.getId();
                    copies.computeIfAbsent(same, first -> new ArrayList<>()).add(found);
                }
            }
        }
        Map<String, Integer> onItsLine = new HashMap<>();
        List<Mutant> mutants = new ArrayList<>();
        for (List<MutationDetails> all : copies.values()) {
            MutationDetails first = all.get(0);
            int line = first.getLineNumber();
            String what =
                    first.getDescription().replaceFirst(" for \\S+::\\S+$", "").replaceAll("\\w+/", "");
            int count = onItsLine.merge(line + what, 1, Integer::sum);
            MutationIdentifier id = new MutationIdentifier(
                    first.getId().getLocation(),
                    all.stream().map(MutationDetails::getFirstIndex).toList(),
                    first.getMutator());
            mutants.add(Mutant.in(
                    source.file(),
                    first.getMethod().replaceAll("^lambda\\$|\\$\\d+$|[<>]", ""),
                    List.of(line),
                    kindOf(first),
                    source.hunkHeading(line) + "-" + source.line(line) + "\n+"
                            + source.line(line).replaceFirst(" *//.*", "") + " // " + what
                            + (count > 1 ? ", number " + count + " on this line" : "") + "\n",
                    unused -> Map.of(
                            first.getClassName().asInternalName(),
                            pit.getMutation(id).getBytes())));
        }
        return mutants;
    }

    /** Leaves out what nobody could have written, and a constant result that is replaced with itself. */
    private static boolean isAMistake(String description, String line) {
        if (line.matches(GENERATED)) {
            return description.endsWith("::close");
        }
        String constant = line.replaceFirst(".*(?:return|->) (true|false|null|0|\"\");.*", "$1")
                .replaceFirst(".*return (?:List|Set|Map)\\.of\\(\\);.*", "Collections.empty");
        return !description.matches(HINTS) && !description.contains(" with " + constant);
    }

    private static Kind kindOf(MutationDetails mutation) {
        String description = mutation.getDescription();
        if (description.matches(".*::(unpark|notify|signal|wake)\\w*")) {
            return Kind.SKIP_WAKE_UP;
        }
        if (description.matches("removed .*::(sync|force)\\w*")) {
            return Kind.SKIP_SYNC;
        }
        String mutator = mutation.getMutator();
        if (mutator.contains("MethodCall")) {
            return Kind.SKIP_CALL;
        }
        return mutator.contains("Conditional")
                ? Kind.CONDITION
                : mutator.contains("Return") ? Kind.RETURN : Kind.ARITHMETIC;
    }

    /** PIT also asks for the classes of the JDK, to compute stack frames. */
    private static Optional<byte[]> bytesOf(String name, Classes library) {
        if (library.names().contains(name)) {
            return Optional.of(library.bytes(name));
        }
        try (InputStream file = ClassLoader.getSystemResourceAsStream(name + ".class")) {
            return file == null ? Optional.empty() : Optional.of(file.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
