package io.latchwork.cli.bench;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.latchwork.cli.Key;
import io.latchwork.cli.report.ChartFiles;
import io.latchwork.kit.Measurement;
import io.latchwork.kit.Settings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.w3c.dom.Document;

class BenchReportTest {
    @ParameterizedTest
    @CsvSource({"0.96, 1.10, 0.95 met", "0.90, 1.10, 0.95 inconclusive", "0.80, 0.94, 0.95 MISSED"})
    void aTargetIsJudgedByTheWholeInterval(double low, double high, String standing) {
        Measurement measured = new Measurement("lwlock", "case", "peer", (low + high) / 2, low, high, 0.95);
        assertEquals(standing, BenchReport.standing(measured).text());
    }

    @Test
    void anExperimentIsDrawnBesideItsPublishedFigure(@TempDir Path folder) throws Exception {
        Measurement measured = new Measurement("groupclog", "a < b", "peer", 1, 0.9, 1.1, null, 1.26, null);
        assertEquals("1.26", BenchReport.standing(measured).text());
        ChartFiles.write(
                BenchReport.of(Map.of("groupclog", new BenchRunner.Outcome(List.of(measured), null, "")), true),
                folder);
        Document chart = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(folder.resolve("d-group-update.svg").toFile());
        assertEquals("1.26", XPathFactory.newInstance().newXPath().evaluate("/svg/text[@class='published']", chart));
    }

    @Test
    void everyExperimentOfTheBenchmarksIsListed() {
        for (Key key : Key.values()) {
            Path source = Settings.checkout()
                    .resolve("benchmarks/src/test/java/io/latchwork/" + key + "/PublishedExperiment.java");
            assertEquals(Files.exists(source), Experiments.title(key.toString()).isPresent(), key.toString());
        }
    }

    @Test
    void aMissedTargetExitsZeroAndAnUnfinishedRunDoesNot() {
        List<Measurement> missed = List.of(new Measurement("lwlock", "case", "peer", 0.5, 0.4, 0.6, 0.95));
        assertEquals(
                0,
                BenchReport.of(Map.of("lwlock", new BenchRunner.Outcome(missed, null, "")), false)
                        .exitStatus());
        assertEquals(
                3,
                BenchReport.of(Map.of("lwlock", new BenchRunner.Outcome(missed, "crash", "")), false)
                        .exitStatus());
    }
}
