package io.latchwork.examples.bank;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.groupclog.CommitLog;
import io.latchwork.transactions.Transactions.Client;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Crashes are in the properties of {@code transactions}. */
class BankTest {
    @TempDir
    Path directory;

    /** Opens the bank, tries one transfer from account 0 to 1, and returns their balances. */
    private long[] transfer(int amount) throws Exception {
        try (Bank bank = Bank.open(Disk.at(directory));
                Client<Integer> client = bank.transactions().connect("test")) {
            bank.transfer(client, 0, 1, amount);
            return Arrays.copyOf(bank.balances(client), 2);
        }
    }

    @Test
    void aDayEndsInAReport() throws Exception {
        try (Bank bank = Bank.open(Disk.at(directory))) {
            String report = new BankDay(bank, entry -> {}).run(Duration.ofMillis(300), 8);
            assertTrue(report.matches("(?s)[1-9].* a second.*found 100,000 in total.*mean batch.*"), report);
        }
    }

    @Test
    void anOverdraftIsRefusedAndATornTailIsDropped() throws Exception {
        assertArrayEquals(new long[] {40, 160}, transfer(60));
        assertArrayEquals(new long[] {40, 160}, transfer(60));
        Files.write(directory.resolve("log"), new byte[] {1, 2, 3}, StandardOpenOption.APPEND);
        assertArrayEquals(new long[] {30, 170}, transfer(10));
        assertEquals(2 * Entry.BYTES, Files.size(directory.resolve("log")));
    }

    @Test
    void recoverySkipsTheRecordsOfTruncatedXids() throws Exception {
        transfer(1);
        transfer(2);
        try (CommitLog statuses = Disk.at(directory).openStatuses()) {
            statuses.truncateBefore(2);
        }
        assertArrayEquals(new long[] {93, 107}, transfer(4));
    }

    @Test
    void aDamagedLogIsRefusedAndKept() throws Exception {
        transfer(1);
        transfer(2);
        byte[] damaged = Files.readAllBytes(directory.resolve("log"));
        damaged[10] ^= 1;
        Files.write(directory.resolve("log"), damaged);
        assertTrue(
                assertThrows(IOException.class, () -> transfer(3)).getMessage().contains("damaged"));
        assertArrayEquals(damaged, Files.readAllBytes(directory.resolve("log")));
    }
}
