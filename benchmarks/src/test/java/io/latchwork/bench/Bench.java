package io.latchwork.bench;

import io.latchwork.kit.JsonLines;
import io.latchwork.kit.Measurement;
import io.latchwork.kit.Request;
import io.latchwork.kit.Settings;
import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.apache.commons.math3.stat.StatUtils;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/** Runs one key's suite under JMH, in rounds of one fork for each side, and reports the ratios. */
public final class Bench {
    private static final String CLASS_PATH = "java.class.path";

    private final String key;
    private final JsonLines<Measurement> results;

    public Bench(Request request) {
        key = request.key();
        results = new JsonLines<>(request.resultFile(), Measurement.class);
    }

    public static void main(String[] arguments) throws ReflectiveOperationException, RunnerException {
        Request request = Request.parse(arguments);
        Suite.of(request).run(new Bench(request));
    }

    /** Makes the class of this name in the requested key's package. */
    static <T> T instance(Request request, String name, Class<T> type) throws ReflectiveOperationException {
        return Class.forName(request.packageName() + "." + name)
                .asSubclass(type)
                .getConstructor()
                .newInstance();
    }

    /** Returns the results of each trial, by round. The sides take turns to go first. {@code --deep} doubles the rounds. */
    public RunResult[][] alternate(int rounds, List<Trial> trials) throws RunnerException {
        RunResult[][] byTrial = new RunResult[trials.size()][Settings.bound(rounds, 2 * rounds)];
        for (int round = 0; round < byTrial[0].length; round++) {
            for (int turn = 0; turn < trials.size(); turn++) {
                int trial = (round + turn) % trials.size();
                byTrial[trial][round] = fork(trials.get(trial));
            }
        }
        return byTrial;
    }

    /** Returns the operations a second of each round. */
    public static double[] scores(RunResult[] rounds) {
        return Arrays.stream(rounds).mapToDouble(Bench::score).toArray();
    }

    /**
     * Returns JMH's own scores, for clients that wait on a slow device and of which none starves. Each one's own window
     * holds whole flushes, which the wall clock's does not.
     */
    public static double[] clientRates(RunResult[] rounds) {
        return Arrays.stream(rounds)
                .mapToDouble(round -> round.getPrimaryResult().getScore())
                .toArray();
    }

    /** With more threads than cores, JMH's own score cannot be trusted; see {@link WallClock}. */
    static double score(RunResult round) {
        return round.getParams().getThreads() > Threads.CORES
                ? round.getSecondaryResults().get(WallClock.LABEL).getScore()
                : round.getPrimaryResult().getScore();
    }

    public static Ratios ratios(RunResult[] ours, RunResult[] peer) {
        return Ratios.of(scores(ours), scores(peer));
    }

    /** Returns, for each round, a figure that a profiler or a counter added to the score. */
    public static double[] figures(RunResult[] rounds, String label) {
        return Arrays.stream(rounds)
                .mapToDouble(round -> round.getSecondaryResults().get(label).getScore())
                .toArray();
    }

    /** Reports a comparison. The target is the least ratio aimed for, or null. */
    public void report(String name, String peer, Ratios ratios, Double target) {
        report(name, peer, ratios, target, null, null);
    }

    /** Reports a comparison with the figures behind it. */
    public void report(String name, String peer, Ratios ratios, Double target, String detail) {
        report(name, peer, ratios, target, null, detail);
    }

    /** Reports a part of an experiment. The published ratio is null if none was given. */
    public void reportBeside(Double published, String name, String peer, Ratios ratios) {
        report(name, peer, ratios, null, published, null);
    }

    /** Reports how many times longer the peer waited, by a figure of {@link Waits}. So here too, above 1 is better. */
    public void reportWait(String name, String peer, double[] ours, double[] theirs, Double target) {
        report(name, peer, Ratios.of(theirs, ours), target, duration(ours) + " against " + duration(theirs));
    }

    private void report(String name, String peer, Ratios ratios, Double target, Double published, String detail) {
        double ratio = ratios.estimate();
        double margin = ratios.margin();
        results.append(
                new Measurement(key, name, peer, ratio, ratio / margin, ratio * margin, target, published, detail));
    }

    private static String duration(double[] nanos) {
        double typical = StatUtils.geometricMean(nanos);
        return typical < 1e4
                ? String.format(Locale.ROOT, "%.0f ns", typical)
                : String.format(Locale.ROOT, "%.2f ms", typical / 1e6);
    }

    static RunResult fork(Trial trial) throws RunnerException {
        ChainedOptionsBuilder options = new OptionsBuilder()
                .include("^" + Pattern.quote(trial.benchmark().getName() + "." + trial.method()) + "$")
                .threads(trial.threads())
                .forks(1)
                .addProfiler(WallClock.class)
                .addProfiler(Waits.class)
                .jvmArgs("-Xms256m", "-Xmx256m")
                .timeUnit(TimeUnit.SECONDS)
                .warmupIterations(1)
                .warmupTime(TimeValue.milliseconds(trial.millis() / 2))
                .measurementIterations(1)
                .measurementTime(TimeValue.milliseconds(trial.millis()))
                .timeout(TimeValue.minutes(1))
                .shouldFailOnError(true);
        trial.parameters().forEach((name, value) -> options.param(name, value.toString()));
        // JMH gives a fork the class path that it finds in this property.
        String ours = System.getProperty(CLASS_PATH);
        List<String> entries = new ArrayList<>(trial.otherBuilds());
        entries.add(ours);
        System.setProperty(CLASS_PATH, String.join(File.pathSeparator, entries));
        try {
            return new Runner(options.build()).runSingle();
        } finally {
            System.setProperty(CLASS_PATH, ours);
        }
    }
}
