package io.latchwork.checker.orderings;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The class files of another loader with some accesses weakened. It is for the checker to read, and loads no class. */
public final class WeakenedClasses extends ClassLoader {
    /** The {@linkplain Weakening#key keys} of weakenings, with commas between them, for every exploration of this JVM. */
    public static final String PROPERTY = "latchwork.weaken";

    private static final int MAX_DESCRIBED = 3;

    /** The checker keeps its rewritten classes only as long as it is given the same loader. */
    private static final Map<ClassLoader, ClassLoader> BY_PROPERTY = new ConcurrentHashMap<>();

    private final List<Weakening> weakenings;
    private final Map<String, byte[]> changed;

    /** No two of the weakenings may be of the same access. */
    public WeakenedClasses(ClassLoader original, List<Weakening> weakenings) {
        super(original);
        this.weakenings = List.copyOf(weakenings);
        this.changed = Weakener.apply(weakenings, ClassSource.of(original));
    }

    /** Throws {@link IllegalArgumentException} if the classes have no weakening with one of the keys. */
    public static ClassLoader withKeys(ClassLoader original, List<String> keys) {
        ClassSource classes = ClassSource.of(original);
        List<Weakening> weakenings =
                keys.stream().map(key -> Weakening.find(key, classes)).toList();
        return keys.isEmpty() ? original : new WeakenedClasses(original, weakenings);
    }

    /** The loader itself, unless {@link #PROPERTY} is set. */
    public static ClassLoader asPropertySays(ClassLoader original) {
        String keys = System.getProperty(PROPERTY, "");
        return keys.isEmpty() || original instanceof WeakenedClasses
                ? original
                : BY_PROPERTY.computeIfAbsent(original, first -> withKeys(original, List.of(keys.split(","))));
    }

    public static List<String> keysOf(ClassLoader classFiles) {
        return classFiles instanceof WeakenedClasses weakened
                ? weakened.weakenings.stream().map(Weakening::key).toList()
                : List.of();
    }

    /** For the bounds. */
    public String describe() {
        if (weakenings.isEmpty()) {
            return "orderings as written";
        }
        return weakenings.size() > MAX_DESCRIBED
                ? weakenings.size() + " orderings weakened"
                : "orderings weakened: "
                        + String.join(
                                ", ",
                                weakenings.stream().map(Weakening::description).toList());
    }

    @Override
    public @Nullable InputStream getResourceAsStream(String name) {
        byte[] weakened = changed.get(name.replaceFirst("\\.class$", ""));
        return weakened != null
                ? new ByteArrayInputStream(weakened)
                : getParent().getResourceAsStream(name);
    }
}
