package io.latchwork.cli.run;

import io.latchwork.cli.Harness;
import io.latchwork.cli.Key;
import io.latchwork.kit.Request;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One run of one harness.
 *
 * @param key an algorithm's key, the canary's, or one of {@link #LIBRARY_WIDE_TESTS}
 * @param names the checks to run; none means all
 */
public record Job(Harness harness, String key, List<String> names, boolean deep, long seed) {
    /** The packages of unit tests that belong to no one algorithm. The properties harness runs them. */
    public static final List<String> LIBRARY_WIDE_TESTS = List.of("internal", "monitoring", "promises");

    public boolean isCanary() {
        return key.equals(Request.CANARY);
    }

    /** Returns whether the job runs for minutes. */
    boolean isLong() {
        return deep || (harness == Harness.MODEL && key.equals(Key.LOCKMANAGER.toString()));
    }

    /** Returns the same job for these checks alone. */
    public Job only(List<String> checks) {
        return new Job(harness, key, checks, deep, seed);
    }

    /** Joins the jobs that differ only in the checks that they name, to save starting a process for each. */
    public static List<Job> merge(List<Job> jobs) {
        Map<Job, List<String>> names = new LinkedHashMap<>();
        jobs.forEach(job -> names.computeIfAbsent(job.only(List.of()), first -> new ArrayList<>())
                .addAll(job.names));
        return names.entrySet().stream()
                .map(entry -> entry.getKey().only(entry.getValue()))
                .toList();
    }

    public String commandToRepeat(String name) {
        if (LIBRARY_WIDE_TESTS.contains(key)) {
            String tests = name.equals(JobRunner.WHOLE_JOB) ? "**/" + key + "/*Test" : name.replace('.', '#');
            return "mvn test -pl algorithms '-Dtest=" + tests + "'";
        }
        return "./latchwork check " + key + " --with " + harness
                + (name.equals(JobRunner.WHOLE_JOB) ? "" : " --only " + name) + " --seed " + seed
                + (deep ? " --deep" : "");
    }
}
