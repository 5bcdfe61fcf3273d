package dev.larder.jcache;

import static dev.larder.testing.RecordingListener.Event.created;
import static dev.larder.testing.RecordingListener.Event.expired;
import static dev.larder.testing.RecordingListener.Event.removed;
import static dev.larder.testing.RecordingListener.Event.updated;
import static dev.larder.testing.Task.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.Expiry;
import dev.larder.LarderCache;
import dev.larder.testing.RecordingListener;
import dev.larder.testing.Task;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import javax.cache.Cache;
import javax.cache.configuration.CacheEntryListenerConfiguration;
import javax.cache.configuration.MutableCacheEntryListenerConfiguration;
import javax.cache.event.CacheEntryEventFilter;
import javax.cache.event.CacheEntryListenerException;
import javax.cache.event.EventType;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Synchronous listeners. */
class ListenerTest extends CacheTestBase {
    private Cache<String, String> cache;

    @BeforeEach
    void createCacheWithOneEntry() {
        cache = caches.create(source.readAndWriteThrough(listened()).setExpiry(Expiry.absolute(Duration.ofSeconds(1))));
        cache.put("k", "old");
        source.data().clear();
        listener.forget();
    }

    @ParameterizedTest
    @EnumSource
    void updatedEventHasThePreviousAndTheNewValue(Update update) {
        update.apply(cache, "k", "old", "new");

        assertThat(listener.events()).containsExactly(updated("k", "old", "new"));
    }

    @ParameterizedTest
    @EnumSource
    void removedEventHasTheOldValueTwice(Removal removal) {
        removal.apply(cache, "k", "old");

        assertThat(listener.events()).containsExactly(removed("k", "old"));
    }

    @ParameterizedTest
    @EnumSource
    void entryThatExpiresAndIsReadTwiceGivesOneEvent(Read read) {
        advanceMillis(1000);

        assertThat(read.apply(cache, "k")).isNull();
        assertThat(read.apply(cache, "k")).isNull();
        cache.put("k", "new");

        assertThat(listener.events()).containsExactly(expired("k", "old"), created("k", "new"));
    }

