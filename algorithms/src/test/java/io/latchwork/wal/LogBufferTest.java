package io.latchwork.wal;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.latchwork.internal.Parker;
import io.latchwork.testing.Background;
import java.lang.reflect.Proxy;
import org.junit.jupiter.api.Test;

class LogBufferTest {
    @Test
    void anInsertionThatIsWholeSucceedsThoughWakingTheFlusherRunsOutOfMemory() throws Exception {
        Parker struck = (Parker) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Parker.class}, (proxy, method, arguments) -> {
                    Object result = method.invoke(Parker.system(), arguments);
                    if (method.getName().equals("unpark")) {
                        throw new OutOfMemoryError("planted");
                    }
                    return result;
                });
        LogBuffer buffer = new LogBuffer(0, 64, 1, new Frames(1, 1), struck);
        Background<Long> flusher =
                Background.call(() -> buffer.drain(1, idle(Device.class))).asleep();
        assertEquals(17, buffer.insert(new byte[1], 0, 1, idle(LogBuffer.Room.class)));
        assertEquals(17, flusher.result());
    }

    static <T> T idle(Class<T> type) {
        return type.cast(
                Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, given) -> null));
    }
}
