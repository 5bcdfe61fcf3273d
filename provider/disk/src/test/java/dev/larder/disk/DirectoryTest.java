package dev.larder.disk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.larder.DiskSettings;
import dev.larder.LarderCache;
import dev.larder.testing.TestCaches;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.cache.CacheException;
import javax.cache.CacheManager;
import javax.cache.Caching;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DirectoryTest extends DiskFixture {
    private static final int KEYS = 300;

    @Test
    void namesStayInsideTheDirectoryAndApartWithoutCase() throws IOException {
        List<String> names =
                List.of("../up", "/root", "a\\b", "Shop", "shop", "", "CON", "\uD800", "\uD801", "n".repeat(999));
        DiskSettings inner = DiskSettings.of(directory.resolve("inner"), 1 << 20);

        names.forEach(name -> caches.create(name, onDisk().setDisk(inner)).put("key", name));

        names.forEach(
                name -> assertThat(caches.manager().getCache(name).get("key")).isEqualTo(name));
        assertThat(directory.toFile().list()).containsExactly("inner");
        assertThat(Stream.of(inner.directory().toFile().list()).map(name -> name.toLowerCase(Locale.ROOT)))
                .hasSameSizeAs(names)
                .doesNotHaveDuplicates();
    }

    @Test
    void destroyingRemovesTheCachesFilesAndNoOthers() throws IOException {
        Files.writeString(directory.resolve("ehcache-disk-store.data"), "theirs");
        LarderCache<String, String> other = caches.create("other", onDisk());
        other.put("key", "value");
        List<String> before = List.of(directory.toFile().list());
        open(onDisk()).put("key", "value");

        caches.manager().destroyCache(NAME);

        assertThat(directory.toFile().list()).containsExactlyInAnyOrderElementsOf(before);
        assertThat(restart(other).get("key")).isEqualTo("value");
        assertThat(open(onDisk())).isEmpty();
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void onlyTheOwnerMayEnterTheFolder() throws IOException {
        LarderCache<String, String> cache = open(onDisk());
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder())))
                .isEqualTo("rwx------");
        Files.setPosixFilePermissions(folder(), PosixFilePermissions.fromString("rwxrwxrwx"));

        restart(cache);

        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder())))
                .isEqualTo("rwx------");
    }

    @Test
    void aSecondManagerIsRefusedUntilTheFirstHasClosed() {
        LarderCache<String, String> first = open(onDisk());
        first.put("key", "value");
        try (CacheManager second = Caching.getCachingProvider().getCacheManager(TestCaches.freshUri(), null)) {
            assertThatExceptionOfType(CacheException.class)
                    .isThrownBy(() -> second.createCache(NAME, onDisk()))
                    .withMessageContainingAll(NAME, "another cache manager", "disk.directory");
            first.close();

            assertThat(second.createCache(NAME, onDisk()).get("key")).isEqualTo("value");
        }
    }

    @Test
    void managersHaveTheirOwnCachesOfOneNameIfThoseAreNotPersistent() {
        DiskSettings disk = DiskSettings.of(directory, 1 << 20).withPersistent(false);
        open(onDisk().setDisk(disk)).put("key", "value");

        try (CacheManager second = Caching.getCachingProvider().getCacheManager(TestCaches.freshUri(), null)) {
            assertThat(second.createCache(NAME, onDisk().setDisk(disk))).isEmpty();
        }

        assertThat(directory.toFile().list()).hasSize(1);
    }

    @Test
    void aFileInPlaceOfTheDirectoryIsRefused() throws IOException {
        Path file = Files.createFile(directory.resolve("file"));

        assertThatExceptionOfType(CacheException.class)
                .isThrownBy(() -> open(onDisk().setDisk(DiskSettings.of(file, 1 << 20))))
                .withMessageContainingAll(NAME, file.toString(), "disk.directory");
    }

    @Test
    void aNewerFormatIsRefusedAndLeftUntouched() throws IOException {
        fill();
        Files.writeString(folder().resolve("format"), "larder-disk 2\n");
        Map<Path, Integer> before = digests();

        for (boolean persistent : List.of(true, false)) {
            DiskSettings disk = DiskSettings.of(directory, 1 << 20).withPersistent(persistent);
            assertThatExceptionOfType(CacheException.class)
                    .isThrownBy(() -> open(onDisk().setDisk(disk)))
                    .withMessageContainingAll(NAME, "format 2", "Upgrade");
        }

        assertThat(digests()).isEqualTo(before);
    }

    private Map<Path, Integer> digests() throws IOException {
        Map<Path, Integer> digests = new TreeMap<>();
        for (Path file : filesIn(directory)) {
            digests.put(file, Arrays.hashCode(Files.readAllBytes(file)));
        }
        return digests;
    }

    /** Three runs, so that the first value of each key is in one table, the second in another and the last in the log. */
    private void fill() {
        for (int run = 1; run <= 3; run++) {
            try (LarderCache<Integer, String> cache = open(onDisk())) {
                for (int key = 0; key < (run < 3 ? KEYS : KEYS / 2); key++) {
                    cache.put(key, valueOf(key, run));
                }
            }
        }
    }

    private static String valueOf(int key, int run) {
        return (key + " of run " + run).repeat(20);
    }

    @ParameterizedTest
    @CsvSource({
        ".log, cut",
        ".log, flip",
        ".log, delete",
        ".sst, cut",
        ".sst, flip",
        ".sst, delete",
        "MANIFEST, cut",
        "CURRENT, cut",
        "CURRENT, delete",
        "checkpoint, cut",
        "checkpoint, delete",
        "format, cut"
    })
    void damageGivesMissesAndNeverAnOlderValue(String file, String how) throws IOException {
        fill();
        damage(file, how);

        LarderCache<Integer, String> cache = open(onDisk());

        int hits = 0;
        for (int key = 0; key < KEYS; key++) {
            String value = cache.get(key);
            assertThat(value).isIn(null, valueOf(key, key < KEYS / 2 ? 3 : 2));
            hits += value == null ? 0 : 1;
        }
        assertThat(hits).isLessThan(KEYS);
        assertThat(log.entries()).isNotEmpty();
        cache.put(0, "new");
        assertThat(restart(cache).get(0)).isEqualTo("new");
    }

    @Test
    void withEvictionOffDamageIsAnErrorAndTheFilesStay() throws IOException {
        fill();
        damage(".sst", "cut");

        assertThatExceptionOfType(CacheException.class)
                .isThrownBy(() -> open(onDisk().setEvictionEnabled(false)))
                .withMessageContainingAll(NAME, "damaged", "backup");

        assertThat(filesIn(directory)).anyMatch(file -> file.toString().endsWith(".sst"));
    }

    private void damage(String name, String how) throws IOException {
        for (Path path : filesIn(directory)) {
            if (!path.getFileName().toString().contains(name)) {
                continue;
            }
            if (how.equals("delete")) {
                Files.delete(path);
                continue;
            }
            try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
                if (how.equals("cut")) {
                    file.setLength(file.length() / 2);
                } else {
                    file.seek(file.length() * 2 / 3);
                    file.writeLong(0x5555555555555555L);
                }
            }
        }
    }
}
