package dev.larder.benchmarks.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.within;

import dev.larder.benchmarks.harness.Results.Line;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.xml.sax.InputSource;

class ReportingTest {
    private static final Line GET = new Line("get", 1);
    private static final Line PUT = new Line("put", 1);

    private final Results results = new Results();
    private final Comparison comparison = new Comparison(results, "us", List.of("one", "other"));

    @TempDir
    Path folder;

    @Test
    void ratioIsToTheFastestRivalOfEachLine() {
        add(GET, 80, 10, 5);
        add(PUT, 4, 1, 8);
        results.add(GET, "limit", rate(1_000));

        assertThat(comparison.ratio(GET)).isEqualTo(8);
        assertThat(comparison.lowestRatio()).isEqualTo(0.5);
        assertThat(comparison.geometricMean()).isCloseTo(2, within(1e-9));
    }

    @Test
    void lineThatWasNotMeasuredMeetsNoTarget() {
        add(GET, 80, 10, 5);
        add(PUT, Double.NaN, 1, 8);

        assertThat(Figures.atLeast(comparison.geometricMean(), 2)).isEqualTo("not measured");
    }

    @Test
    void tableReplacesItsOwnPlaceAndNothingElse() throws IOException {
        String other = "<!-- table: other -->\nkept\n<!-- end table -->\n";
        Path file = Files.writeString(
                folder.resolve("page.md"), "Text\n<!-- table: own -->\nold\n<!-- end table -->\n" + other);

        new Document(file).fill("own", "Own", "new");

        assertThat(file).hasContent("Text\n<!-- table: own -->\n\nnew\n\n<!-- end table -->\n" + other);
    }

    @Test
    void placeWithoutAnEndLeavesThePageAsItWas() throws IOException {
        String page = "<!-- table: own -->\nText\n<!-- table: other -->\n<!-- end table -->\n";
        Path file = Files.writeString(folder.resolve("page.md"), page);

        assertThatIOException().isThrownBy(() -> new Document(file).fill("own", "Own", "new"));

        assertThat(file).hasContent(page);
    }

    @Test
    void chartIsWellFormedAndLeavesOutWhatWasNotMeasured() throws Exception {
        Chart chart = new Chart("a < b", List.of(new Chart.Bar("get & put", 3), new Chart.Bar("failed", Double.NaN)));

        String text = DocumentBuilderFactory.newDefaultInstance()
                .newDocumentBuilder()
                .parse(new InputSource(new StringReader(chart.svg())))
                .getDocumentElement()
                .getTextContent();

        assertThat(text).contains("a < b", "get & put", "3.00x").doesNotContain("failed");
    }

    private void add(Line line, double us, double one, double other) {
        results.add(line, "us", rate(us));
        results.add(line, "one", rate(one));
        results.add(line, "other", rate(other));
    }

    private static Measurement rate(double perSecond) {
        return new Measurement(perSecond, 0, 0, Double.NaN);
    }
}
