package dev.larder.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.EntryLock;
import dev.larder.LarderCache;
import dev.larder.LockLostException;
import dev.larder.redis.testing.Eventually;
import dev.larder.redis.testing.Threads;
import dev.larder.testing.MapSource;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import javax.cache.Cache;
import javax.cache.integration.CacheLoaderException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SharedLoadsTest extends OnOwnServer {
    private final MapSource<String, Integer> source = new MapSource<>();

    private LarderCache<String, Integer> loadingNode() {
        return nodes.open(source.readAndWriteThrough(configuration()));
    }

    @Test
    void missesOnSeveralNodesShareOneLoad() {
        List<Cache<String, Integer>> caches = List.of(loadingNode(), loadingNode(), loadingNode());
        source.data().put("a", 1);
        source.onLoad(loaded -> {
            long scripts = redis.calls("evalsha");
            Eventually.until(() -> redis.calls("evalsha") > scripts + 20);
        });

        Threads.together(
                6,
                thread -> assertThat(caches.get(thread % 3).getAll(Set.of("a"))).containsEntry("a", 1));
        assertThat(source.loadedKeys()).hasSize(1);
    }

    @Test
    void anotherNodeTakesOverALoadThatPassesItsTimeout() {
        MapSource<String, Integer> stalling = new MapSource<>();
        Cache<String, Integer> slow = nodes.open(stalling.readAndWriteThrough(configuration()));
        Cache<String, Integer> other =
                nodes.open(source.readAndWriteThrough(configuration()).setLoadTimeout(Duration.ofMillis(200)));
        stalling.data().put("a", 1);
        source.data().put("a", 2);
        stalling.onLoad(loaded -> assertThat(other.get("a")).isEqualTo(2));

        assertThat(slow.get("a")).isEqualTo(1);
        assertThat(slow.get("a")).isEqualTo(2);
    }

    @Test
    void failedLoadLetsAnotherNodeLoad() {
        MapSource<String, Integer> failing = new MapSource<>();
        Cache<String, Integer> first = nodes.open(failing.readAndWriteThrough(configuration()));
        Cache<String, Integer> other = loadingNode();
        source.data().put("a", 1);
        failing.onLoad(loaded -> {
            throw new IllegalStateException();
        });

        assertThatThrownBy(() -> first.get("a")).isInstanceOf(CacheLoaderException.class);
        assertThat(other.get("a")).isEqualTo(1);
    }

    @Test
    void processorDoesNotWaitForALoadThatWaitsForItsKey() {
        Cache<String, Integer> first = loadingNode();
        Cache<String, Integer> other = loadingNode();
        source.data().put("a", 1);
        source.onLoad(loaded -> {
            source.onLoad(later -> {});
            assertThat(other.<Integer>invoke("a", (entry, arguments) -> entry.getValue()))
                    .isEqualTo(1);
        });

        assertThat(first.get("a")).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"removeAll", "replace", "removeIfEqual", "invoke", "lock"})
    void attemptToWriteAnAbsentKeyOutdatesAnotherNodesLoad(String attempt) {
        Cache<String, Integer> loading = loadingNode();
        LarderCache<String, Integer> other = node();
        source.data().put("a", 1);
        source.onLoad(loaded -> {
            switch (attempt) {
                case "removeAll" -> other.removeAll();
                case "replace" -> other.replace("a", 2);
                case "removeIfEqual" -> other.remove("a", 1);
                case "invoke" -> other.invoke("a", (entry, arguments) -> entry.exists());
                default -> other.lock("a", HOUR, Duration.ZERO).unlock();
            }
        });

        assertThat(loading.get("a")).isEqualTo(1);
        assertThat(other.get("a")).isNull();
    }

    @Test
    void failedReplaceOutdatesAnotherNodesReloadOfAPresentKey() {
        LarderCache<String, Integer> loading = loadingNode();
        Cache<String, Integer> other = node();
        other.put("a", 1);
        source.data().put("a", 2);
        source.onLoad(loaded -> other.replace("a", 2, 3));

        assertThat(loading.get("a", Duration.ofNanos(1))).isEqualTo(2);
        assertThat(other.get("a")).isEqualTo(1);
    }

    @Test
    void removeAllEndsTheLocksOfAbsentKeys() {
        EntryLock<Object> lock = node().lock("absent", HOUR, Duration.ZERO);
        node().removeAll();
        assertThatThrownBy(() -> lock.putAndUnlock(1)).isInstanceOf(LockLostException.class);
    }
}
