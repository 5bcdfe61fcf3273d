package dev.larder.examples.disk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WarmRestartTest {
    @TempDir
    Path directory;

    @Test
    void theSecondRunOnTheModulePathRendersNothing() throws IOException {
        assertThat(run()).contains("Served 1000 thumbnails (20 MB), and rendered 1000.");
        assertThat(run()).contains("Served 1000 thumbnails (20 MB), and rendered 0.");
    }

    private String run() throws IOException {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "--module-path",
                        System.getProperty("jdk.module.path"),
                        "--module",
                        "dev.larder.examples.disk/" + WarmRestart.class.getName(),
                        directory.toString())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.onExit().join().exitValue()).as(output).isZero();
        return output;
    }
}
