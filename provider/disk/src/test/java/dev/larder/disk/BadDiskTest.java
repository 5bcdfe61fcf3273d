package dev.larder.disk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import javax.cache.CacheException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@Timeout(300)
class BadDiskTest extends DiskFixture {
    private Child opened() throws IOException {
        Child child = new Child(List.of(), Puppet.class, directory);
        assertThat(child.ask("open")).isEqualTo("done");
        assertThat(List.of(child.ask("put a 1"), child.ask("put b 2"))).containsOnly("done");
        return child;
    }

    @Test
    void aSecondProcessIsRefusedUntilTheFirstHasDied() throws IOException {
        try (Child first = opened()) {
            assertThatExceptionOfType(CacheException.class)
                    .isThrownBy(() -> open(onDisk()))
                    .withMessageContainingAll(NAME, "another process", "disk.directory");
            assertThat(first.ask("put c 3")).isEqualTo("done");
        }

        assertThat(contentsOf(open(onDisk()))).isEqualTo(Map.of("a", "1", "b", "2", "c", "3"));
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aFullDiskRefusesWritesBeforeTheWriterServesReadsAndRecovers() throws IOException {
        try (Child child = opened()) {
            Puppet.limitFiles(child.process.toHandle(), "1");

            assertThat(child.ask("put a 9")).contains("CacheUnavailableException", NAME, "cannot write", "Free space");
            assertThat(child.ask("remove b")).contains("cannot write");
            assertThat(List.of(child.ask("source a"), child.ask("get a"), child.ask("get b")))
                    .containsExactly("1", "1", "2");

            Puppet.limitFiles(child.process.toHandle(), "unlimited");
            await().atMost(Duration.ofMinutes(2))
                    .until(() -> child.ask("put c 3").equals("done"));
        }

        assertThat(contentsOf(open(onDisk()))).isEqualTo(Map.of("a", "1", "b", "2", "c", "3"));
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aDiskThatFillsWhileTheWriterRunsLeavesNoOldValue() throws IOException {
        try (Child child = opened()) {
            child.ask("fillDiskInWriter");

            assertThat(child.ask("put a 9")).contains("cannot write");

            assertThat(child.ask("has a")).isEqualTo("false");
            assertThat(child.ask("get a")).as("loaded, though not stored").isEqualTo("9");
        }

        assertThat(contentsOf(open(onDisk()))).isEqualTo(Map.of("b", "2"));
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aReadOnlyDirectoryIsRefused() throws IOException {
        Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("r-x------"));
        // Root writes anywhere, unless it gives that right up.
        List<String> wrapper = Files.isWritable(directory)
                ? List.of("setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override")
                : List.of();

        try (Child child = new Child(wrapper, Puppet.class, directory)) {
            assertThat(child.ask("open")).contains("CacheException", NAME, "AccessDenied", "may write");
        }
        assertThat(directory).isEmptyDirectory();
    }
}
