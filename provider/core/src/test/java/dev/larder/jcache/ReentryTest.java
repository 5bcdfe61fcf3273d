package dev.larder.jcache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.LarderCache;
import dev.larder.testing.Task;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.cache.configuration.MutableCacheEntryListenerConfiguration;
import javax.cache.event.CacheEntryCreatedListener;
import javax.cache.event.CacheEntryEvent;
import javax.cache.event.CacheEntryRemovedListener;
import javax.cache.integration.CacheLoaderException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Loaders and listeners that use the other keys of the bulk call that runs them. */
class ReentryTest extends CacheTestBase {
    private final List<String> heard = new CopyOnWriteArrayList<>();
    private LarderCache<String, String> cache;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void loaderReadsAParentThatIsInItsOwnBatch(boolean inBulk) {
        source.with("a", "1").with("ab", "2").with("abc", "3").onLoad(key -> {
            String parent = key.substring(0, key.length() - 1);
            if (!parent.isEmpty()) {
                heard.add(inBulk ? cache.getAll(Set.of(parent)).get(parent) : cache.get(parent));
            }
        });
        cache = caches.create(source.readThrough(strings()));

        assertThat(cache.getAll(Set.of("a", "ab", "abc"))).isEqualTo(source.data());

        assertThat(heard).containsOnly("1", "2");
        assertThat(Caches.contents(cache)).isEqualTo(source.data());
    }

    @Test
    void loaderThatAsksForItsWholeBatchAgainIsStopped() {
        source.onLoad(key -> cache.getAll(Set.of("a", "b")));
        cache = caches.create(source.readThrough(strings()));

        assertThatThrownBy(() -> cache.getAll(Set.of("a", "b")))
                .isInstanceOf(CacheLoaderException.class)
                .rootCause()
                .hasMessageContaining("inside the loader");
    }

    @Test
    void interruptThatALoaderWrapsIsNotSharedWithOtherReaders() {
        AtomicBoolean first = new AtomicBoolean(true);
        source.with("k", "v").onLoad(key -> {
            if (first.getAndSet(false)) {
                gate.pass();
                throw new IllegalStateException(new java.sql.SQLException(new InterruptedException()));
            }
        });
        cache = caches.create(source.readThrough(strings()));
        Task<String> interrupted = Task.call(() -> cache.get("k"));
        gate.awaitArrival();
        Task<String> waiting = Task.call(() -> cache.get("k")).awaitBlocked();

        gate.open();

        assertThatThrownBy(interrupted::join).isInstanceOf(CacheLoaderException.class);
        assertThat(waiting.join()).isEqualTo("v");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void listenerRemovesALaterKeyOfItsBatch(boolean inBulk) {
        listenTo("a", () -> {
            if (inBulk) {
                cache.removeAll(Set.of("b", "other"));
            } else {
                assertThat(cache.remove("b", "2")).isTrue();
            }
        });

        cache.putAll(new java.util.TreeMap<>(Map.of("a", "1", "b", "2", "c", "3")));

        assertThat(Caches.contents(cache)).containsOnlyKeys("a", "c").isEqualTo(source.data());
        assertThat(heard).containsExactly("CREATED a", "CREATED b", "REMOVED b", "CREATED c");
    }

    @Test
    void listenerRemovesAnEarlierKeyOfItsBatch() {
        listenTo("b", () -> cache.remove("a"));

        cache.putAll(new java.util.TreeMap<>(Map.of("a", "1", "b", "2")));

        assertThat(Caches.contents(cache)).containsOnlyKeys("b").isEqualTo(source.data());
    }

    private void listenTo(String trigger, Runnable action) {
        class Acting implements CacheEntryCreatedListener<String, String>, CacheEntryRemovedListener<String, String> {
            @Override
            public void onCreated(Iterable<CacheEntryEvent<? extends String, ? extends String>> events) {
                onRemoved(events);
                if (events.iterator().next().getKey().equals(trigger)) {
                    action.run();
                }
            }

            @Override
            public void onRemoved(Iterable<CacheEntryEvent<? extends String, ? extends String>> events) {
                events.forEach(event -> heard.add(event.getEventType() + " " + event.getKey()));
            }
        }
        cache = caches.create(source.writeThrough(strings()));
        cache.registerCacheEntryListener(
                new MutableCacheEntryListenerConfiguration<>(() -> new Acting(), null, false, true));
    }
}
