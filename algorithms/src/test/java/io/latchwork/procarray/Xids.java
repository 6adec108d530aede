package io.latchwork.procarray;

import java.lang.reflect.Field;

/** Puts billions of xids between two transactions, which would take minutes by assigning them. */
public final class Xids {
    private Xids() {}

    /** Leaves the array as if other transactions had used and ended every xid below this one. */
    public static void useUpTo(ProcArray array, long next) {
        try (ProcArray.Member last = array.connect()) {
            Field nextXid = ProcArray.class.getDeclaredField("nextXid");
            nextXid.setAccessible(true);
            nextXid.setLong(array, next - 1);
            last.xid();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("the next xid is kept elsewhere", e);
        }
    }
}
