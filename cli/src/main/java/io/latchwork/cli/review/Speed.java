package io.latchwork.cli.review;

import io.latchwork.kit.Measurement;
import java.util.ArrayList;
import java.util.List;

/**
 * The speed of a change over that of its base in one case, and of the base over itself as a control. Each has its 95%
 * interval. This is how it appears in JSON.
 */
record Speed(
        String key,
        String name,
        Result result,
        double ratio,
        double low,
        double high,
        double control,
        double controlLow,
        double controlHigh) {
    /** Moving code about changes its speed by this much, in every fork alike. */
    private static final double LEAST_DIFFERENCE = 1.02;

    enum Result {
        FASTER,
        SLOWER,
        INCONCLUSIVE
    }

    /** Reads measurements that come in pairs: the change, and then its control. */
    static List<Speed> fromPairs(List<Measurement> measurements) {
        List<Speed> speeds = new ArrayList<>();
        for (int index = 0; index + 1 < measurements.size(); index += 2) {
            Measurement change = measurements.get(index);
            Measurement control = measurements.get(index + 1);
            speeds.add(new Speed(
                    change.key(),
                    change.name(),
                    judge(change, control),
                    change.ratio(),
                    change.low(),
                    change.high(),
                    control.ratio(),
                    control.low(),
                    control.high()));
        }
        return speeds;
    }

    /** A difference counts only if the control shows none, and if the two intervals do not meet. */
    private static Result judge(Measurement change, Measurement control) {
        if (control.low() > 1 || control.high() < 1) {
            return Result.INCONCLUSIVE;
        }
        if (change.low() > Math.max(LEAST_DIFFERENCE, control.high())) {
            return Result.FASTER;
        }
        return change.high() < Math.min(1 / LEAST_DIFFERENCE, control.low()) ? Result.SLOWER : Result.INCONCLUSIVE;
    }
}
