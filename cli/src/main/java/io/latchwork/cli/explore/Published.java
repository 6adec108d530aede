package io.latchwork.cli.explore;

import io.latchwork.cli.Latchwork;
import java.util.List;
import picocli.CommandLine;

/** The entry point of {@code java -jar latchwork-cli.jar}, which has only the commands that need no checkout. */
public final class Published {
    private static final List<String> COMMANDS = List.of("explore", "replay");
    private static final String LAUNCHER = "latchwork.launcher";

    private Published() {}

    public static void main(String[] arguments) {
        String jar = System.getProperty("java.class.path");
        System.setProperty(LAUNCHER, "java -jar '" + jar.replace("'", "'\\''") + "'");
        CommandLine command = Latchwork.commandLine();
        List.copyOf(command.getSubcommands().keySet()).stream()
                .filter(name -> !COMMANDS.contains(name))
                .forEach(command.getCommandSpec()::removeSubcommand);
        command.getCommandSpec().usageMessage().description("Checks your own concurrent Java under weak memory.");
        System.exit(command.execute(arguments));
    }

    /** How the user starts this command. */
    static String launcher() {
        return System.getProperty(LAUNCHER, "./latchwork");
    }
}
