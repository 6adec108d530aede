package io.latchwork.checker.jdk.files;

import io.latchwork.checker.disk.Contents;
import io.latchwork.checker.disk.DiskCall;
import io.latchwork.checker.disk.Image;
import io.latchwork.checker.disk.Tree;
import io.latchwork.checker.jdk.SystemCalls;
import io.latchwork.checker.runtime.Cell;
import io.latchwork.checker.runtime.DiskSteps;
import io.latchwork.checker.runtime.Hooks;
import io.latchwork.checker.runtime.Strand;
import io.latchwork.checker.step.Operation;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.FileSystemException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The disk of one run, as its threads see it while the power is on. Only one of them runs at a time. */
public final class Disk {
    static final String BROKEN = "Input/output error";
    static final String FULL = "No space left on device";

    final boolean mayFault;

    private final Image image;
    private final boolean mayCrash;
    private final Versions<Tree> names;
    private final Cell output = DiskSteps.cell(this, "output", 0);
    private final Cell fault = DiskSteps.cell(this, "fault", 0);
    private final Cell full = DiskSteps.cell(this, "full", 0);
    private final Map<Integer, Versions<Contents>> files = new HashMap<>();
    private final Map<Integer, Versions<List<FileLocks.Held>>> locks = new HashMap<>();
    private @Nullable Console console;

    private Disk(Image image, boolean mayCrash, boolean mayFault) {
        this.image = image;
        this.mayCrash = mayCrash;
        this.mayFault = mayFault;
        names = new Versions<>(DiskSteps.cell(this, "names", 0), image.tree());
    }

    /** Gives a disk to the run that is beginning on the calling thread. */
    public static void mount(Image image, boolean mayCrash, boolean mayFault) {
        Disk disk = new Disk(image, mayCrash, mayFault);
        DiskSteps.mount(disk, mayFault);
        if (mayCrash) {
            disk.console = new Console(disk, SystemCalls.console(System.out));
            Hooks.created(disk.console);
        }
    }

    /** What checked code gets for {@code System.out}, which would otherwise be {@code usual}. */
    public static PrintStream standardOutput(PrintStream usual) {
        return DiskSteps.mounted() instanceof Disk disk && disk.console != null ? disk.console : usual;
    }

    static Disk current() {
        if (DiskSteps.mounted() instanceof Disk disk) {
            return disk;
        }
        throw Strand.current().unsupported("java.nio.file.Files and other I/O");
    }

    Tree names() {
        return names.read();
    }

    /** Returns the file or directory whose name has changed. */
    int change(DiskCall.NameChange change, String call, Tree.Place place) throws IOException {
        boolean needsRoom = change instanceof DiskCall.Create;
        int way = DiskSteps.chooseFault(needsRoom ? 2 : 1);
        if (way == 1) {
            throw broken(call, place.shown());
        }
        if (way == 2) {
            fillUp(call, place.shown());
        }
        if (needsRoom && isFull()) {
            change.editOf(names()); // a name that is taken is reported as that
            throw new FileSystemException(place.shown(), null, FULL);
        }
        Tree before = names.change(change.fingerprint(), recorded(change), tree -> tree.after(change));
        return change.editOf(before).node();
    }

    Contents contents(int file) {
        return versionsOf(file).read();
    }

    /** Returns what the file held before. */
    Contents change(DiskCall.FileChange change) {
        return versionsOf(change.file()).change(change.fingerprint(), recorded(change), change::applyTo);
    }

    void sync(DiskCall.Sync sync) throws IOException {
        if (DiskSteps.chooseFault(1) == 1) {
            change(new DiskCall.FailedSync(sync.file(), sync.name()));
            throw new IOException(BROKEN);
        }
        versionsOf(sync.file()).read(sync.fingerprint(), recorded(sync));
    }

    void sync(DiskCall.SyncDirectory sync) throws IOException {
        mayFail("sync", sync.name());
        names.read(sync.fingerprint(), recorded(sync));
    }

    Versions<List<FileLocks.Held>> locksOf(int file) {
        return locks.computeIfAbsent(file, key -> new Versions<>(DiskSteps.cell(this, "locks " + file, 0), List.of()));
    }

    /** Throws, in the executions in which this is the call that fails. */
    void mayFail(String call, String name) throws IOException {
        if (DiskSteps.chooseFault(1) == 1) {
            throw broken(call, name);
        }
    }

    IOException broken(String call, String name) {
        tell(new DiskCall.Fault(call, name, "fails"));
        return new IOException(name + ": " + BROKEN);
    }

    /** From now on nothing can be created, and no file can grow. */
    void fillUp(String call, String name) {
        tell(new DiskCall.Fault(call, name, "finds the disk full"));
        DiskSteps.perform(Operation.GET_AND_SET, full, 0, 1, null);
    }

    boolean isFull() {
        return mayFault && DiskSteps.perform(Operation.READ, full, 0, 0, null) != 0;
    }

    void print(String text) {
        DiskCall print = new DiskCall.Print(text);
        DiskSteps.perform(Operation.CHANGE_DISK, output, 0, print.fingerprint(), print);
    }

    void tell(DiskCall.Fault what) {
        DiskSteps.perform(Operation.CHANGE_DISK, fault, 0, what.fingerprint(), what);
    }

    private Versions<Contents> versionsOf(int file) {
        return files.computeIfAbsent(
                file, key -> new Versions<>(DiskSteps.cell(this, "file " + file, 0), image.file(file)));
    }

    /** Nobody asks what a recovery did to its disk, so that can run without steps. */
    private @Nullable DiskCall recorded(DiskCall call) {
        return mayCrash || mayFault ? call : null;
    }
}
