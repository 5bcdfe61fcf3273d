package dev.larder.disk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.DiskSettings;
import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import dev.larder.Page;
import dev.larder.Query;
import dev.larder.RequestOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import javax.cache.CacheManager;
import javax.cache.Caching;
import javax.cache.configuration.MutableConfiguration;
import org.junit.jupiter.api.Test;

/** Every later release has to read {@code format-1.zip}, so that file is never written again. */
class FormatTest extends DiskFixture {
    private static final Query<String> QUERY = Query.of(String.class, "select name", 7);
    private static final Duration CENTURY = Duration.ofDays(36_500);
    private static final Map<Object, Object> ENTRIES = Map.of(
            "text",
            "grüß",
            "large",
            "x".repeat(5000),
            1,
            2L,
            new UUID(3, 4),
            LocalDate.of(2027, 1, 2),
            List.of("composite", 5),
            Map.of("nested", List.of(6)));

    @Test
    void formatOneOpensWhole() throws IOException {
        try (ZipInputStream zip = new ZipInputStream(FormatTest.class.getResourceAsStream("/format-1.zip"))) {
            for (ZipEntry entry; (entry = zip.getNextEntry()) != null; ) {
                if (!entry.isDirectory()) {
                    Path file = directory.resolve(entry.getName());
                    Files.createDirectories(file.getParent());
                    Files.copy(zip, file);
                }
            }
        }

        LarderCache<Object, Object> cache = open(configuration(directory));

        assertThat(contentsOf(cache)).containsAllEntriesOf(ENTRIES).hasSize(ENTRIES.size() + 2);
        assertThat(cache.get("bytes")).isEqualTo(new byte[] {0, -1});
        assertThat(cache.getEntry("timed")
                        .timeLeft()
                        .orElseThrow()
                        .plus(cache.getEntry("timed").age()))
                .isBetween(CENTURY.minusMinutes(1), CENTURY.plusMinutes(1));
        assertThat(page(cache, "fetched again").items()).containsExactly("stored");
        assertThat(log.entries()).isEmpty();
    }

    private static LarderConfiguration<Object, Object> configuration(Path directory) {
        return new LarderConfiguration<>(new MutableConfiguration<>()).setDisk(DiskSettings.of(directory, 1 << 20));
    }

    private static Page<String> page(LarderCache<Object, Object> cache, String item) {
        return cache.with(RequestOptions.defaults().withMaxStaleness(Duration.ofDays(3653)))
                .page(QUERY, null, (query, from) -> new Page<>(List.of(item), null));
    }

    /** Writes a fixture into the given directory, in two runs, so that it has tables as well as a log. */
    @SuppressWarnings("unchecked") // A class literal cannot carry type arguments.
    public static void main(String[] arguments) {
        try (CacheManager manager = Caching.getCachingProvider().getCacheManager()) {
            try (var cache = manager.createCache(NAME, configuration(Path.of(arguments[0])))) {
                cache.putAll(ENTRIES);
                cache.putAll(Map.of("bytes", "replaced", "removed", "removed"));
            }
            LarderCache<Object, Object> cache = manager.createCache(NAME, configuration(Path.of(arguments[0])))
                    .unwrap(LarderCache.class);
            cache.put("bytes", new byte[] {0, -1});
            cache.put("timed", "v", CENTURY);
            page(cache, "stored");
            cache.put("expired", "v", Duration.ofNanos(1000));
            cache.remove("removed");
        }
    }
}
