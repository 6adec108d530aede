package io.latchwork.cli.check;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.latchwork.cli.Harness;
import io.latchwork.cli.Key;
import io.latchwork.cli.Latchwork;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class CheckCommandTest {
    @Test
    void letterCaseDoesNotMatter() {
        CheckCommand check = Latchwork.commandLine()
                .parseArgs("CHECK", "GroupCommit", "LWLock", "lwlock", "--WITH", "JCStress,Spin", "--Budget", "1H30m")
                .subcommand()
                .commandSpec()
                .commandLine()
                .getCommand();
        assertEquals(List.of(Key.LWLOCK, Key.GROUPCOMMIT), check.common.keys());
        assertEquals(List.of(Harness.SPIN, Harness.JCSTRESS), check.with.harnesses());
        assertEquals(Duration.ofMinutes(90), check.budget);
    }
}
