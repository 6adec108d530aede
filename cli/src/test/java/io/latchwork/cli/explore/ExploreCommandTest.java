package io.latchwork.cli.explore;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.latchwork.cli.Latchwork;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.management.ManagementFactory;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExploreCommandTest {
    private static final String RACY = Racy.class.getName();

    @TempDir
    Path directory;

    private String said;

    public static class Racy implements Callable<Boolean> {
        private boolean flag;

        @Override
        public Boolean call() {
            new Thread(() -> flag = true).start();
            return flag;
        }
    }

    public static class Refused implements Callable<Integer> {
        @Override
        public Integer call() {
            return ManagementFactory.getThreadMXBean().getThreadCount();
        }
    }

    public static class Unsynced implements Callable<Boolean> {
        @Override
        public Boolean call() {
            boolean made = new File("folder").mkdir();
            System.out.print(made);
            return made;
        }

        public void recover(String printed) {
            if (printed.equals("true") && !new File("folder").exists()) {
                throw new AssertionError("it is gone");
            }
        }
    }

    public static class Counter {
        private int count;

        public synchronized int increment() {
            return count++;
        }
    }

    public static class Doubler {
        private int count;

        public int increment() {
            return 2 * count++;
        }
    }

    @Test
    void aClassIsCheckedAgainstItselfOrASpecification() throws Exception {
        String name = Counter.class.getCanonicalName();
        assertEquals(0, explore("--linearizable", name), said);
        assertEquals(
                "BOUNDED", results().get(0).getAsJsonObject().get("verdict").getAsString());

        assertEquals(1, explore("--linearizable", "--spec", Doubler.class.getCanonicalName(), name), said);
        assertEquals(
                1,
                run("replay", results().get(0).getAsJsonObject().get("replay").getAsString()),
                said);
        assertTrue(said.contains("In the specification, increment() comes to: 2"), said);
        assertOneLine(explore("--spec", name, RACY), "--spec needs --linearizable");
    }

    @Test
    void thePowerOrACallOnAFileCanFail() throws Exception {
        String name = Unsynced.class.getName();
        assertEquals(0, explore("--io-faults", name, "--goal", "false"), said);
        assertEquals(1, explore("--crashes", name), said);
        assertEquals(
                1,
                run("replay", results().get(0).getAsJsonObject().get("replay").getAsString()),
                said);
        assertTrue(said.contains("lost: create the directory folder"), said);
        assertOneLine(explore("--crashes", RACY), "it has no public void recover(String printed)");
    }

    @Test
    void aPassListsItsOutcomesUnderTheNameGiven() throws Exception {
        String name = Racy.class.getCanonicalName();
        assertEquals(0, explore(name, "--allow-race", "Racy.flag", "--goal", "true"), said);
        JsonObject result = results().get(0).getAsJsonObject();
        assertEquals(name, result.get("name").getAsString());
        assertEquals("COMPLETE", result.get("verdict").getAsString());
        assertEquals("[\"false\",\"true\"]", result.get("outcomes").toString());
        assertEquals(2, result.get("executions").getAsInt());
    }

    @Test
    void aFailureOutranksAnIncompleteScenarioAndCanBeReplayed() throws Exception {
        assertEquals(3, explore(Refused.class.getName()), said);
        assertEquals(1, explore(RACY, Refused.class.getName()), said);
        String file = results().get(0).getAsJsonObject().get("replay").getAsString();
        assertTrue(said.contains("./latchwork replay " + file), said);

        assertEquals(1, run("replay", file), said);
        assertTrue(said.contains("data race on Racy.flag"), said);
        assertOneLine(run("replay", file, "--class-path", directory.toString()), "there is no class");
    }

    @Test
    void wrongInputGetsOneLineBeforeAnythingRuns() throws Exception {
        assertOneLine(explore(RACY, "Absent"), "there is no class Absent");
        assertOneLine(explore(getClass().getName()), "is not a scenario");
        assertOneLine(explore(RACY, "--preemptions=-1"), "from 0 to 100");
        assertOneLine(run("explore", "--class-path", directory + "/absent", RACY), "there is no folder or jar");
        assertOneLine(
                run("replay", Files.writeString(directory.resolve("x"), "x").toString()),
                "not a saved counter-example");
    }

    private void assertOneLine(int status, String says) {
        assertEquals(2, status, said);
        assertTrue(said.contains(says) && said.lines().count() == 1, said);
    }

    private int explore(String... arguments) throws URISyntaxException {
        Path classes = Path.of(
                Racy.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        Stream<String> common = Stream.of(
                "explore",
                "--class-path=" + classes,
                "--save-in=" + directory,
                "--json=" + directory.resolve("out.json"));
        return run(Stream.concat(common, Stream.of(arguments)).toArray(String[]::new));
    }

    private int run(String... arguments) {
        StringWriter text = new StringWriter();
        int status = Latchwork.commandLine()
                .setOut(new PrintWriter(text))
                .setErr(new PrintWriter(text))
                .execute(arguments);
        said = text.toString();
        return status;
    }

    private JsonArray results() throws IOException {
        return JsonParser.parseString(Files.readString(directory.resolve("out.json")))
                .getAsJsonObject()
                .getAsJsonArray("results");
    }
}
