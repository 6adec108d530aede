package io.latchwork.kit;

/**
 * What the command asks of a {@link WarmHarness}: to run one check on one build of the library.
 *
 * @param name the check, or {@link #LIST} to learn which checks the key has
 * @param library the folder of the library's classes
 * @param version orders with the same folder and version share the classes that were loaded for the first of them
 * @param sleepSeconds the check is abandoned once all of its threads have slept for this long
 * @param workSeconds it is also abandoned once its threads have used this much processor time
 */
public record Order(String key, String name, String library, long version, double sleepSeconds, double workSeconds) {
    public static final String LIST = "";
}
