package io.latchwork.groupcommit;

import io.latchwork.bench.SimulatedDevice;
import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Each thread is a client that commits again as soon as its last commit is durable. */
@State(Scope.Benchmark)
public class SimulatedDeviceBenchmark {
    @Param("40000")
    public int syncMicros;

    @Param({"true", "false"})
    public boolean adaptive;

    private SimulatedDevice device;
    private GroupCommit commit;

    @Setup
    public void setUp() {
        device = new SimulatedDevice(syncMicros);
        GroupCommit.Builder builder = GroupCommit.builder(upTo -> device.sync());
        commit = (adaptive ? builder : builder.noDelay()).build();
    }

    @Benchmark
    public void commit() throws IOException {
        commit.awaitDurable(device.append());
    }
}
