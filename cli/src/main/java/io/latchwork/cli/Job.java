package io.latchwork.cli;

import io.latchwork.kit.Request;
import java.util.List;

/**
 * One run of one harness.
 *
 * @param key an algorithm's key, or the canary's
 * @param names the checks to run; none means all
 */
record Job(Harness harness, String key, List<String> names, boolean deep, long seed) {
    boolean isCanary() {
        return key.equals(Request.CANARY);
    }

    String commandToRepeat(String name) {
        return "./latchwork check " + key + " --with " + harness
                + (name.equals(JobRunner.WHOLE_JOB) ? "" : " --only " + name) + " --seed " + seed
                + (deep ? " --deep" : "");
    }
}
