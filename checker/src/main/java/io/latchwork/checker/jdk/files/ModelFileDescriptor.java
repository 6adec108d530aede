package io.latchwork.checker.jdk.files;

import java.io.IOException;
import java.io.SyncFailedException;

/** Stands in for {@link java.io.FileDescriptor}. */
public final class ModelFileDescriptor {
    final OpenFile file;

    ModelFileDescriptor(OpenFile file) {
        this.file = file;
    }

    public boolean valid() {
        return file.isOpen();
    }

    public void sync() throws SyncFailedException {
        try {
            file.ifOpen().sync();
        } catch (IOException e) {
            throw (SyncFailedException) new SyncFailedException("sync failed").initCause(e);
        }
    }
}
