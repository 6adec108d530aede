package io.latchwork.checker;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.api.io.TempDir;

/** What only a newer compiler emits. It runs in the build's second pass, on JDK 25. */
@EnabledForJreRange(min = JRE.JAVA_21)
class NewerJavaTest {
    private static final String SOURCE = """
            public class Newer implements java.util.concurrent.Callable<String> {
                sealed interface Shape {}
                record Box(int side) implements Shape {}
                enum Dot implements Shape { SMALL, LARGE }
                String log = "";
                synchronized void note(Shape shape) {
                    log += Thread.currentThread().getName() + switch (shape) {
                        case Box(int side) -> " box " + side;
                        case Dot.SMALL -> " small";
                        case Dot dot -> switch (dot) {
                            case null -> " none";
                            case SMALL -> " small again";
                            case LARGE -> " large";
                        };
                    } + ";";
                }
                public String call() throws Exception {
                    Thread.Builder builder = Thread.ofVirtual().name("v", 1);
                    Thread first = builder.start(() -> note(Dot.SMALL));
                    Thread second = builder.start(() -> note(Dot.LARGE));
                    first.join();
                    second.join();
                    note(new Box(2));
                    return log;
                }
            }
            """;

    @Test
    void virtualThreadsAndPatternSwitches(@TempDir Path directory) throws IOException {
        try (URLClassLoader classes = Javac.compile(directory, Map.of("Newer", SOURCE))) {
            assertEquals(
                    Set.of("v1 small;v2 large;main box 2;", "v2 large;v1 small;main box 2;"),
                    Checker.of(classes, "Newer").verify().outcomes());
        }
    }
}
