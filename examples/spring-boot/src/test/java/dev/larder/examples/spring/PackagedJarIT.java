package dev.larder.examples.spring;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PackagedJarIT {
    @TempDir
    private Path folder;

    @Test
    void thePackagedApplicationCachesThroughTheStarter() throws Exception {
        assertThat(tour()).contains("A future: Do read Emma; warehouse calls 1, then 0");
    }

    @Test
    void theStarterReadsANestedFile() throws Exception {
        assertThat(tour("--spring.cache.jcache.config=classpath:bookshop.conf")).contains("Configuration: jar:nested:");
    }

    @Test
    void withoutTheStarterLarderReadsANestedFile() throws Exception {
        assertThat(tour("--" + Application.WITHOUT_STARTER)).contains("Configuration: jar:nested:");
    }

    /** Runs the jar, checks what every tour prints, and gives the output. */
    private String tour(String... arguments) throws Exception {
        Path jar = Files.copy(Path.of(System.getProperty("packaged.jar")), folder.resolve("book shop.jar"));
        Path output = folder.resolve("output.txt");
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        List<String> command = new ArrayList<>(List.of(java, "-XX:TieredStopAtLevel=1", "-jar", jar.toString()));
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            assertThat(process.waitFor(2, TimeUnit.MINUTES))
                    .as("ends by itself")
                    .isTrue();
        } finally {
            process.destroyForcibly();
        }

        assertThat(Files.readString(output))
                .contains(
                        "Provider: dev.larder.LarderCachingProvider",
                        "@Cacheable: Book[id=1, title=Emma, tags=[paperback]]; warehouse calls 1, then 0",
                        "A null result: null; warehouse calls 1, then 0",
                        "@CacheResult: 4; warehouse calls 1, then 0",
                        "Nested sync=true: Books > Fiction > Classics; warehouse calls 3, then 0",
                        "name=\"books\",result=\"hit\"} 2.0",
                        "name=\"paths\",result=\"hit\"} 1.0",
                        "name=\"paths\",result=\"miss\"} 3.0",
                        "cache_size{cache=\"books\",cache_manager=\"cacheManager\",name=\"books\"} 2.0")
                .doesNotContain("WARN");
        assertThat(process.exitValue()).isZero();
        return Files.readString(output);
    }
}
