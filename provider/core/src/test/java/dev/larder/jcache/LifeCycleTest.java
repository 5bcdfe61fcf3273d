package dev.larder.jcache;

import static dev.larder.testing.Task.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.withSettings;

import dev.larder.Expiry;
import dev.larder.LarderConfiguration;
import dev.larder.testing.Beans;
import dev.larder.testing.Race;
import dev.larder.testing.RecordingListener;
import dev.larder.testing.Task;
import dev.larder.testing.TestCaches;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.cache.Cache;
import javax.cache.CacheException;
import javax.cache.CacheManager;
import javax.cache.Caching;
import javax.cache.configuration.CompleteConfiguration;
import javax.cache.configuration.MutableCacheEntryListenerConfiguration;
import javax.cache.configuration.MutableConfiguration;
import javax.cache.integration.CacheLoader;
import javax.cache.integration.CompletionListenerFuture;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;

/** Creating and closing caches and managers. */
class LifeCycleTest extends CacheTestBase {
    @SuppressWarnings("unchecked") // A class literal cannot carry type arguments.
    private static CompleteConfiguration<String, String> configurationOf(Cache<String, String> cache) {
        return cache.getConfiguration(CompleteConfiguration.class);
    }

    @Test
    void closeClosesLoaderWriterPolicyAndAllListenersOnce() {
        ScriptedPolicy policy = new ScriptedPolicy(null, null, null);
        RecordingListener<String, String> later = new RecordingListener<>();
        Cache<String, String> cache =
                caches.create(source.readAndWriteThrough(listened()).setExpiryPolicyFactory(() -> policy));
        cache.registerCacheEntryListener(later.asynchronous());

        cache.close();
        cache.close();

        assertThat(List.of(listener.closes(), later.closes(), policy.closes.get()))
                .containsOnly(1);
        assertThat(source.closes()).as("As loader and as writer").isBetween(1, 2);
    }

    @Test
    void closedCacheIsNeitherListedNorReturnedAndItsNameIsFree() {
        Cache<String, String> closed = caches.create("orders", strings());

        closed.close();

        assertThat(caches.manager().getCacheNames()).isEmpty();
        assertThat(caches.manager().<String, String>getCache("orders")).isNull();
        Cache<String, String> successor = caches.create("orders", strings().setStatisticsEnabled(true));
        closed.close();
        assertThat(caches.manager().<String, String>getCache("orders")).isSameAs(successor);
        assertThat(Beans.statistics(successor).getCachePuts()).isZero();
    }

    @Test
    void cacheThatIsStillClosingIsNotReturned() throws IOException {
        CacheLoader<String, String> loader = mock(withSettings().extraInterfaces(Closeable.class));
        doAnswer(call -> {
                    gate.pass();
                    return null;
                })
                .when((Closeable) loader)
                .close();
        Cache<String, String> cache = caches.create("orders", strings().setCacheLoaderFactory(() -> loader));
        Task<Void> closing = Task.run(cache::close);
        gate.awaitArrival();

        assertThat(Task.call(() -> caches.manager().<String, String>getCache("orders") == null)
                        .join())
                .isTrue();

        gate.open();
        closing.join();
    }

    @Test
    void managerClosesEverythingThoughOneResourceFailsToClose() throws IOException {
        CacheLoader<String, String> loader = mock(withSettings().extraInterfaces(Closeable.class));
        doThrow(failure).when((Closeable) loader).close();
        Cache<String, String> first = caches.create(listened().setCacheLoaderFactory(() -> loader));
        Cache<String, String> second = caches.create();

        caches.manager().close();

        assertThat(List.of(first.isClosed(), second.isClosed())).containsOnly(true);
        assertThat(listener.closes()).isEqualTo(1);
    }

    @Test
    void failedCreationClosesWhatItMadeAndLeavesTheNameFree() {
        Set<ObjectName> beans = Beans.registered();
        LarderConfiguration<String, String> configuration = source.readThrough(strings())
                .setStatisticsEnabled(true)
                .addCacheEntryListenerConfiguration(new MutableCacheEntryListenerConfiguration<>(
                        () -> {
                            throw failure;
                        },
                        null,
                        true,
                        true));

        assertThatThrownBy(() -> caches.create("orders", configuration)).hasStackTraceContaining("planned");

        assertThat(source.closes()).isEqualTo(1);
        assertThat(Beans.registered()).isEqualTo(beans);
        assertThat(caches.create("orders", strings()).isClosed()).isFalse();
    }

    @Test
    void ofTwoThreadsThatCreateOneNameOneSucceedsWhileAThirdSeesOnlyTheFinishedCache() {
        for (int round = 0; round < 100; round++) {
            String name = "race-" + round;
            List<Throwable> outcomes = new CopyOnWriteArrayList<>();
            Task.Action create = () -> outcomes.add(
                    catchThrowable(() -> caches.create(name, strings().setStatisticsEnabled(true))));

            Race.run(create, create, () -> {
                Cache<String, String> seen;
                while ((seen = caches.manager().getCache(name)) == null) {
                    Race.giveWay();
                }
                assertThat(configurationOf(seen).isStatisticsEnabled()).isTrue();
                assertThat(Beans.statistics(seen).getCachePuts()).isZero();
            });

            assertThat(outcomes).containsNull().hasAtLeastOneElementOfType(CacheException.class);
            assertThat(Beans.statistics(caches.manager().getCache(name)).getCachePuts())
                    .isZero();
        }
    }

