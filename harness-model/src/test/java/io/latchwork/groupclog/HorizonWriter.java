package io.latchwork.groupclog;

import io.latchwork.groupclog.HorizonFile.Run;
import io.latchwork.internal.Directories;
import io.latchwork.model.DiskClients;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * One thread that uses a {@link HorizonFile} alone. {@code open:1} starts from a file of version 1, and {@code open} from
 * an empty one. {@code write:2} raises the horizon and saves a new list of two runs.
 */
public final class HorizonWriter extends DiskClients {
    private static final Path PATH = Path.of("horizon");

    private HorizonFile file;
    private int writes;

    public HorizonWriter(String... arguments) {
        super(arguments);
    }

    @Override
    protected String perform(String verb, String number) throws IOException {
        if (verb.equals("open")) {
            byte[] bytes = number.isEmpty() ? new byte[0] : version1();
            Files.write(PATH, bytes, StandardOpenOption.CREATE, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
            Directories.sync(Path.of("."));
            file = HorizonFile.open(PATH, false);
            promise("saved 0 0");
        } else if (verb.equals("write")) {
            writes++;
            promise("tries " + writes + " " + number);
            file.write(writes, listOf(writes, Integer.parseInt(number)));
            promise("saved " + writes + " " + number);
        } else {
            require(file.isEmpty() || file.isIntact(), "its own failed write passes for another's");
        }
        return verb;
    }

    @Override
    protected void recover(List<String[]> promises) throws IOException {
        List<List<?>> allowed = new ArrayList<>();
        boolean hadHeader = false;
        for (String[] promise : promises) {
            long horizon = Long.parseLong(promise[1]);
            if (promise[0].equals("saved")) {
                allowed.clear();
                hadHeader = horizon > 0;
            } else if (!hadHeader) { // the first header comes before its list
                allowed.add(List.of(horizon, List.of()));
            }
            allowed.add(List.of(horizon, listOf((int) horizon, Integer.parseInt(promise[2]))));
        }
        if (!promises.isEmpty()) {
            HorizonFile found = HorizonFile.open(PATH, false);
            require(allowed.contains(List.of(found.horizon(), found.runs())), "it has neither old nor new contents");
        }
    }

    private static List<Run> listOf(int write, int runs) {
        return Collections.nCopies(runs, new Run(0, 1, write));
    }

    private static byte[] version1() {
        byte[] bytes = {'L', 'W', 'C', 'L', 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0};
        CRC32C checksum = new CRC32C();
        checksum.update(bytes, 0, 16);
        ByteBuffer.wrap(bytes).putInt(16, (int) checksum.getValue());
        return bytes;
    }
}
