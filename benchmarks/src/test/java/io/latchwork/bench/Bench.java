package io.latchwork.bench;

import io.latchwork.kit.JsonLines;
import io.latchwork.kit.Measurement;
import io.latchwork.kit.Request;
import io.latchwork.kit.Settings;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/** Runs one key's suite under JMH, in rounds of one fork for each side, and reports the ratios. */
public final class Bench {
    private final String key;
    private final JsonLines<Measurement> results;

    private Bench(Request request) {
        key = request.key();
        results = new JsonLines<>(request.resultFile(), Measurement.class);
    }

    public static void main(String[] arguments) throws ReflectiveOperationException, RunnerException {
        Request request = Request.parse(arguments);
        Suite.of(request).run(new Bench(request));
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

    /** With more threads than cores, JMH's own score cannot be trusted; see {@link WallClock}. */
    static double score(RunResult round) {
        return round.getParams().getThreads() > Runtime.getRuntime().availableProcessors()
                ? round.getSecondaryResults().get(WallClock.LABEL).getScore()
                : round.getPrimaryResult().getScore();
    }

    public static Ratios ratios(RunResult[] ours, RunResult[] peer) {
        return Ratios.of(scores(ours), scores(peer));
    }

    /** Reports a comparison. The target is the least ratio aimed for, or null. */
    public void report(String name, String peer, Ratios ratios, Double target) {
        double ratio = ratios.estimate();
        results.append(
                new Measurement(key, name, peer, ratio, ratio / ratios.margin(), ratio * ratios.margin(), target));
    }

    static RunResult fork(Trial trial) throws RunnerException {
        ChainedOptionsBuilder options = new OptionsBuilder()
                .include("^" + Pattern.quote(trial.benchmark().getName() + "." + trial.method()) + "$")
                .threads(trial.threads())
                .forks(1)
                .addProfiler(WallClock.class)
                .jvmArgs("-Xms256m", "-Xmx256m")
                .timeUnit(TimeUnit.SECONDS)
                .warmupIterations(1)
                .warmupTime(TimeValue.milliseconds(trial.millis() / 2))
                .measurementIterations(1)
                .measurementTime(TimeValue.milliseconds(trial.millis()))
                .timeout(TimeValue.minutes(1))
                .shouldFailOnError(true);
        trial.parameters().forEach((name, value) -> options.param(name, value.toString()));
        return new Runner(options.build()).runSingle();
    }
}