    @Test
    void changingAConfigurationDoesNotChangeTheCache() {
        LarderConfiguration<String, String> given = strings().setMaxEntries(2);
        Cache<String, String> cache = caches.create(given);

        given.setMaxEntries(1).setStatisticsEnabled(true).addCacheEntryListenerConfiguration(listener.synchronous());
        if (configurationOf(cache) instanceof MutableConfiguration<String, String> returned) {
            returned.setStatisticsEnabled(true).addCacheEntryListenerConfiguration(listener.synchronous());
        }
        cache.putAll(Map.of("a", "v", "b", "v"));

        assertThat(Caches.contents(cache)).hasSize(2);
        assertThat(listener.events()).isEmpty();
        assertThat(configurationOf(cache).isStatisticsEnabled()).isFalse();
        assertThat(configurationOf(cache).getCacheEntryListenerConfigurations()).isEmpty();
    }

    @Test
    void operationThatRacesWithCloseCompletesOrThrowsIllegalStateException() {
        for (int round = 0; round < 150; round++) {
            Cache<String, String> cache = caches.create(source.readAndWriteThrough(strings())
                    .setWriteThrough(round % 2 == 0)
                    .addCacheEntryListenerConfiguration(listener.registration(round % 3 == 0))
                    .setMaxEntries(3)
                    .setStatisticsEnabled(true)
                    .setExpiry(Expiry.sliding(Duration.ofSeconds(1))));
            int stepsBeforeClose = round % 20;

            Race.run(
                    3,
                    thread -> assertThatThrownBy(() -> {
                                for (int step = 0; ; step++) {
                                    if (thread == 0 && step == stepsBeforeClose) {
                                        cache.close();
                                    }
                                    useInEveryWay(cache, "k" + step % 5);
                                }
                            })
                            .isInstanceOf(IllegalStateException.class));
            listener.forget();
        }
    }

    private static void useInEveryWay(Cache<String, String> cache, String key) {
        cache.put(key, "v");
        cache.invoke(key, Update.setting("v"));
        cache.getAll(Set.of(key, "other"));
        cache.putAll(Map.of(key, "v", "other", "v"));
        cache.forEach(entry -> assertThat(entry.getValue()).isEqualTo("v"));
        cache.remove(key);
        Read.INVOKE.apply(cache, key);
        cache.get(key);
        cache.removeAll();
    }

    @Test
    void writerIsNotCalledOnceItIsClosed() {
        Cache<String, String> cache = caches.create(source.writeThrough(listened()));
        Task<Object> slow = Task.call(() -> cache.invoke("k", (entry, arguments) -> {
            gate.pass();
            entry.setValue("v");
            return null;
        }));
        gate.awaitArrival();
        Task<Void> waiting = Task.run(() -> cache.put("k", "v")).awaitBlocked();

        Task.run(cache::close).join();
        gate.open();

        assertThatThrownBy(slow::join).isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(waiting::join).isInstanceOf(IllegalStateException.class);
        assertThat(source.calls()).isEmpty();
        assertThat(listener.events()).isEmpty();
    }

    @Test
    void loadAllThatOutlivesItsCacheStillTellsItsListenerAndSendsNoEvent() {
        source.with("k", "v").onLoad(key -> gate.pass());
        Cache<String, String> cache = caches.create(source.readThrough(listened()));
        CompletionListenerFuture done = new CompletionListenerFuture();
        cache.loadAll(Set.of("k"), false, done);
        gate.awaitArrival();

        Task.run(cache::close).join();
        gate.open();

        eventually().until(done::isDone);
        assertThat(listener.events()).isEmpty();
    }

    @Test
    void creationThatRacesWithTheManagersCloseLeavesNoOpenCacheOrBean() {
        Set<ObjectName> beans = Beans.registered();
        for (int round = 0; round < 100; round++) {
            CacheManager manager = Caching.getCachingProvider().getCacheManager(TestCaches.freshUri(), null);
            List<Cache<String, String>> created = new CopyOnWriteArrayList<>();

            Race.run(
                    manager::close,
                    () -> assertThatThrownBy(() -> {
                                while (true) {
                                    String name = "c" + created.size();
                                    created.add(
                                            manager.createCache(name, strings().setStatisticsEnabled(true)));
                                    manager.enableManagement(name, true);
                                }
                            })
                            .isInstanceOf(IllegalStateException.class));

            assertThat(created).allMatch(Cache::isClosed);
        }
        assertThat(Beans.registered()).isEqualTo(beans);
    }
}
