package io.latchwork.wal;

import static io.latchwork.lwlock.CarrierSweep.TIMEOUT;

import io.latchwork.lwlock.CarrierSweep;
import io.latchwork.lwlock.CarrierSweep.Form;
import io.latchwork.lwlock.CarrierSweep.Subject;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The buffer is full and a flush is running. A D waits for that flush, an a appends and commits, and a c closes. */
class CarrierSweepTest {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void nobodyWaitsForACarrier(boolean flushFails) {
        CarrierSweep.run("Dac", sweep -> new Writers(sweep, flushFails));
    }

    private static final class Writers implements Subject, Device, LogBuffer.Room {
        private static final int RECORD = 4;
        private static final int FULL = 2 * (Frames.HEADER_BYTES + RECORD);

        private final CarrierSweep sweep;
        private final boolean flushFails;
        private final LogBuffer buffer;
        private final Flushes flushes;
        private boolean closed;

        Writers(CarrierSweep sweep, boolean flushFails) {
            this.sweep = sweep;
            this.flushFails = flushFails;
            buffer = new LogBuffer(0, FULL + RECORD, 2, new Frames(7, 1), sweep);
            flushes = new Flushes(buffer, this, () -> {}, "memory", sweep);
        }

        @Override
        public void hold() throws Exception {
            append();
            call('a', Form.PLAIN);
        }

        @Override
        public void call(char kind, Form form) throws Exception {
            try {
                if (kind == 'a') {
                    awaitDrained(append());
                } else if (kind == 'c') {
                    closed = true;
                    flushes.finish(buffer.seal());
                } else {
                    flushes.await(FULL, TIMEOUT);
                }
            } catch (IOException | IllegalStateException e) {
                if (!(e instanceof IOException ? flushFails : closed)) {
                    throw e;
                }
            }
        }

        private long append() throws IOException {
            return buffer.insert(new byte[RECORD], 0, RECORD, this);
        }

        @Override
        public void write(long position, byte[] bytes, int offset, int length) throws IOException {
            if (position == 0) {
                sweep.pause();
            }
            if (flushFails) {
                throw new IOException("injected");
            }
        }

        @Override
        public void sync(long end) {}

        @Override
        public void awaitDrained(long position) throws IOException {
            flushes.commit().awaitDurable(position);
        }

        @Override
        public void provide(long end) {}
    }
}
