package dev.larder.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.EntryLock;
import dev.larder.LarderCache;
import dev.larder.LockLostException;
import dev.larder.redis.testing.Eventually;
import dev.larder.redis.testing.Source;
import dev.larder.redis.testing.Threads;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import javax.cache.Cache;
import javax.cache.integration.CacheLoaderException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SharedLoadsTest extends OnOwnServer {
    private final Source<String, Integer> source = new Source<>();

    private LarderCache<String, Integer> loadingNode() {
        return nodes.open(source.behind(configuration()));
    }

    @Test
    void missesOnSeveralNodesShareOneLoad() {
        List<Cache<String, Integer>> caches = List.of(loadingNode(), loadingNode(), loadingNode());
        source.rows.put("a", 1);
        source.afterLoad = () -> {
            long scripts = redis.calls("evalsha");
            Eventually.until(() -> redis.calls("evalsha") > scripts + 20);
        };

        Threads.together(
                6,
                thread -> assertThat(caches.get(thread % 3).getAll(Set.of("a"))).containsEntry("a", 1));
        assertThat(source.loads).hasValue(1);
    }

    @Test
    void anotherNodeTakesOverALoadThatPassesItsTimeout() {
        Source<String, Integer> stalling = new Source<>();
        Cache<String, Integer> slow = nodes.open(stalling.behind(configuration()));
        Cache<String, Integer> other =
                nodes.open(source.behind(configuration()).setLoadTimeout(Duration.ofMillis(200)));
        stalling.rows.put("a", 1);
        source.rows.put("a", 2);
        stalling.afterLoad = () -> assertThat(other.get("a")).isEqualTo(2);

        assertThat(slow.get("a")).isEqualTo(1);
        assertThat(slow.get("a")).isEqualTo(2);
    }

    @Test
    void failedLoadLetsAnotherNodeLoad() {
        Source<String, Integer> failing = new Source<>();
        Cache<String, Integer> first = nodes.open(failing.behind(configuration()));
        Cache<String, Integer> other = loadingNode();
        source.rows.put("a", 1);
        failing.afterLoad = () -> {
            throw new IllegalStateException();
        };

        assertThatThrownBy(() -> first.get("a")).isInstanceOf(CacheLoaderException.class);
        assertThat(other.get("a")).isEqualTo(1);
    }

    @Test
    void processorDoesNotWaitForALoadThatWaitsForItsKey() {
        Cache<String, Integer> first = loadingNode();
        Cache<String, Integer> other = loadingNode();
        source.rows.put("a", 1);
        source.afterLoad = () -> {
            source.afterLoad = () -> {};
            assertThat(other.<Integer>invoke("a", (entry, arguments) -> entry.getValue()))
                    .isEqualTo(1);
        };

        assertThat(first.get("a")).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"removeAll", "replace", "removeIfEqual", "invoke", "lock"})
    void attemptToWriteAnAbsentKeyOutdatesAnotherNodesLoad(String attempt) {
        Cache<String, Integer> loading = loadingNode();
        LarderCache<String, Integer> other = node();
        source.rows.put("a", 1);
        source.afterLoad = () -> {
            switch (attempt) {
                case "removeAll" -> other.removeAll();
                case "replace" -> other.replace("a", 2);
                case "removeIfEqual" -> other.remove("a", 1);
                case "invoke" -> other.invoke("a", (entry, arguments) -> entry.exists());
                default -> other.lock("a", HOUR, Duration.ZERO).unlock();
            }
        };

        assertThat(loading.get("a")).isEqualTo(1);
        assertThat(other.get("a")).isNull();
    }

    @Test
    void failedReplaceOutdatesAnotherNodesReloadOfAPresentKey() {
        LarderCache<String, Integer> loading = loadingNode();
        Cache<String, Integer> other = node();
        other.put("a", 1);
        source.rows.put("a", 2);
        source.afterLoad = () -> other.replace("a", 2, 3);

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
