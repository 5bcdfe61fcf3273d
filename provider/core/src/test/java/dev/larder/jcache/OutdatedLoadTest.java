package dev.larder.jcache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.larder.LarderCache;
import dev.larder.testing.Task;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** An application changes a row and then tells the cache. However that call ends, a load of the old row is not stored. */
class OutdatedLoadTest extends CacheTestBase {
    private static final Duration LEASE = Duration.ofMinutes(1);

    enum Attempt {
        REPLACE,
        REPLACE_IF_EQUAL,
        REPLACE_IF_VERSION,
        GET_AND_REPLACE,
        REMOVE_IF_EQUAL,
        REMOVE_IF_VERSION,
        PROCESSOR_THAT_FINDS_NOTHING,
        PROCESSOR_THAT_THROWS,
        GET_AND_LOCK,
        LOCK,
        PUT_WHOSE_WRITER_THROWS,
        PUT_ALL_WHOSE_WRITER_THROWS,
        REMOVE_WHOSE_WRITER_THROWS
    }

    private void make(Attempt attempt, LarderCache<String, String> cache) {
        switch (attempt) {
            case REPLACE -> cache.replace("k", "new");
            case REPLACE_IF_EQUAL -> cache.replace("k", "old", "new");
            case REPLACE_IF_VERSION -> cache.replaceIfVersion("k", 1, "new");
            case GET_AND_REPLACE -> cache.getAndReplace("k", "new");
            case REMOVE_IF_EQUAL -> cache.remove("k", "old");
            case REMOVE_IF_VERSION -> cache.removeIfVersion("k", 1);
            case PROCESSOR_THAT_FINDS_NOTHING -> cache.invoke("k", (entry, arguments) -> entry.exists());
            case PROCESSOR_THAT_THROWS ->
                cache.invoke("k", (entry, arguments) -> {
                    throw failure;
                });
            case GET_AND_LOCK -> cache.getAndLock("k", LEASE);
            case LOCK -> cache.lock("k", LEASE, Duration.ZERO).unlock();
            case PUT_WHOSE_WRITER_THROWS -> cache.put("k", "new");
            case PUT_ALL_WHOSE_WRITER_THROWS -> cache.putAll(Map.of("k", "new"));
            case REMOVE_WHOSE_WRITER_THROWS -> cache.remove("k");
        }
    }

    @ParameterizedTest
    @EnumSource
    void attemptToWriteKeepsARunningLoadOut(Attempt attempt) {
        source.with("k", "old").onLoad(key -> gate.pass()).onChange(this::fail);
        LarderCache<String, String> cache = caches.create(source.readAndWriteThrough(strings()));
        Task<String> loading = Task.call(() -> cache.get("k"));
        gate.awaitArrival();

        Throwable thrown = catchThrowable(() -> make(attempt, cache));
        gate.open();

        assertThat(thrown != null).isEqualTo(attempt.name().endsWith("THROWS"));
        assertThat(loading.join()).isEqualTo("old");
        assertThat(cache.containsKey("k")).isFalse();
    }
}
