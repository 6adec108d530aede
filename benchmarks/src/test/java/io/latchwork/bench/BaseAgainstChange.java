package io.latchwork.bench;

import io.latchwork.kit.JsonLines;
import io.latchwork.kit.Measurement;
import io.latchwork.kit.Request;
import io.latchwork.kit.Settings;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.openjdk.jmh.runner.RunnerException;

/**
 * Runs a key's watched trials on the library of a change, of its base, and of its base again as a control. The three
 * take turns to go first, each in a new fork. For each trial it reports the change and then the control, over the base.
 */
public final class BaseAgainstChange {
    private static final int ROUNDS = 6;
    private static final String CLASS_PATH = "java.class.path";

    private BaseAgainstChange() {}

    public static void main(String[] arguments) throws ReflectiveOperationException, RunnerException {
        Request request = Request.parse(arguments);
        JsonLines<Measurement> results = new JsonLines<>(request.resultFile(), Measurement.class);
        String base = System.getProperty(Settings.BASE_CLASS_PATH);
        List<String> sides = List.of(base, System.getProperty(CLASS_PATH), base);
        for (Trial trial : Suite.of(request).watched()) {
            double[][] scores = new double[sides.size()][ROUNDS];
            for (int round = 0; round < ROUNDS; round++) {
                for (int turn = 0; turn < sides.size(); turn++) {
                    int side = (round + turn) % sides.size();
                    scores[side][round] =
                            score(trial, sides.get(side), sides.get(side).equals(base));
                }
            }
            results.append(measurement(request, trial, "the base", Ratios.of(scores[1], scores[0])));
            results.append(measurement(request, trial, "the base, for the control", Ratios.of(scores[2], scores[0])));
        }
    }

    private static double score(Trial trial, String classPath, boolean isBase) throws RunnerException {
        // JMH gives a fork the class path that it finds here.
        System.setProperty(CLASS_PATH, classPath);
        try {
            return Bench.score(Bench.fork(trial));
        } catch (RunnerException e) {
            StringWriter trace = new StringWriter();
            e.printStackTrace(new PrintWriter(trace));
            if (isBase && trace.toString().matches("(?s).*(NoSuchMethod|NoSuchField|NoClassDefFound)Error.*")) {
                throw new RunnerException(Measurement.BASE_LACKS_CODE);
            }
            throw e;
        }
    }

    private static Measurement measurement(Request request, Trial trial, String peer, Ratios ratios) {
        String name = trial.method() + ", " + trial.threads() + (trial.threads() == 1 ? " thread" : " threads")
                + new TreeMap<>(trial.parameters())
                        .entrySet().stream().map(entry -> ", " + entry).collect(Collectors.joining());
        double ratio = ratios.estimate();
        return new Measurement(
                request.key(), name, peer, ratio, ratio / ratios.margin(), ratio * ratios.margin(), null);
    }
}
