package io.latchwork.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.PrintWriter;
import java.io.StringWriter;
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
                "bugs lwlock --only nothing | 2 | no-unpark",
                "bench --html no/such/folder/out.html | 2 | there is no folder",
                "bench --charts no/such/folder | 2 | is no folder",
                "bench --other-checker no/such.jar | 2 | is no jar or class folder of the checker",
                "bench --checker --experiments | 2 | the checker has no experiment",
                "bench --experiments lwlock | 2 | the keys that have one are [lazyvxid, waituntilfree",
                "bench --experiments groupclog lwlock | 2 | lwlock has no experiment",
                "bugs --json . | 2 | it is a folder"
            })
    void answersAtOnce(String arguments, int status, String says) {
        StringWriter text = new StringWriter();
        CommandLine command =
                Latchwork.commandLine().setOut(new PrintWriter(text)).setErr(new PrintWriter(text));
        assertEquals(status, command.execute(arguments.isEmpty() ? new String[0] : arguments.split(" ")));
        assertTrue(text.toString().contains(says), text.toString());
    }
}
