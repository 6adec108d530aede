package io.latchwork.spin;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What Spin's verifier printed. It exits 0 on a violation, and prints "errors: 0" after a partial search. */
record PanOutput(String text) {
    private static final Pattern VIOLATION = Pattern.compile(
            "^pan:\\d+: ((?:assertion violated|invalid end state|acceptance cycle|end state in claim).*?) *(\\(at depth -?\\d+\\))?$",
            Pattern.MULTILINE);
    private static final Pattern CUT_SHORT =
            Pattern.compile("max search depth too small|out of memory|-DMEMLIM bound|Search not completed|VECTORSZ.*");
    private static final Pattern STATES = Pattern.compile("([\\d.e+]+) states, stored");

    Optional<String> violation() {
        Matcher matcher = VIOLATION.matcher(text);
        return matcher.find() ? Optional.of(matcher.group(1)) : Optional.empty();
    }

    /** Returns why a search that found no violation does not count as a pass, if it does not. */
    Optional<String> shortfall() {
        Matcher cutShort = CUT_SHORT.matcher(text);
        if (cutShort.find()) {
            return Optional.of("the search was cut short: " + cutShort.group());
        }
        if (!text.contains("Full statespace search") || !text.contains("errors: 0\n")) {
            return Optional.of("the verifier did not report a full search without errors");
        }
        return states() > 1 ? Optional.empty() : Optional.of("the model did not run");
    }

    long states() {
        Matcher matcher = STATES.matcher(text);
        return matcher.find() ? (long) Double.parseDouble(matcher.group(1)) : 0;
    }
}
