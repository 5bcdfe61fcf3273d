package dev.larder.disk;

import dev.larder.DiskSettings;
import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import dev.larder.testing.LogRecorder;
import dev.larder.testing.TestCaches;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.cache.Cache;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** A cache on a fake clock, in a directory of its own, that keeps one value in the heap. */
abstract class DiskFixture {
    static final String NAME = "shelf";

    @RegisterExtension
    final LogRecorder log = new LogRecorder();

    @RegisterExtension
    final TestCaches caches = new TestCaches();

    @TempDir
    Path directory;

    @AfterEach
    void closeBeforeTheDirectoryGoes() {
        caches.manager().close();
    }

    <K, V> LarderConfiguration<K, V> onDisk() {
        return onDisk(64 << 20);
    }

    <K, V> LarderConfiguration<K, V> onDisk(long maxBytes) {
        return caches.<K, V>configuration()
                .setStatisticsEnabled(true)
                .setMaxEntries(1)
                .setDisk(DiskSettings.of(directory, maxBytes));
    }

    <K, V> LarderCache<K, V> open(LarderConfiguration<K, V> configuration) {
        return caches.create(NAME, configuration);
    }

    @SuppressWarnings("unchecked") // A class literal cannot carry type arguments.
    <K, V> LarderCache<K, V> restart(LarderCache<K, V> cache, Duration downtime) {
        LarderConfiguration<K, V> configuration = cache.getConfiguration(LarderConfiguration.class);
        cache.close();
        advance(downtime);
        return caches.create(cache.getName(), configuration);
    }

    /** The downtime is more than the wall clock can show, so that the fake ticker alone decides. */
    <K, V> LarderCache<K, V> restart(LarderCache<K, V> cache) {
        return restart(cache, Duration.ofHours(1));
    }

    void advance(Duration time) {
        caches.ticker().advance(time);
    }

    static <K, V> Map<K, V> contentsOf(Cache<K, V> cache) {
        Map<K, V> contents = new HashMap<>();
        cache.forEach(entry -> contents.put(entry.getKey(), entry.getValue()));
        return contents;
    }

    static List<Path> filesIn(Path root) {
        try (Stream<Path> paths = Files.walk(root)) {
            return paths.filter(Files::isRegularFile).sorted().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The folder of the only cache. */
    Path folder() throws IOException {
        try (Stream<Path> folders = Files.list(directory)) {
            return folders.findFirst().orElseThrow();
        }
    }
}
