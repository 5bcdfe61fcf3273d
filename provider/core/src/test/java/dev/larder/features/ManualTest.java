package dev.larder.features;

import static dev.larder.RequestOptions.defaults;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.larder.CacheMetrics;
import dev.larder.Expiry;
import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import dev.larder.LarderEntry;
import dev.larder.RequestOptions;
import dev.larder.Session;
import dev.larder.SizingAdvice;
import java.time.Duration;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The code that the manual quotes. */
class ManualTest extends FeatureFixture {
    @Test
    void expiryAndBound() {
        // snippet: expiry
        var configuration = new LarderConfiguration<String, String>()
                .setExpiry(Expiry.sliding(Duration.ofMinutes(20)))
                .setMaxEntries(10_000);
        // end snippet
        var cache = caches.create(configuration.setTicker(caches.ticker()));

        // snippet: timeouts
        cache.put("visitor", "basket"); // 20 minutes after the last use
        cache.put("kiosk", "basket", Duration.ofMinutes(2)); // 2 minutes after the last use
        // end snippet

        assertExpiresIn(cache, "kiosk", ofMinutes(2));
        assertExpiresIn(cache, "visitor", ofMinutes(18));
    }

    @Test
    void versions() {
        LarderCache<String, Integer> cache = caches.create();
        cache.put("visits", 1);

        // snippet: versions
        LarderEntry<String, Integer> seen;
        do {
            seen = cache.getEntry("visits");
        } while (seen != null && !cache.replaceIfVersion("visits", seen.version(), seen.getValue() + 1));
        // end snippet

        assertThat(cache.get("visits")).isEqualTo(2);
    }

    @Test
    void sessions() {
        var east = cacheOverSource();
        var west = cacheOverSource();
        west.put("address", "Old Street");

        // snippet: session
        Session session = Session.start();
        east.with(RequestOptions.defaults().withSession(session)).put("address", "New Street");
        String token = session.token(); // Send it to the client, for example in a cookie.

        // The next request arrives at another node, which still holds the old address.
        RequestOptions resumed = RequestOptions.defaults().withSession(Session.resume(token));
        String address = west.with(resumed).get("address"); // "New Street"
        // end snippet

        assertThat(address).isEqualTo("New Street");
    }

    @Test
    void metrics() {
        var cache = cacheOfAtMost(100);
        new Random(1).ints(20_000, 0, 400).forEach(key -> cache.with(defaults()).get("key-" + key, same -> "v"));

        // snippet: metrics
        CacheMetrics metrics = cache.metrics();
        double hitRate = metrics.itemHitRate();
        SizingAdvice advice = metrics.sizingAdvice();
        double hitRateIfDoubled = advice.hitRateAt(2).orElse(hitRate);
        // end snippet

        assertThat(hitRate).isCloseTo(0.25, within(0.02));
        assertThat(hitRateIfDoubled).isCloseTo(0.5, within(0.02));
    }
}
