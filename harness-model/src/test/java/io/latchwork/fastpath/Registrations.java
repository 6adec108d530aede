package io.latchwork.fastpath;

import io.latchwork.model.Clients;
import java.util.List;

/**
 * The registry alone, with one class. Backends 0 and 1 register for the hashes 1 and 2, and backend 2 is registered and
 * idle. The words that they change are shared, and no change may undo another.
 */
public final class Registrations extends Clients {
    private static final long IDLE = 0b100;

    private final Registry<Integer> registry = new Registry<>(3, 1);
    private final List<Slots<Integer>> backends = List.of(registry.connect(0, 0, 1), registry.connect(1, 1, 1));
    private final String script;

    public Registrations(String... arguments) {
        super(arguments[0]);
        script = arguments[0];
        registry.first.register(0, IDLE);
    }

    @Override
    protected String perform(String operation) {
        if (operation.equals("deregister")) {
            registry.first.deregister(0, registry.first.registeredIn(0), IDLE);
        } else {
            int backend = Integer.parseInt(operation);
            registry.register(backends.get(backend), 0, backend + 1);
        }
        return "done";
    }

    @Override
    protected String atRest() {
        long expected = script.contains("deregister") ? 0 : IDLE;
        for (int backend = 0; backend < backends.size(); backend++) {
            if (script.contains(Integer.toString(backend))) {
                expected |= 1L << backend;
                require(registry.mayHave(0, backend + 1), "Registered: the filter has lost a hash");
            }
        }
        require(registry.first.registeredIn(0) == expected, "Registered: one change has undone another");
        return "";
    }
}
