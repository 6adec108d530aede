package io.latchwork.groupclog;

import io.latchwork.internal.Directories;
import io.latchwork.model.DiskClients;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/**
 * Threads that use a {@link PageStore} alone, with pages of eight bytes. {@code write:12} writes page 1 with two
 * statuses, and {@code read:12} insists on finding them. {@code durable:12} says that the syncs so far cover that.
 */
public final class StoreClients extends DiskClients {
    private static final Path DIRECTORY = Path.of("xact");
    private static final Path HORIZON = DIRECTORY.resolve(HorizonFile.NAME);
    private static final int PAGE_BYTES = 8;

    private PageStore store;
    private boolean syncFailed;

    public StoreClients(String... arguments) {
        super(arguments);
    }

    @Override
    protected String perform(String verb, String digits) throws IOException {
        int number = digits.isEmpty() ? 0 : Integer.parseInt(digits);
        if (syncFailed) { // that is final
            return "skipped";
        }
        switch (verb) {
            case "memory" -> store = PageStore.inMemory();
            case "mkdir" -> Files.createDirectory(DIRECTORY);
            case "open" -> open();
            case "visit" -> DirectoryStore.open(DIRECTORY, true, PAGE_BYTES).close();
            case "close" -> close();
            case "write" -> store.write(number / 10, pageWith(number % 10));
            case "read" -> require(Arrays.equals(read(store, number / 10), pageWith(number % 10)), "a wrong page");
            case "last" -> require(store.lastPage() >= number, "the last page is missed");
            case "discard" -> store.discardBefore(number);
            case "sync" -> sync();
            case "durable" -> promise("durable " + digits);
            case "horizon" -> {
                store.saveHorizon(number);
                promise("horizon " + number);
            }
            case "die-in-first-open" -> { // as a process does that is killed before it syncs the file's name
                DirectoryStore.open(DIRECTORY, PAGE_BYTES).close();
                Files.delete(HORIZON);
                Directories.sync(DIRECTORY);
                Files.createFile(HORIZON);
            }
            default -> throw new UnsupportedOperationException(verb);
        }
        return verb;
    }

    @Override
    protected void recover(List<String[]> promises) throws IOException {
        PageStore found = DirectoryStore.open(DIRECTORY, PAGE_BYTES);
        for (long page = 0; page <= found.lastPage(); page++) {
            read(found, page); // throws if the list claims more than is there
        }
        for (String[] promise : promises) {
            int number = Integer.parseInt(promise[1]);
            if (promise[0].equals("horizon")) {
                require(found.horizon() >= number, "a saved horizon is lost");
            } else if (promise[0].equals("durable")) {
                require(Arrays.equals(read(found, number / 10), pageWith(number % 10)), "a synced page is lost");
            }
        }
    }

    private void open() throws IOException {
        try {
            store = DirectoryStore.open(DIRECTORY, PAGE_BYTES);
        } catch (IOException e) {
            requireNothingClaimed();
            throw e;
        }
    }

    private void close() throws IOException {
        try {
            store.close();
        } finally {
            requireNothingClaimed();
        }
    }

    private static void requireNothingClaimed() {
        for (String name : System.getProperties().stringPropertyNames()) {
            require(!name.startsWith("io.latchwork.open."), "a file is still guarded");
        }
    }

    private void sync() throws IOException {
        try {
            store.sync();
        } catch (IOException e) {
            syncFailed = true;
            throw e;
        }
    }

    private static byte[] read(PageStore store, long page) throws IOException {
        byte[] bytes = new byte[PAGE_BYTES];
        store.read(page, bytes);
        return bytes;
    }

    private static byte[] pageWith(int statuses) {
        byte[] bytes = new byte[PAGE_BYTES];
        Arrays.fill(bytes, 0, statuses, (byte) 1);
        return bytes;
    }
}
