package dev.larder.benchmarks.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandTest {
    @Test
    void chosenRowIsMeasuredInItsOwnJvmAndWrittenOut(@TempDir Path folder) throws Exception {
        Options options = Options.parse(
                "core",
                "--rows",
                "eternal: get",
                "--providers",
                "larder",
                "--threads",
                "2",
                "--millis",
                "5",
                "--warmups",
                "1",
                "--iterations",
                "1",
                "--output",
                folder.toString());

        assertThat(Bench.run(options)).isTrue();

        assertThat(folder.resolve("results.md"))
                .content()
                .containsPattern("\\| eternal: get \\| +2 \\| +[\\d.]+ \\|")
                .doesNotContain("eternal: put");
    }

    @Test
    void rowsOfEachSuiteHaveNamesOfTheirOwn() throws Exception {
        assertThat(Suites.names()).contains("core", "features", "memory", "stalls", "survey", "traces");
        for (String suite : Suites.names()) {
            assertThat(Suites.create(suite).rows()).extracting(Row::name).doesNotHaveDuplicates();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "cor, cor is neither",
        "core --rows, --rows needs",
        "core --threads 0, --threads takes",
        "--millis 5, suite"
    })
    void badArgumentIsNamed(String arguments, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Options.parse(arguments.split(" ")))
                .withMessageContaining(message);
    }
}
