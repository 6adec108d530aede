package io.latchwork.checker.substitute;

import io.latchwork.checker.jdk.LoaderCalls;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the providers that the class path lists under {@code META-INF/services}. Modules provide none.
 *
 * @param <S> the service
 */
public final class ServiceLoader<S> implements Iterable<S> {
    /**
     * As in the JDK.
     *
     * @param <S> the service
     */
    public interface Provider<S> extends Supplier<S> {
        Class<? extends S> type();
    }

    private record Listed<S>(Class<S> service, String name) implements Provider<S> {
        @Override
        public Class<? extends S> type() {
            try {
                return Class.forName(name, false, ClassLoader.getSystemClassLoader())
                        .asSubclass(service);
            } catch (ClassNotFoundException | ClassCastException e) {
                throw new ServiceConfigurationError(service.getName() + ": cannot use the provider " + name, e);
            }
        }

        @Override
        public S get() {
            try {
                return type().getConstructor().newInstance();
            } catch (ReflectiveOperationException e) {
                throw new ServiceConfigurationError(service.getName() + ": cannot make the provider " + name, e);
            }
        }
    }

    private final List<Provider<S>> providers = new ArrayList<>();
    private final List<S> made = new ArrayList<>();

    private ServiceLoader(Class<S> service) {
        for (String name : LoaderCalls.providersOf(service)) {
            providers.add(new Listed<>(service, name));
        }
    }

    public static <S> ServiceLoader<S> load(Class<S> service) {
        return new ServiceLoader<>(service);
    }

    public static <S> ServiceLoader<S> load(Class<S> service, @Nullable ClassLoader loader) {
        return load(service);
    }

    public Stream<Provider<S>> stream() {
        return providers.stream();
    }

    public Optional<S> findFirst() {
        return providers.isEmpty() ? Optional.empty() : Optional.of(iterator().next());
    }

    public void reload() {
        made.clear();
    }

    @Override
    public Iterator<S> iterator() {
        return new Iterator<>() {
            private int index;

            @Override
            public boolean hasNext() {
                return index < providers.size();
            }

            @Override
            public S next() {
                if (!hasNext()) {
                    throw new NoSuchElementException();
                }
                if (index == made.size()) {
                    try {
                        made.add(providers.get(index).get());
                    } catch (ServiceConfigurationError e) {
                        providers.remove(index); // the next call goes on to the next provider
                        throw e;
                    }
                }
                return made.get(index++);
            }
        };
    }
}
