package dev.larder.jcache;

import static dev.larder.testing.Task.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import dev.larder.testing.MapSource;
import dev.larder.testing.RecordingListener;
import dev.larder.testing.Task;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.cache.Cache;
import javax.cache.CacheException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No object that a user, loader, writer, processor or listener can reach is one that the cache keeps. */
class StoreByValueTest extends CacheTestBase {
    private final MapSource<List<String>, List<String>> lists = new MapSource<>();

    private static List<String> list(String item) {
        return new ArrayList<>(List.of(item));
    }

    private LarderConfiguration<List<String>, List<String>> byValue() {
        return caches.configuration();
    }

    private static void assertIntact(Cache<List<String>, List<String>> cache) {
        assertThat(Caches.contents(cache)).isEqualTo(Map.of(list("k"), list("v")));
    }

    @ParameterizedTest
    @EnumSource
    void writtenKeysAndValuesAreCopied(Update update) {
        Cache<List<String>, List<String>> cache = caches.create(byValue());
        List<String> key = list("k");
        List<String> value = list("v");
        cache.putIfAbsent(key, list("old"));

        update.apply(cache, key, list("old"), value);
        key.clear();
        value.clear();

        assertIntact(cache);
    }

    @ParameterizedTest
    @EnumSource
    void readValuesAreCopied(Read read) {
        Cache<List<String>, List<String>> cache = caches.create(byValue());
        cache.put(list("k"), list("v"));

        read.apply(cache, list("k")).clear();

        assertIntact(cache);
    }

    @Test
    void keysAndValuesOfEntriesAreCopied() {
        LarderCache<List<String>, List<String>> cache = caches.create(byValue());
        cache.put(list("k"), list("v"));

        cache.iterator().next().getKey().clear();
        cache.getEntry(list("k")).getKey().clear();
        cache.getEntry(list("k")).getValue().clear();

        assertIntact(cache);
    }

    @ParameterizedTest
    @EnumSource(names = {"GET", "GET_ALL", "INVOKE"})
    void loadedKeysAndValuesAreCopied(Read read) {
        Cache<List<String>, List<String>> cache =
                caches.create(lists.with(list("k"), list("v")).readThrough(byValue()));
        List<String> key = list("k");

        read.apply(cache, key).clear();
        lists.data().get(key).clear();
        key.clear();

        assertIntact(cache);
    }

    @Test
    void readersWhoShareALoadGetACopyEach() {
        lists.with(list("k"), list("v")).onLoad(key -> gate.pass());
        Cache<List<String>, List<String>> cache = caches.create(lists.readThrough(byValue()));
        Task<List<String>> first = Task.call(() -> cache.get(list("k")));
        gate.awaitArrival();
        Task<List<String>> second = Task.call(() -> cache.get(list("k"))).awaitBlocked();

        gate.open();

        assertThat(first.join()).isEqualTo(second.join()).isNotSameAs(second.join());
    }

    @Test
    void loadAllTakesItsKeysBeforeItReturns() {
        lists.with(list("k"), list("v")).onLoad(key -> gate.pass());
        Cache<List<String>, List<String>> cache = caches.create(lists.readThrough(byValue()));
        List<String> key = list("k");

        cache.loadAll(Set.of(key), false, null);
        key.clear();
        gate.open();

        eventually().untilAsserted(() -> assertIntact(cache));
    }

    @ParameterizedTest
    @EnumSource
    void writerCannotChangeAStoredValue(Update update) {
        Cache<List<String>, List<String>> cache = caches.create(lists.writeThrough(byValue()));
        cache.put(list("k"), list("old"));
        update.apply(cache, list("k"), list("old"), list("v"));

        lists.data().values().forEach(List::clear);
        lists.data().keySet().forEach(List::clear);

        assertIntact(cache);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void listenerCannotChangeAStoredEntryOrTheCallersObjects(boolean synchronous) {
        RecordingListener<List<String>, List<String>> vandal = new RecordingListener<>();
        vandal.onEvent(event -> {
            event.key().clear();
            event.value().clear();
        });
        Cache<List<String>, List<String>> cache =
                caches.create(byValue().addCacheEntryListenerConfiguration(vandal.registration(synchronous)));
        List<String> key = list("k");
        List<String> value = list("v");

        cache.put(key, value);

        eventually()
                .until(() ->
                        vandal.events().stream().anyMatch(event -> event.value().isEmpty()));
        assertIntact(cache);
        assertThat(List.of(key, value)).containsExactly(list("k"), list("v"));
    }

    @Test
    void asynchronousListenerSeesTheKeyAsItWasWritten() {
        RecordingListener<List<String>, List<String>> slow = new RecordingListener<>();
        slow.onEvent(event -> gate.pass());
        Cache<List<String>, List<String>> cache =
                caches.create(byValue().addCacheEntryListenerConfiguration(slow.asynchronous()));
        cache.put(list("k"), list("old"));
        gate.awaitArrival();
        List<String> key = list("k");

        cache.put(key, list("v"));
        key.clear();
        gate.open();

        eventually().until(() -> slow.events().size() == 2);
        assertThat(slow.events().get(1).key()).isEqualTo(list("k"));
    }

    @Test
    void keysMatchByEqualsAcrossClasses() {
        Cache<List<String>, List<String>> cache = caches.create(byValue());
        cache.put(list("k"), list("v"));

        assertThat(cache.get(List.of("k"))).isEqualTo(list("v"));
        assertThat(cache.remove(Arrays.asList("k"), List.of("v"))).isTrue();
    }

    @Test
    void whatCannotBeCopiedIsRefusedBeforeTheWriterWithAnErrorThatNamesTheCache() {
        MapSource<Object, Object> objects = new MapSource<>();
        Cache<Object, Object> cache = caches.create(objects.writeThrough(caches.configuration()));
        cache.put("k", "old");

        for (Runnable write : List.<Runnable>of(
                () -> cache.put("k", new Object()),
                () -> cache.put(new Object(), "v"),
                () -> cache.putAll(Map.of("k", "new", "other", new Object())))) {
            assertThatThrownBy(write::run)
                    .isInstanceOf(CacheException.class)
                    .hasMessageContainingAll(cache.getName(), "java.lang.Object", "Serializable");
        }

        assertThat(Caches.contents(cache)).isEqualTo(Map.of("k", "old")).isEqualTo(objects.data());
    }

    @Test
    void valueNestedTooDeeplyToCopyGetsACacheException() {
        Object[] nested = {};
        for (int depth = 0; depth < 200_000; depth++) {
            nested = new Object[] {nested};
        }
        Object value = nested;
        Cache<String, Object> cache = caches.create();
        cache.put("k", "old");

        assertThatThrownBy(() -> cache.put("k", value))
                .isInstanceOf(CacheException.class)
                .hasMessageContaining(cache.getName());

        assertThat(cache.get("k")).isEqualTo("old");
    }

    @Test
    void listOfImmutableElementsIsIsolatedOnBothSides() {
        Cache<String, List<String>> cache = caches.create(caches.<String, List<String>>configuration());
        List<String> written = new ArrayList<>(List.of("a", "b"));
        cache.put("k", written);

        written.set(0, "changed by the writer");
        List<String> read = cache.get("k");
        assertThat(read).isExactlyInstanceOf(ArrayList.class).containsExactly("a", "b");
        read.set(1, "changed by the reader");

        assertThat(cache.get("k")).containsExactly("a", "b");
        assertThat(written).containsExactly("changed by the writer", "b");
    }
}
