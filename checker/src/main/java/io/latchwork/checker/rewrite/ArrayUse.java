package io.latchwork.checker.rewrite;

import java.util.regex.Pattern;
import org.objectweb.asm.Type;

/**
 * What a method of the real JDK does with an array that it is given.
 *
 * @param fills whether it writes the part; otherwise it reads it
 * @param part which elements, in terms of the arguments {@code first} and {@code second}
 */
record ArrayUse(boolean fills, Part part, int first, int second) {
    enum Part {
        WHOLE,
        /** An offset and a length. */
        COUNTED,
        /** The first index, and the one after the last. */
        BETWEEN,
        /** An offset; the length is that of the range of text which the first two arguments give. */
        AS_LONG_AS_TEXT,
        /** From an offset, or from the start if there is none, as many elements as the result says. */
        AS_LONG_AS_RESULT,
        /** The one or two characters of the code point at an index. */
        CODE_POINT_AT,
        CODE_POINT_BEFORE,
        /** As many elements as the receiver has, and the null after them, if they fit. */
        COLLECTION
    }

    static final int NONE = -1;

    private static final Pattern TAKES_BOUNDS = Pattern.compile("java/util/(Arrays|HexFormat)");

    /** The use of the argument at {@code index}. Only the methods that {@link JdkPolicy} allows are known. */
    static ArrayUse of(String owner, String method, Type[] arguments, int index) {
        if (method.equals("getChars") || (method.equals("getBytes") && owner.equals("java/lang/String"))) {
            return new ArrayUse(true, Part.AS_LONG_AS_TEXT, index + 1, NONE);
        }
        if (owner.startsWith("java/util/Base64$") && index == 1) {
            return new ArrayUse(true, Part.AS_LONG_AS_RESULT, NONE, NONE);
        }
        if (owner.equals("java/io/InputStream") || (method.equals("digest") && arguments.length > 1)) {
            return new ArrayUse(true, Part.AS_LONG_AS_RESULT, arguments.length > 1 ? 1 : NONE, NONE);
        }
        ArrayUse special = switch (method) {
            case "toChars" -> new ArrayUse(true, Part.AS_LONG_AS_RESULT, index + 1, NONE);
            case "codePointAt" -> new ArrayUse(false, Part.CODE_POINT_AT, index + 1, NONE);
            case "codePointBefore" -> new ArrayUse(false, Part.CODE_POINT_BEFORE, index + 1, NONE);
            case "toArray" -> new ArrayUse(true, Part.COLLECTION, NONE, NONE);
            default -> null;
        };
        if (special != null) {
            return special;
        }
        boolean fills = method.equals("sort") || method.equals("nextBytes");
        int numbers = 0;
        while (index + numbers + 1 < arguments.length && arguments[index + numbers + 1].equals(Type.INT_TYPE)) {
            numbers++;
        }
        if (numbers < 2) {
            return new ArrayUse(fills, Part.WHOLE, NONE, NONE);
        }
        // One constructor of String has a high byte before the offset.
        int first = index + (numbers == 3 && method.equals("<init>") ? 2 : 1);
        return new ArrayUse(
                fills, TAKES_BOUNDS.matcher(owner).matches() ? Part.BETWEEN : Part.COUNTED, first, first + 1);
    }
}
