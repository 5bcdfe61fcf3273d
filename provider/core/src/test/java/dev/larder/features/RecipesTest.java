package dev.larder.features;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.EvictionPolicy;
import dev.larder.Expiry;
import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import dev.larder.Page;
import dev.larder.Query;
import dev.larder.QuerySource;
import dev.larder.RequestOptions;
import dev.larder.SizingAdvice;
import dev.larder.testing.MapSource;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.IntStream;
import javax.cache.CacheManager;
import javax.cache.configuration.MutableConfiguration;
import org.junit.jupiter.api.Test;

/** The recipes that the manual quotes. */
class RecipesTest extends FeatureFixture {
    private record Token(String secret, Duration validFor) implements Serializable {}

    private static final class Client {
        private volatile boolean closed;

        void close() {
            closed = true;
        }
    }

    @Test
    void useTheStandardAlone() {
        CacheManager manager = caches.manager();

        // snippet: standard
        var capitals = manager.createCache("capitals", new MutableConfiguration<String, String>());
        capitals.put("Norway", "Oslo");
        // end snippet

        assertThat(capitals.get("Norway")).isEqualTo("Oslo");
    }

    @Test
    void cacheASlowCall() {
        MapSource<String, String> database = source.with("ada", "Ada Lovelace");
        CacheManager manager = caches.manager();

        // snippet: slow-call
        var configuration = new LarderConfiguration<String, String>()
                .setMaxEntries(10_000)
                .setExpiry(Expiry.absolute(Duration.ofMinutes(10)));
        var names = (LarderCache<String, String>) manager.createCache("names", configuration);

        String name = names.get("ada", database::load);
        // end snippet

        assertThat(name).isEqualTo("Ada Lovelace").isEqualTo(names.get("ada", database::load));
        assertThat(database.loadedKeys()).hasSize(1);
    }

    @Test
    void readWithoutBlocking() {
        LarderCache<String, String> names = caches.create();
        Function<String, CompletableFuture<String>> fetchName = id -> CompletableFuture.supplyAsync(() -> "Ada");

        // snippet: async
        CompletableFuture<String> name = names.async().get("ada", fetchName);
        // end snippet

        assertThat(name.join()).isEqualTo("Ada");
    }

    @Test
    void fallBackOnAnOlderCopy() {
        LarderCache<String, String> prices = caches.create();
        prices.put("tea", "3.50");
        advance(ofMinutes(1));
        MapSource<String, String> database = source.onLoad(key -> {
            throw new IllegalStateException("down");
        });

        // snippet: stale-if-error
        RequestOptions options = RequestOptions.defaults()
                .withMaxStaleness(Duration.ofSeconds(10))
                .withStaleIfError(Duration.ofMinutes(5));
        String price = prices.with(options).get("tea", database::load);
        // end snippet

        assertThat(price).isEqualTo("3.50");
    }

    @Test
    void rememberNotFound() {
        var configuration = plain();
        // snippet: not-found
        configuration.setNotFoundTimeout(Duration.ofSeconds(30));
        // end snippet
        var cache = caches.create(configuration);

        cache.get("nobody", source::load);
        cache.get("nobody", source::load);

        assertThat(source.loadedKeys()).hasSize(1);
    }

    @Test
    void tokenExpiresByItself() {
        // snippet: entry-timeout
        var configuration = new LarderConfiguration<String, Token>()
                .setEntryTimeout((user, token) -> token.validFor().minusSeconds(30));
        // end snippet
        var cache = caches.create(configuration.setTicker(caches.ticker()));

        cache.put("ada", new Token("s3", ofMinutes(1)));

        assertThat(cache.getEntry("ada").timeLeft()).contains(ofSeconds(30));
    }

    @Test
    void closeEvictedResources() {
        // snippet: removal-listener
        var configuration = new LarderConfiguration<String, Client>()
                .setStoreByValue(false)
                .setMaxEntries(100)
                .setRemovalListener((host, client, cause) -> client.close());
        // end snippet
        var cache = caches.create(configuration);
        Client first = cache.get("first", host -> new Client());

        IntStream.range(0, 100).forEach(i -> cache.get("host" + i, host -> new Client()));
        cache.cleanUp();

        assertThat(first.closed).isTrue();
    }

    @Test
    void dropQueriesAfterAWrite() {
        var cache = cache();
        AtomicInteger fetches = new AtomicInteger();
        QuerySource<String> database =
                (same, continuation) -> new Page<>(List.of("v" + fetches.incrementAndGet()), null);

        // snippet: tags
        Query<String> query = Query.of(String.class, "select name from users").withTags("users");
        List<String> names =
                cache.with(RequestOptions.defaults()).query(query, database).toList();

        // After a write to that table:
        cache.invalidateQueries("users");
        // end snippet

        assertThat(names).containsExactly("v1");
        assertThat(cache.with(RequestOptions.defaults()).query(query, database)).containsExactly("v2");
    }

    @Test
    void testWithAFakeClock() {
        // snippet: fake-clock
        AtomicLong nanos = new AtomicLong();
        var configuration = new LarderConfiguration<String, String>()
                .setExpiry(Expiry.absolute(Duration.ofMinutes(5)))
                .setTicker(nanos::get);
        var cache = (LarderCache<String, String>) caches.manager().createCache("visits", configuration);
        cache.put("ada", "today");

        nanos.addAndGet(Duration.ofMinutes(5).toNanos());
        cache.cleanUp(); // Listeners have heard of the expiry when this returns.

        assertThat(cache.get("ada")).isNull();
        // end snippet
    }

    @Test
    void chooseAPolicyAndASize() {
        // snippet: policy
        var configuration = new LarderConfiguration<Integer, Integer>()
                .setEvictionPolicy(EvictionPolicy.ADAPTIVE)
                .setMaxEntries(1_000)
                .setStatisticsEnabled(true);
        // end snippet
        var cache = caches.create(configuration);
        new Random(1).ints(100_000, 0, 3_000).forEach(key -> cache.get(key, same -> same));

        // snippet: resize
        if (cache.metrics().sizingAdvice().verdict() == SizingAdvice.Verdict.TOO_SMALL) {
            cache.setMaxEntries(4_000);
        }
        // end snippet

        IntStream.range(0, 3_000).forEach(key -> cache.put(key, key));
        assertThat(cache.metrics().entries()).isEqualTo(3_000);
    }
}
