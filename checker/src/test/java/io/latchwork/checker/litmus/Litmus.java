package io.latchwork.checker.litmus;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A straight-line program over int locations, in the notation of {@code litmus.txt}. */
record Litmus(String name, List<List<Instruction>> threads, List<String> observed) {
    /** A program with the outcomes that interleaving gives and those that herd7 found under rc11.cat. */
    record Known(Litmus program, Set<String> sc, Set<String> rc11) {}

    /** {@code register} and {@code location} are null where there is none. */
    record Instruction(String register, String location, String method, List<Integer> operands) {
        private static final Pattern SYNTAX = Pattern.compile("(?:(r\\d+)=)?(?:(\\w+)\\.)?(\\w+)\\((.*)\\)");

        static Instruction parse(String text) {
            Matcher parts = SYNTAX.matcher(text.strip());
            if (!parts.matches()) {
                throw new IllegalArgumentException(text);
            }
            List<Integer> operands = Arrays.stream(parts.group(4).split(","))
                    .filter(operand -> !operand.isEmpty())
                    .map(Integer::valueOf)
                    .toList();
            return new Instruction(parts.group(1), parts.group(2), parts.group(3), operands);
        }

        @Override
        public String toString() {
            return (register == null ? "" : register + "=")
                    + (location == null ? "" : location + ".")
                    + method
                    + operands.stream().map(String::valueOf).collect(Collectors.joining(",", "(", ")"));
        }
    }

    static List<Known> suite() throws IOException {
        List<Known> suite = new ArrayList<>();
        try (InputStream in = Litmus.class.getResourceAsStream("/litmus.txt")) {
            for (String block : new String(in.readAllBytes(), StandardCharsets.UTF_8).split("\n\n", -1)) {
                if (block.startsWith("litmus ")) {
                    List<List<Instruction>> threads = values(block, "thread").stream()
                            .map(line -> Arrays.stream(line.split(";"))
                                    .map(Instruction::parse)
                                    .toList())
                            .toList();
                    Litmus program = new Litmus(values(block, "litmus").get(0), threads, words(block, "observe"));
                    suite.add(
                            new Known(program, new TreeSet<>(words(block, "sc")), new TreeSet<>(words(block, "rc11"))));
                }
            }
        }
        return suite;
    }

    private static List<String> values(String block, String key) {
        return block.lines()
                .filter(line -> line.startsWith(key + " "))
                .map(line -> line.substring(key.length() + 1))
                .toList();
    }

    private static List<String> words(String block, String key) {
        return List.of(values(block, key).get(0).split(" "));
    }

    /** The program as a scenario in Java. */
    String toJava(String className) {
        Set<String> variables = new TreeSet<>(observed);
        StringBuilder threadCode = new StringBuilder();
        for (List<Instruction> thread : threads) {
            threadCode.append("new Thread(() -> {");
            for (Instruction step : thread) {
                String operands =
                        step.operands().stream().map(operand -> ", " + operand).collect(Collectors.joining());
                if (step.location() == null) {
                    threadCode.append("VarHandle.%s();".formatted(step.method()));
                } else {
                    variables.add(step.location());
                    threadCode.append(step.register() == null ? "" : step.register() + " = (int) ");
                    threadCode.append("%s_.%s(this%s);".formatted(step.location(), step.method(), operands));
                }
            }
            threadCode.append("}),");
        }
        String fields = variables.stream()
                .map(name -> "int " + name + ";"
                        + (name.startsWith("r")
                                ? ""
                                : "static final VarHandle %s_ = handle(\"%s\");".formatted(name, name)))
                .collect(Collectors.joining("\n"));
        return """
                import java.lang.invoke.*;
                public class %1$s implements java.util.concurrent.Callable<String> {
                    %2$s
                    static VarHandle handle(String name) {
                        return ConstantBootstraps.fieldVarHandle(
                                MethodHandles.lookup(), name, VarHandle.class, %1$s.class, int.class);
                    }
                    public String call() throws Exception {
                        Thread[] threads = {%3$s};
                        for (Thread thread : threads) thread.start();
                        for (Thread thread : threads) thread.join();
                        return "" + %4$s;
                    }
                }
                """.formatted(className, fields, threadCode, String.join(" + \",\" + ", observed));
    }
}