    @Test
    void callThatChangesNothingIsFalseAndSilent() {
        assertThat(cache.putIfAbsent("k", "new")).isFalse();
        assertThat(cache.replace("k", "wrong", "new")).isFalse();
        assertThat(cache.remove("k", "wrong")).isFalse();
        assertThat(cache.replace("absent", "new")).isFalse();
        assertThat(cache.replace("absent", "old", "new")).isFalse();
        assertThat(cache.remove("absent")).isFalse();
        assertThat(cache.remove("absent", "old")).isFalse();

        assertThat(listener.events()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void eventFollowsTheChange(Update update) {
        listener.onEvent(event -> assertThat(cache.get("k")).isEqualTo("new"));

        update.apply(cache, "k", "old", "new");

        assertThat(listener.events()).hasSize(1);
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "INVOKE_ALL")
    void listenersExceptionReachesTheCallerAndTheChangeStands(Update update) {
        RecordingListener<String, String> second = new RecordingListener<>();
        cache.registerCacheEntryListener(second.synchronous());
        listener.onEvent(this::fail);

        assertThatThrownBy(() -> update.apply(cache, "k", "old", "new"))
                .isInstanceOf(CacheEntryListenerException.class)
                .hasCause(failure);

        assertThat(cache.get("k")).isEqualTo("new");
        assertThat(second.events()).containsExactly(updated("k", "old", "new"));
    }

    @Test
    void listenersErrorDoesNotKeepTheEventFromOtherListeners() {
        RecordingListener<String, String> second = new RecordingListener<>();
        cache.registerCacheEntryListener(second.asynchronous());
        listener.onEvent(event -> {
            throw new LinkageError("planned");
        });

        assertThatThrownBy(() -> cache.put("k", "new")).hasStackTraceContaining("planned");

        eventually().untilAsserted(() -> assertThat(second.events()).containsExactly(updated("k", "old", "new")));
    }

    @Test
    void failingListenerDoesNotCutABulkCallShort() {
        listener.onEvent(this::fail);
        Map<String, String> entries = Map.of("a", "v", "b", "v", "k", "v");

        assertThatThrownBy(() -> cache.putAll(entries)).isInstanceOf(CacheEntryListenerException.class);
        assertThat(Caches.contents(cache)).isEqualTo(entries).isEqualTo(source.data());

        assertThatThrownBy(() -> cache.removeAll(Set.of("a", "b"))).isInstanceOf(CacheEntryListenerException.class);
        assertThat(Caches.contents(cache)).containsOnlyKeys("k").isEqualTo(source.data());
        assertThat(listener.events()).hasSize(5);
    }

    @Test
    void listenersExceptionAfterALoadIsNotBlamedOnTheLoader() {
        source.with("a", "v").with("b", "v").with("c", "v");
        listener.onEvent(this::fail);

        assertThatThrownBy(() -> cache.get("a")).isInstanceOf(CacheEntryListenerException.class);
        assertThatThrownBy(() -> cache.getAll(Set.of("b", "c"))).isInstanceOf(CacheEntryListenerException.class);

        assertThat(Caches.contents(cache)).containsKeys("a", "b", "c");
    }

    @Test
    void exceptionOnAnExpiredEventIsLoggedAndFailsNoCall() {
        listener.onEvent(event -> {
            if (event.type() == EventType.EXPIRED) {
                throw failure;
            }
        });
        advanceMillis(1000);

        cache.put("k", "new");

        assertThat(cache.get("k")).isEqualTo("new");
        eventually()
                .untilAsserted(
                        () -> assertThat(log.containing(failure.getClass().getName()))
                                .singleElement()
                                .asString()
                                .contains(cache.getName()));
    }

    @Test
    void backgroundExpiryOutlivesAListenersError() {
        listener.onEvent(event -> {
            if (event.type() == EventType.EXPIRED) {
                throw new LinkageError("planned");
            }
        });
        advanceMillis(1000);
        eventually().until(() -> listener.events().contains(expired("k", "old")));

        cache.put("next", "v");
        advanceMillis(1000);

        eventually().until(() -> listener.events().contains(expired("next", "v")));
    }

    @Test
    void cleanUpWaitsForAnExpiryThatTheBackgroundIsAnnouncing() {
        listener.onEvent(event -> gate.pass());
        advanceMillis(1000);
        gate.awaitArrival();

        Task<Void> cleaning = Task.run(cache.unwrap(LarderCache.class)::cleanUp).awaitBlocked();
        gate.open();
        cleaning.join();
    }

    @Test
    void listenerBlockedInBackgroundExpiryHoldsUpNoOtherKeyOrCache() {
        listener.onEvent(event -> {
            if (event.equals(expired("k", "old"))) {
                gate.pass();
            }
        });
        RecordingListener<String, String> elsewhere = new RecordingListener<>();
        Cache<String, String> other = caches.create(strings()
                .addCacheEntryListenerConfiguration(elsewhere.synchronous())
                .setExpiry(Expiry.absolute(Duration.ofSeconds(1))));
        advanceMillis(1000);
        gate.awaitArrival();

        cache.put("next", "v");
        other.put("k", "v");
        advanceMillis(1000);

        eventually().until(() -> elsewhere.events().contains(expired("k", "v")));
        eventually().until(() -> listener.events().contains(expired("next", "v")));
    }

    @Test
    void filterChoosesEvents() {
        RecordingListener<String, String> filtered = new RecordingListener<>();
        CacheEntryEventFilter<String, String> onlyB = event -> event.getKey().equals("b");
        cache.registerCacheEntryListener(
                new MutableCacheEntryListenerConfiguration<>(() -> filtered, () -> onlyB, true, true));

        cache.putAll(Map.of("a", "v", "b", "v"));

        assertThat(filtered.events()).containsExactly(created("b", "v"));
    }

    @Test
    void deregisteredListenerIsClosedOnceAndHearsNoMore() {
        RecordingListener<String, String> leaving = new RecordingListener<>();
        CacheEntryListenerConfiguration<String, String> registration = leaving.synchronous();
        cache.registerCacheEntryListener(registration);

        cache.deregisterCacheEntryListener(registration);
        cache.put("k", "new");

        assertThat(leaving.closes()).isEqualTo(1);
        cache.close();
        assertThat(leaving.closes()).isEqualTo(1);
        assertThat(leaving.events()).isEmpty();
    }

    @Test
    void listenerMayDeregisterItself() {
        for (boolean synchronous : new boolean[] {true, false}) {
            RecordingListener<String, String> once = new RecordingListener<>();
            CacheEntryListenerConfiguration<String, String> registration = once.registration(synchronous);
            once.onEvent(event -> cache.deregisterCacheEntryListener(registration));
            cache.registerCacheEntryListener(registration);

            cache.put("k", "first");
            eventually().until(() -> once.closes() == 1);
            cache.put("k", "second");

            assertThat(once.events()).hasSize(1);
        }
    }
}
