package dev.larder.micrometer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.LarderCache;
import io.micrometer.core.instrument.Tags;
import java.lang.reflect.Proxy;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class SnapshotsTest extends MeterFixture {
    @Test
    void aScrapeTakesOneOrTwoSnapshotsAndSeesTheOperationBeforeIt() {
        LarderCache<Integer, String> cache = cache("orders", counting());
        AtomicInteger snapshots = new AtomicInteger();
        Object watched = Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {LarderCache.class}, (proxy, method, arguments) -> {
                    snapshots.addAndGet(method.getName().equals("metrics") ? 1 : 0);
                    return method.invoke(cache, arguments);
                });
        CacheMeters meters =
                new CacheMeters((LarderCache<?, ?>) watched, registry, Tags.empty(), Convention.MICROMETER);

        for (int puts = 1; puts <= 5; puts++) {
            cache.put(puts, "value");
            snapshots.set(0);

            assertThat(registry.scrape())
                    .contains("cache_puts_total{cache=\"orders\"} " + puts, "cache_size{cache=\"orders\"} " + puts);
            assertThat(snapshots).hasValueBetween(1, 2);
        }
        meters.remove();
    }

    @Test
    void aMeterThatIsReadOnItsOwnSeesTheOperationBeforeIt() {
        LarderCache<Integer, String> cache = cache("orders");
        new LarderMeterBinder(manager).bindTo(registry);
        assertThat(registry.scrape()).contains("cache_size");
        assertThat(value("cache.removals")).isZero();

        cache.put(1, "value");
        assertThat(value("cache.puts")).isEqualTo(1);
        cache.put(2, "value");
        assertThat(value("cache.size")).isEqualTo(2);
    }
}
