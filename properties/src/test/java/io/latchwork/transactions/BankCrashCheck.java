package io.latchwork.transactions;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.examples.bank.Bank;
import io.latchwork.examples.bank.BankDay;
import io.latchwork.examples.bank.Disk;
import io.latchwork.examples.bank.Entry;
import io.latchwork.groupclog.CommitLog;
import io.latchwork.groupclog.CrashableStore;
import io.latchwork.groupclog.XidStatus;
import io.latchwork.groupcommit.CrashableLog;
import io.latchwork.groupcommit.LogFile;
import io.latchwork.kit.Checked;
import io.latchwork.kit.Settings;
import io.latchwork.kit.Verdict;
import io.latchwork.transactions.Transactions.Client;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Crashes the bank of the examples again and again. Each run starts from what the crash before it left. */
class BankCrashCheck {
    private static final int CLIENTS = 16;
    private static final int CRASHES_PER_BANK = 10;
    private static final Duration LONGER_THAN_ANY_RUN = Duration.ofMinutes(1);
    private static final Pattern ACKNOWLEDGED =
            Pattern.compile("Entry\\[xid=(\\d+), from=(\\d+), to=(\\d+), amount=(\\d+)]");
    private static final int KILLED = 128 + 9;

    private final Random random = new Random(Settings.seed());
    private long acknowledgedInAll;

    /** The process that is killed. It prints each transfer as it is acknowledged. */
    static final class Victim {
        public static void main(String[] arguments) throws Exception {
            try (Bank bank = Bank.open(Disk.at(Path.of(arguments[0])))) {
                new BankDay(bank, System.out::println).run(LONGER_THAN_ANY_RUN, CLIENTS);
            }
        }
    }

    private static final class SimulatedDisk implements Disk {
        final AtomicInteger callsLeft = new AtomicInteger(Integer.MAX_VALUE);
        final CrashableLog log = new CrashableLog(this::usePower);
        CrashableStore pages = new CrashableStore((page, bytes) -> usePower());

        private void usePower() throws IOException {
            if (callsLeft.getAndDecrement() <= 0) {
                throw new IOException("the power is off");
            }
        }

        @Override
        public CommitLog openStatuses() throws IOException {
            return CommitLog.builder().open(pages);
        }

        @Override
        public InputStream readLog() {
            return new ByteArrayInputStream(log.contents());
        }

        @Override
        public LogFile resumeLog(long end) {
            return log.resume(end);
        }
    }

    @Test
    void survivesBeingKilled(@TempDir Path scratch) throws Exception {
        int kills = Settings.bound(20, 500);
        for (int first = 0; first < kills; first += CRASHES_PER_BANK) {
            Path directory = scratch.resolve("bank" + first);
            List<Entry> acknowledged = new ArrayList<>();
            for (int kill = 0; kill < CRASHES_PER_BANK; kill++) {
                acknowledged.addAll(runAndKill(directory, scratch.resolve("output")));
                // On a copy, so that the next victim has to recover too.
                assertRecovers(Disk.at(copy(directory, scratch.resolve("copy" + (first + kill)))), acknowledged);
            }
            acknowledgedInAll += acknowledged.size();
        }
        passed(kills + " times kill -9");
    }

    @Test
    void survivesPowerCuts() throws Exception {
        int cuts = Settings.bound(100, 2000);
        int lossy = 0;
        for (int first = 0; first < cuts; first += CRASHES_PER_BANK) {
            SimulatedDisk disk = new SimulatedDisk();
            Collection<Entry> acknowledged = new ConcurrentLinkedQueue<>();
            for (int cut = 0; cut < CRASHES_PER_BANK; cut++) {
                BankDay day = new BankDay(Bank.open(disk), acknowledged::add);
                disk.callsLeft.set(random.nextInt(400));
                assertThrows(IOException.class, () -> day.run(LONGER_THAN_ANY_RUN, CLIENTS));
                lossy += disk.log.cutPower(random) ? 1 : 0;
                disk.pages = disk.pages.afterPowerCut(random);
                disk.callsLeft.set(Integer.MAX_VALUE);
                assertRecovers(disk, acknowledged);
            }
            acknowledgedInAll += acknowledged.size();
        }
        assertTrue(lossy > 0, "no cut lost or tore a write");
        passed(cuts + " simulated power cuts, of which " + lossy + " lost or tore writes");
    }

    private List<Entry> runAndKill(Path directory, Path output) throws Exception {
        Process victim = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:-UsePerfData", // whose file a killed process would leave behind
                        "-cp",
                        System.getProperty("java.class.path"),
                        Victim.class.getName(),
                        directory.toString())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            boolean duringStartUp = random.nextInt(5) == 0;
            while (!duringStartUp && Files.size(output) == 0 && victim.isAlive()) {
                Thread.sleep(5);
            }
            Thread.sleep(random.nextInt(300));
        } finally {
            victim.destroyForcibly();
        }
        int status = victim.waitFor();
        String printed = Files.readString(output);
        assertEquals(
                KILLED,
                status,
                () -> ACKNOWLEDGED.matcher(printed).replaceAll("").strip());
        return ACKNOWLEDGED
                .matcher(printed)
                .results()
                .map(line -> new Entry(
                        Long.parseLong(line.group(1)),
                        Integer.parseInt(line.group(2)),
                        Integer.parseInt(line.group(3)),
                        Integer.parseInt(line.group(4))))
                .toList();
    }

    private static void assertRecovers(Disk disk, Collection<Entry> acknowledged) throws Exception {
        Set<Entry> logged = new HashSet<>();
        long[] expected = new long[Bank.ACCOUNTS];
        Arrays.fill(expected, Bank.OPENING_BALANCE);
        try (InputStream log = disk.readLog()) {
            for (Optional<Entry> next = Entry.read(log); next.isPresent(); next = Entry.read(log)) {
                logged.add(next.get());
                expected[next.get().from()] -= next.get().amount();
                expected[next.get().to()] += next.get().amount();
            }
        }
        acknowledged.forEach(entry -> assertTrue(logged.contains(entry), () -> "DurableFirst: lost " + entry));
        try (Bank bank = Bank.open(disk);
                Client<Integer> client = bank.transactions().connect("inspector")) {
            for (Entry entry : acknowledged) {
                assertEquals(XidStatus.COMMITTED, bank.transactions().status(entry.xid()), entry::toString);
            }
            long[] balances = bank.balances(client);
            assertArrayEquals(expected, balances);
            assertEquals(Bank.TOTAL, Arrays.stream(balances).sum());
            assertTrue(Arrays.stream(balances).allMatch(balance -> balance >= 0), "money was spent twice");
        }
    }

    private static Path copy(Path from, Path to) throws IOException {
        if (Files.exists(from)) {
            try (var files = Files.walk(from)) {
                for (Path file : files.toList()) {
                    Files.copy(file, to.resolve(from.relativize(file)));
                }
            }
        }
        return to;
    }

    private void passed(String crashes) {
        assertTrue(acknowledgedInAll > 0, "no transfer was acknowledged");
        Checked.within(
                Verdict.SAMPLED,
                String.format(
                        Locale.ROOT,
                        "%s; %d clients, %,d acknowledged transfers, seed %d",
                        crashes,
                        CLIENTS,
                        acknowledgedInAll,
                        Settings.seed()));
    }
}
