package io.latchwork.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.kit.Measurement;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class UsageTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--help | 0 | Exit status",
                "check --help | 0 | --budget",
                "'' | 2 | Commands: check, bench",
                "prove | 2 | Commands: check, bench",
                "check lwlok | 2 | the valid ones are lwlock, waituntilfree, groupcommit",
                "check lwlock lwlok | 2 | the valid ones are lwlock, waituntilfree, groupcommit",
                "bench canary | 2 | the valid ones are lwlock",
                "check --with spin,tla | 2 | the valid ones are spin, properties, lincheck, jcstress",
                "check --quick | 2 | --budget",
                "check --budget 30 | 2 | like 90s",
                "check --budget 0s | 2 | more than zero",
                "check --budget 99999999h | 2 | at most a year",
                "check --seed x | 2 | is not a long",
                "check --json no/such/folder/out.json | 2 | there is no folder",
                "bugs --json . | 2 | it is a folder"
            })
    void answersAtOnce(String arguments, int status, String says) {
        StringWriter text = new StringWriter();
        CommandLine command =
                Latchwork.commandLine().setOut(new PrintWriter(text)).setErr(new PrintWriter(text));
        assertEquals(status, command.execute(arguments.isEmpty() ? new String[0] : arguments.split(" ")));
        assertTrue(text.toString().contains(says), text.toString());
    }

    @Test
    void letterCaseDoesNotMatter() {
        CheckCommand check = Latchwork.commandLine()
                .parseArgs("CHECK", "GroupCommit", "LWLock", "lwlock", "--WITH", "JCStress,Spin", "--Budget", "1H30m")
                .subcommand()
                .commandSpec()
                .commandLine()
                .getCommand();
        assertEquals(List.of(Key.LWLOCK, Key.GROUPCOMMIT), check.common.keys());
        assertEquals(List.of(Harness.JCSTRESS, Harness.SPIN), check.with);
        assertEquals(Duration.ofMinutes(90), check.budget);
    }

    @ParameterizedTest
    @CsvSource({"0.96, 1.10, 0.95 met", "0.90, 1.10, 0.95 inconclusive", "0.80, 0.94, 0.95 MISSED"})
    void aTargetIsJudgedByTheWholeInterval(double low, double high, String standing) {
        Measurement measured = new Measurement("lwlock", "case", "peer", (low + high) / 2, low, high, 0.95);
        assertEquals(standing, BenchCommand.row(measured).get(5));
    }
}
