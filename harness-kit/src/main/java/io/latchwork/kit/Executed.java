package io.latchwork.kit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Keeps apart what each check executed, when the command has started the harness under JaCoCo's agent. */
final class Executed {
    private Executed() {}

    /** Appends what has been executed since the last call to a file that has the check's name. */
    static void saveAs(String check) {
        String folder = System.getProperty(Settings.EXECUTED);
        if (folder == null) {
            return;
        }
        // By reflection, since these classes come with the agent.
        try {
            Object agent = Class.forName("org.jacoco.agent.rt.RT")
                    .getMethod("getAgent")
                    .invoke(null);
            byte[] data = (byte[]) Class.forName("org.jacoco.agent.rt.IAgent")
                    .getMethod("getExecutionData", boolean.class)
                    .invoke(agent, true);
            Files.write(Path.of(folder, check), data, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (ReflectiveOperationException | IOException e) {
            throw new IllegalStateException("cannot save what " + check + " executed", e);
        }
    }
}
