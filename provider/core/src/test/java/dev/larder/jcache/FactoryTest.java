package dev.larder.jcache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.CacheObserver;
import dev.larder.LarderCache;
import dev.larder.LarderCacheManager;
import dev.larder.testing.Beans;
import dev.larder.testing.Task;
import dev.larder.testing.TestCaches;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.cache.Cache;
import javax.cache.CacheException;
import javax.cache.CacheManager;
import javax.cache.Caching;
import javax.cache.configuration.Factory;
import javax.cache.configuration.MutableConfiguration;
import javax.cache.expiry.EternalExpiryPolicy;
import javax.cache.expiry.ExpiryPolicy;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;

/** What factories and observers may do while their cache is created, and what other threads may do meanwhile. */
class FactoryTest extends CacheTestBase {
    private static MutableConfiguration<String, String> whoseFactory(Runnable action) {
        return new MutableConfiguration<String, String>().setExpiryPolicyFactory(() -> {
            action.run();
            return new EternalExpiryPolicy();
        });
    }

    private Cache<String, String> create(String name, Runnable factory) {
        return caches.manager().createCache(name, whoseFactory(factory));
    }

    @Test
    void factoryMayWaitForAnotherThreadThatCreatesACache() {
        create("outer", () -> Task.call(() -> create("inner", () -> {})).join());

        assertThat(caches.manager().getCacheNames()).containsExactly("inner", "outer");
    }

    /** Public, since a setting names it. */
    public static final class UsesAnotherManager implements Factory<ExpiryPolicy> {
        private static final long serialVersionUID = 1L;

        @Override
        public ExpiryPolicy create() {
            Task.run(() -> Caching.getCachingProvider()
                            .getCacheManager(TestCaches.freshUri(), null)
                            .close())
                    .join();
            return new EternalExpiryPolicy();
        }
    }

    @Test
    void factoryOfADeclaredCacheMayWaitForAnotherThreadThatStartsAManager() {
        Properties properties = new Properties();
        properties.put("larder.caches.orders.expiry.class", UsesAnotherManager.class);
        try (CacheManager manager =
                Caching.getCachingProvider().getCacheManager(TestCaches.freshUri(), null, properties)) {
            assertThat(manager.getCacheNames()).containsExactly("orders");
        }
    }

    @Test
    void secondCreatorOfANameWaitsThroughAnInterruptAndSucceedsIfTheFirstFails() {
        Task<?> first = Task.call(() -> create("orders", () -> {
            gate.pass();
            throw failure;
        }));
        gate.awaitArrival();
        Task<Boolean> second = Task.call(() -> !create("orders", () -> {}).isClosed() && Thread.interrupted())
                .awaitBlocked();
        second.interrupt();

        gate.open();

        assertThatThrownBy(first::join).isSameAs(failure);
        assertThat(second.join()).isTrue();
    }

    @Test
    void factoryThatCreatesItsOwnCacheIsRefused() {
        assertThatThrownBy(() -> create("orders", () -> create("orders", () -> {})))
                .isInstanceOf(CacheException.class)
                .hasMessageContaining("\"orders\" is being created");
        assertThat(caches.manager().getCacheNames()).isEmpty();
    }

    @Test
    void factoriesThatAskForEachOthersMissingCachesBothFinish() {
        Properties properties = new Properties();
        properties.setProperty("larder.create-missing-caches", "true");
        try (CacheManager manager =
                Caching.getCachingProvider().getCacheManager(TestCaches.freshUri(), null, properties)) {
            Task<?> first = Task.call(() -> manager.createCache("a", whoseFactory(() -> {
                gate.pass();
                manager.getCache("b");
            })));
            gate.awaitArrival();
            Task<?> second = Task.call(() -> manager.createCache("b", whoseFactory(() -> manager.getCache("a"))))
                    .awaitBlocked();

            gate.open();

            assertThat(first.join()).isSameAs(manager.getCache("a"));
            assertThat(second.join()).isSameAs(manager.getCache("b"));
        }
    }

    @Test
    void managerClosesWithoutWaitingForAFactoryWhoseCacheIsThenClosedToo() {
        Set<ObjectName> beans = Beans.registered();
        CacheManager manager = caches.manager();
        Task<?> creating = Task.call(
                () -> manager.createCache("orders", whoseFactory(gate::pass).setStatisticsEnabled(true)));
        gate.awaitArrival();

        Task.run(manager::close).join();
        gate.open();

        assertThatThrownBy(creating::join).isInstanceOf(IllegalStateException.class);
        assertThat(Beans.registered()).isEqualTo(beans);
    }

    @Test
    void slowObserverHoldsUpNoOtherCacheAndHearsOfACloseOnlyAfterTheOpening() {
        List<String> heard = new CopyOnWriteArrayList<>();
        caches.manager().unwrap(LarderCacheManager.class).addObserver(new CacheObserver() {
            @Override
            public void opened(LarderCache<?, ?> cache) {
                if (cache.getName().equals("slow")) {
                    gate.pass();
                }
                heard.add("opened " + cache.getName());
            }

            @Override
            public void closed(LarderCache<?, ?> cache) {
                heard.add("closed " + cache.getName());
            }
        });
        Task<?> creating = Task.call(() -> create("slow", () -> {}));
        gate.awaitArrival();

        Task.call(() -> create("other", () -> {})).join();
        Task<Void> closing =
                Task.run(() -> caches.manager().destroyCache("slow")).awaitBlocked();
        gate.open();
        creating.join();
        closing.join();

        assertThat(heard).containsExactly("opened other", "opened slow", "closed slow");
    }
}
