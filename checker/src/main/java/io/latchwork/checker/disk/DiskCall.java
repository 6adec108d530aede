package io.latchwork.checker.disk;

import io.latchwork.checker.step.Bits;
import java.io.IOException;

/**
 * What a step does to the disk or prints. The names, each file and the output are one variable each, whose
 * value is a hash of the changes so far. A sync only reads: it makes durable the changes up to the one that it sees.
 */
public sealed interface DiskCall {
    /** Such as {@code sync log}. */
    String describe();

    /** Tells it from every call that is not equal to it. */
    default long fingerprint() {
        return Bits.hash(toString());
    }

    /** A call on an open file, which {@code name} had led to. */
    sealed interface OnFile extends DiskCall {
        int file();

        String name();
    }

    /** A change to one file. */
    sealed interface FileChange extends OnFile {
        Contents applyTo(Contents before);
    }

    /** Writes at the position, or at the end if that is {@link #AT_END}. */
    record Write(int file, String name, long position, String bytes) implements FileChange {
        public static final long AT_END = -1;

        public long start(Contents before) {
            return position == AT_END ? before.length() : position;
        }

        @Override
        public Contents applyTo(Contents before) {
            return before.write(start(before), bytes);
        }

        @Override
        public String describe() {
            String what = Quoted.bytes(bytes.length(), bytes) + " to " + Quoted.name(name);
            return position == AT_END ? "append " + what : "write " + what + " at " + position;
        }
    }

    /** Sets the length. Unless it {@code mayGrow}, it leaves a shorter file alone. */
    record Resize(int file, String name, long length, boolean mayGrow) implements FileChange {
        @Override
        public Contents applyTo(Contents before) {
            return mayGrow || length < before.length() ? before.resize(length) : before;
        }

        @Override
        public String describe() {
            return (mayGrow ? "set the length of " : "truncate ") + Quoted.name(name) + " to " + length;
        }
    }

    /** A sync that fails. The system then takes the pages for clean, so no later sync writes them. */
    record FailedSync(int file, String name) implements FileChange {
        @Override
        public Contents applyTo(Contents before) {
            return before;
        }

        @Override
        public String describe() {
            return "FAULT: the sync of " + Quoted.name(name) + " fails and drops its pages";
        }
    }

    /** Makes durable the length, and the sectors of the bytes in this range. */
    record Sync(int file, String name, long from, long to) implements OnFile {
        @Override
        public String describe() {
            return (to == Long.MAX_VALUE ? "sync " : "sync that write to ") + Quoted.name(name);
        }
    }

    /** Makes durable the changes to the names in one directory. */
    record SyncDirectory(int directory, String name) implements DiskCall {
        @Override
        public String describe() {
            return "sync the directory " + Quoted.name(name);
        }
    }

    /** A change to the names. One that throws changes nothing. */
    sealed interface NameChange extends DiskCall {
        Tree.Edit editOf(Tree before) throws IOException;
    }

    /** Makes an empty file or directory. */
    record Create(Tree.Place place, boolean isDirectory) implements NameChange {
        @Override
        public Tree.Edit editOf(Tree before) throws IOException {
            return before.creation(place, isDirectory);
        }

        @Override
        public String describe() {
            return (isDirectory ? "create the directory " : "create ") + Quoted.name(place.shown());
        }
    }

    /** Gives a file another name, and takes the old one away unless it {@code keepsOld}. */
    record Rename(Tree.Place from, Tree.Place to, boolean replaces, boolean keepsOld) implements NameChange {
        @Override
        public Tree.Edit editOf(Tree before) throws IOException {
            return keepsOld ? before.link(from, to) : before.renaming(from, to, replaces);
        }

        @Override
        public String describe() {
            return (keepsOld ? "link " : "rename ") + Quoted.name(from.shown()) + " to " + Quoted.name(to.shown());
        }
    }

    /** Removes the name of a file, or an empty directory. */
    record Delete(Tree.Place place) implements NameChange {
        @Override
        public Tree.Edit editOf(Tree before) throws IOException {
            return before.deletion(place);
        }

        @Override
        public String describe() {
            return "delete " + Quoted.name(place.shown());
        }
    }

    /** One call that prints to {@code System.out}. */
    record Print(String text) implements DiskCall {
        @Override
        public String describe() {
            return "print " + Quoted.text(text);
        }
    }

    /** A call that the search makes fail. It is only there to be told. */
    record Fault(String call, String name, String how) implements DiskCall {
        @Override
        public String describe() {
            return "FAULT: the " + call + " of " + Quoted.name(name) + " " + how;
        }
    }
}
