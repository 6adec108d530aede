package io.latchwork.examples.bank;

import io.latchwork.transactions.Transactions.Client;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps a bank busy: clients transfer money, two auditors check the total, and the schema changes now and then. */
public final class BankDay {
    private static final int MAX_CLIENTS = 1000;

    private interface Chore {
        void run(Client<Integer> client) throws Exception;
    }

    private final Bank bank;
    private final Consumer<Entry> acknowledge;
    private final CountDownLatch closingTime = new CountDownLatch(1);
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private final LongAdder transfers = new LongAdder();
    private final LongAdder refusals = new LongAdder();
    private final LongAdder audits = new LongAdder();
    private final LongAdder schemaChanges = new LongAdder();

    /** Each transfer is given to {@code acknowledge} once it has committed. */
    public BankDay(Bank bank, Consumer<Entry> acknowledge) {
        this.bank = bank;
        this.acknowledge = acknowledge;
    }

    public static void main(String[] arguments) throws InterruptedException {
        int seconds = number(arguments, 1, 5);
        int clients = number(arguments, 2, 64);
        if (arguments.length < 1
                || arguments.length > 3
                || arguments[0].startsWith("-")
                || seconds < 1
                || clients < 1
                || clients > MAX_CLIENTS) {
            System.err.println("usage: bank [DIRECTORY [SECONDS [CLIENTS]]], with 1 to " + MAX_CLIENTS + " clients");
            System.exit(2);
        }
        try (Bank bank = Bank.open(Disk.at(Path.of(arguments[0])))) {
            System.out.println(new BankDay(bank, entry -> {}).run(Duration.ofSeconds(seconds), clients));
        } catch (IOException e) {
            System.err.println("bank: " + e.getMessage());
            System.exit(1);
        }
    }

    private static int number(String[] arguments, int index, int otherwise) {
        if (index >= arguments.length) {
            return otherwise;
        }
        return arguments[index].matches("[0-9]{1,9}") ? Integer.parseInt(arguments[index]) : -1;
    }

    /** Runs for this long and returns a report, or stops at the first failure and throws it. */
    public String run(Duration length, int clients) throws IOException, InterruptedException {
        long start = System.nanoTime();
        List<Thread> staff = new ArrayList<>();
        for (int number = 0; number < clients; number++) {
            SplittableRandom random = new SplittableRandom(start + number);
            staff.add(hire("client " + number, 0, client -> transfer(client, random)));
        }
        staff.add(hire("auditor 1", 5, this::audit));
        staff.add(hire("auditor 2", 7, this::audit));
        staff.add(hire("administrator", 100, client -> {
            bank.changeSchema(client);
            schemaChanges.increment();
        }));
        try {
            closingTime.await(length.toNanos(), TimeUnit.NANOSECONDS);
        } finally {
            closingTime.countDown();
        }
        for (Thread thread : staff) {
            thread.join();
        }
        Throwable first = failure.get();
        if (first instanceof IOException e) {
            throw e;
        } else if (first != null) {
            throw new IllegalStateException("the bank failed: " + first, first);
        }
        return String.format(
                Locale.ROOT,
                "%,d transfers by %d clients, %,.0f a second; %,d refused%n"
                        + "%,d audits each found %,d in total; %,d schema changes%n%s",
                transfers.sum(),
                clients,
                transfers.sum() * 1e9 / (System.nanoTime() - start),
                refusals.sum(),
                audits.sum(),
                Bank.TOTAL,
                schemaChanges.sum(),
                bank.statistics());
    }

    private void transfer(Client<Integer> client, SplittableRandom random) throws Exception {
        int from = random.nextInt(Bank.ACCOUNTS);
        int to = (from + random.nextInt(1, Bank.ACCOUNTS)) % Bank.ACCOUNTS;
        Optional<Entry> entry = bank.transfer(client, from, to, random.nextInt(1, Bank.OPENING_BALANCE / 2));
        entry.ifPresent(acknowledge);
        (entry.isPresent() ? transfers : refusals).increment();
    }

    private void audit(Client<Integer> client) throws Exception {
        long[] balances = bank.balances(client);
        long total = Arrays.stream(balances).sum();
        if (total != Bank.TOTAL || Arrays.stream(balances).anyMatch(balance -> balance < 0)) {
            throw new IllegalStateException("an audit found an overdraft or a wrong total: " + total);
        }
        audits.increment();
    }

    private Thread hire(String name, int pauseMillis, Chore chore) {
        Thread thread = new Thread(() -> work(name, pauseMillis, chore), name);
        thread.start();
        return thread;
    }

    private void work(String name, int pauseMillis, Chore chore) {
        try (Client<Integer> client = bank.transactions().connect(name)) {
            do {
                chore.run(client);
            } while (!closingTime.await(pauseMillis, TimeUnit.MILLISECONDS));
        } catch (Throwable e) {
            // Once the disk has failed everyone says so, which must not hide a failure of another kind.
            failure.updateAndGet(first -> first == null || !(e instanceof IOException) ? e : first);
            closingTime.countDown();
        }
    }
}
