package io.latchwork.checker.rewrite;

import io.latchwork.checker.jdk.Clocks;
import io.latchwork.checker.jdk.Seeds;
import java.util.Set;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.MethodInsnNode;

/** Turns a call that would take a seed or the time from the machine into its twin that is given one. */
final class ImplicitArguments {
    private static final Set<String> SEEDED = Set.of("java/util/Random", "java/util/SplittableRandom");

    private ImplicitArguments() {}

    static void supply(InsnList instructions, MethodInsnNode call) {
        boolean isBareConstructor = call.name.equals("<init>") && call.desc.equals("()V");
        boolean isNow = call.name.equals("now") && call.owner.startsWith("java/time/");
        Code code = new Code();
        if (isBareConstructor && SEEDED.contains(call.owner)) {
            code.call(Seeds.class, "next");
        } else if (isBareConstructor && call.owner.equals("java/util/Date")) {
            code.call(Clocks.class, "currentTimeMillis");
        } else if (isNow && call.desc.startsWith("()")) {
            code.call(Clocks.class, "inDefaultZone");
        } else if (isNow && call.desc.startsWith("(Ljava/time/ZoneId;)")) {
            code.call(Clocks.class, "inZone");
        } else {
            return;
        }
        instructions.insertBefore(call, code.list);
        call.desc = (isNow ? "(Ljava/time/Clock;)" : "(J)") + Type.getReturnType(call.desc);
    }
}
