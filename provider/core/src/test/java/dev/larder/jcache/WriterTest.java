package dev.larder.jcache;

import static dev.larder.testing.RecordingListener.Event.created;
import static dev.larder.testing.RecordingListener.Event.removed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.mock;

import dev.larder.testing.Beans;
import dev.larder.testing.Task;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import javax.cache.Cache;
import javax.cache.CacheException;
import javax.cache.integration.CacheWriter;
import javax.cache.integration.CacheWriterException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class WriterTest extends CacheTestBase {
    private Cache<String, String> cache;

    @BeforeEach
    void createCache() {
        cache = caches.create(source.writeThrough(listened()).setStatisticsEnabled(true));
    }

    private void failOn(String failingKey) {
        source.onChange(key -> {
            if (key.equals(failingKey)) {
                throw failure;
            }
        });
    }

    private void assertFailedWriterChangesNothing(Runnable change) {
        cache.put("k", "old");
        source.onChange(this::fail);

        assertThatThrownBy(change::run).isInstanceOf(CacheException.class).hasRootCause(failure);

        assertThat(cache.get("k")).isEqualTo("old");
        assertThat(listener.events()).containsExactly(created("k", "old"));
        assertThat(Beans.statistics(cache).getCachePuts()).isEqualTo(1);
        assertThat(Beans.statistics(cache).getCacheRemovals()).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void failedWriteLeavesOldValueAndPublishesNoEvent(Update update) {
        assertFailedWriterChangesNothing(() -> update.apply(cache, "k", "old", "new"));
    }

    @ParameterizedTest
    @EnumSource
    void failedDeleteLeavesOldValueAndPublishesNoEvent(Removal removal) {
        assertFailedWriterChangesNothing(() -> removal.apply(cache, "k", "old"));
    }

    @ParameterizedTest
    @EnumSource
    void keyIsHeldFromTheWritersCallUntilTheCacheHasChanged(Update update) {
        cache.put("k", "old");
        source.onChange(key -> gate.pass());
        Task<Void> first = Task.run(() -> update.apply(cache, "k", "old", "first"));
        gate.awaitArrival();

        Task<String> second = Task.call(() -> cache.getAndPut("k", "second")).awaitBlocked();
        assertThat(cache.get("k")).isEqualTo("old");
        assertThat(source.calls()).hasSize(2);

        gate.open();
        first.join();
        assertThat(second.join()).isEqualTo("first");
    }

    @Test
    void putAllCachesWhatTheWriterTookAndThenThrows() {
        Map<String, String> entries = Caches.each(List.of("a", "b"), "v");
        failOn("b");

        assertThatThrownBy(() -> cache.putAll(entries))
                .isInstanceOf(CacheWriterException.class)
                .hasCause(failure);

        assertThat(Caches.contents(cache)).containsOnlyKeys("a").isEqualTo(source.data());
        assertThat(listener.events()).containsExactly(created("a", "v"));
        assertThat(entries).as("The caller's map").hasSize(2);
    }

    @Test
    void removeAllDropsWhatTheWriterDeletedAndThenThrows() {
        cache.putAll(Map.of("a", "v", "b", "v"));
        listener.forget();
        Set<String> keys = new LinkedHashSet<>(List.of("a", "b"));
        failOn("b");

        assertThatThrownBy(() -> cache.removeAll(keys))
                .isInstanceOf(CacheWriterException.class)
                .hasCause(failure);

        assertThat(Caches.contents(cache)).containsOnlyKeys("b").isEqualTo(source.data());
        assertThat(listener.events()).containsExactly(removed("a", "v"));
        assertThat(keys).as("The caller's set").hasSize(2);
    }

    @Test
    void bulkWriteThatEndsInAnErrorStillCachesWhatTheWriterTook() {
        cache.put("a", "old");
        source.onChange(key -> {
            if (key.equals("b")) {
                throw new LinkageError("planned");
            }
        });

        assertThatThrownBy(() -> cache.putAll(Caches.each(List.of("a", "b"), "new")))
                .hasStackTraceContaining("planned");

        assertThat(Caches.contents(cache)).isEqualTo(source.data());
    }

    @Test
    void bulkCallsThatReturnNormallySucceededThoughTheirCollectionIsFull() {
        CacheWriter<String, String> idle = mock();
        Cache<String, String> written =
                caches.create(strings().setCacheWriterFactory(() -> idle).setWriteThrough(true));

        written.putAll(Map.of("a", "v", "b", "v"));
        written.removeAll(Set.of("a"));

        assertThat(Caches.contents(written)).containsOnlyKeys("b");
    }

    @Test
    void cacheWriterExceptionFromABulkCallReachesTheCallerUnwrapped() {
        CacheWriterException refusal = new CacheWriterException("planned");
        CacheWriter<String, String> writer = mock();
        doThrow(refusal).when(writer).writeAll(any());
        doThrow(refusal).when(writer).deleteAll(any());
        Cache<String, String> written =
                caches.create(strings().setCacheWriterFactory(() -> writer).setWriteThrough(true));

        assertThatThrownBy(() -> written.putAll(Map.of("a", "v"))).isSameAs(refusal);
        assertThatThrownBy(() -> written.removeAll(Set.of("a"))).isSameAs(refusal);
    }

    @Test
    void nullInABulkCallIsFoundBeforeAnyChange() {
        cache.put("a", "old");
        Map<String, String> nullValue = Caches.each(List.of("a"), "new");
        nullValue.put("b", null);
        Map<String, String> nullKey = Caches.each(List.of("a"), "new");
        nullKey.put(null, "new");

        assertThatNullPointerException().isThrownBy(() -> cache.putAll(nullValue));
        assertThatNullPointerException().isThrownBy(() -> cache.putAll(nullKey));
        assertThatNullPointerException().isThrownBy(() -> cache.removeAll(nullKey.keySet()));
        assertThatNullPointerException().isThrownBy(() -> cache.invokeAll(nullKey.keySet(), Update.setting("new")));

        assertThat(Caches.contents(cache)).isEqualTo(Map.of("a", "old"));
        assertThat(source.calls()).containsExactly("write");
    }

    @Test
    void bulkCallMayNameOneKeyTwice() {
        IdentityHashMap<String, String> entries = new IdentityHashMap<>();
        entries.put("k", "v");
        entries.put("K".toLowerCase(Locale.ROOT), "v");

        cache.putAll(entries);
        assertThat(Caches.contents(cache)).isEqualTo(Map.of("k", "v"));
        cache.removeAll(entries.keySet());
        assertThat(source.data()).isEmpty();
    }
}
