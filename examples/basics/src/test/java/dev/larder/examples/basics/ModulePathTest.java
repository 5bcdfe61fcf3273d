package dev.larder.examples.basics;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.Config;
import dev.larder.LarderCache;
import java.io.File;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import javax.cache.Cache;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ModulePathTest {
    private static final Path SOURCES = Path.of("src/test/modules/shop");

    @Test
    void aUsersModuleRunsWithNoFlagsAndNoWarnings(@TempDir Path folder) throws Exception {
        // Just what a user's build gets from depending on Larder.
        String libraries = Stream.of(LarderCache.class, Cache.class, Config.class)
                .map(ModulePathTest::locationOf)
                .collect(joining(File.pathSeparator));
        Path classes = folder.resolve("shop");

        JdkTool javac = JdkTool.run(
                folder,
                "javac",
                "--module-path",
                libraries,
                "-d",
                classes.toString(),
                SOURCES.resolve("module-info.java").toString(),
                SOURCES.resolve("shop/Main.java").toString());
        assertThat(javac).isEqualTo(new JdkTool(0, "", ""));
        Files.copy(SOURCES.resolve("larder.conf"), classes.resolve("larder.conf"));

        JdkTool java = JdkTool.run(
                folder, "java", "--module-path", classes + File.pathSeparator + libraries, "-m", "shop/shop.Main");

        assertThat(java.err()).isEmpty();
        assertThat(java.exitCode()).isZero();
        assertThat(java.out().lines())
                .containsExactly("module shop uses module dev.larder", "[Line[product=tea, notes=[loose]]]", "1 entry");
    }

    private static String locationOf(Class<?> type) {
        String url = type.getProtectionDomain().getCodeSource().getLocation().toString();
        return Path.of(URI.create(url)).toString();
    }
}
