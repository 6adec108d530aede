package io.latchwork.wal;

import io.latchwork.internal.Parker;
import io.latchwork.model.Clients;
import java.io.IOException;

/** The two steps of closing a log that meet other threads: sealing the buffer, and dismissing the couriers. */
public final class Closers extends Clients implements LogBuffer.Room {
    private final LogBuffer buffer = new LogBuffer(0, 32, 1, new Frames(1, 1), Parker.system());
    private final Couriers couriers = new Couriers(Parker.system());
    private final Promise promise = new Promise(0);

    public Closers(String... arguments) {
        super(arguments[0]);
    }

    @Override
    protected String perform(String operation) throws IOException {
        switch (operation) {
            case "append" -> {
                return append() ? "appended" : "refused";
            }
            case "seal" -> {
                long end = buffer.seal();
                require(!append() && buffer.end() == end, "Prefix: a record is accepted after the seal");
            }
            case "hire" -> couriers.hireTheFirst();
            case "deliver" -> {
                Promise.Queue settled = new Promise.Queue();
                settled.add(promise);
                couriers.deliver(settled);
            }
            case "dismiss" -> couriers.dismiss();
            case "await" -> promise.future.join();
            default -> throw new IllegalArgumentException(operation);
        }
        return operation;
    }

    @Override
    protected String atRest() {
        return "";
    }

    private boolean append() throws IOException {
        try {
            buffer.insert(new byte[0], 0, 0, this);
            return true;
        } catch (IllegalStateException closed) {
            return false;
        }
    }

    @Override
    public void awaitDrained(long position) {
        throw new AssertionError("the buffer has room for two records");
    }

    @Override
    public void provide(long end) {}
}
