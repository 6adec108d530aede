package io.latchwork.cli.run;

import io.latchwork.cli.Harness;
import io.latchwork.kit.Request;
import java.util.List;

/**
 * One run of one harness.
 *
 * @param key an algorithm's key, or the canary's
 * @param names the checks to run; none means all
 */
public record Job(Harness harness, String key, List<String> names, boolean deep, long seed) {
    public boolean isCanary() {
        return key.equals(Request.CANARY);
    }

    /** Returns the same job for these checks alone. */
    public Job only(List<String> checks) {
        return new Job(harness, key, checks, deep, seed);
    }

    String commandToRepeat(String name) {
        return "./latchwork check " + key + " --with " + harness
                + (name.equals(JobRunner.WHOLE_JOB) ? "" : " --only " + name) + " --seed " + seed
                + (deep ? " --deep" : "");
    }
}
