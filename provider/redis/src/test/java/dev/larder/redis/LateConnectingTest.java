package dev.larder.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.CacheUnavailableException;
import dev.larder.LarderCache;
import dev.larder.RedisSettings;
import dev.larder.redis.testing.Eventually;
import dev.larder.redis.testing.Nodes;
import dev.larder.testing.MapSource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import javax.cache.Cache;
import org.junit.jupiter.api.Test;

/** What an application sees of an outage at its start and of a token that it renews. */
class LateConnectingTest extends OnOwnServer {
    private final MapSource<String, String> source = new MapSource<>();
    private final List<String> postponed = new ArrayList<>();

    private String readAndWrite(Cache<String, String> orders, String id) {
        // snippet: outage
        String order = orders.get(id); // From the loader while Redis is down.
        try {
            orders.put(id, "paid");
        } catch (CacheUnavailableException e) {
            postponed.add(id);
        }
        // end snippet
        return order;
    }

    @Test
    void cacheThatStartsInAnOutageReadsItsSourceAndIsSharedOnceTheServerIsUp() {
        source.data().put("a", "open");
        redis.kill();
        LarderCache<String, String> orders =
                nodes.open(source.readAndWriteThrough(Nodes.eternal(Nodes.withLocalCache(redis.uri()))));

        assertThat(readAndWrite(orders, "a")).isEqualTo("open");
        assertThat(postponed).containsExactly("a");
        assertThat(orders.metrics().serversDown()).isEqualTo(1);

        redis.restart();
        Eventually.recovers(() -> orders.put("a", "paid"));
        assertThat(node().get("a")).isEqualTo("paid");
        Eventually.passes(() -> assertThat(orders.metrics().serversDown()).isZero());
        assertThat(orders.metrics().outages()).isEqualTo(1);
    }

    @Test
    void credentialsTakeThePlaceOfThoseInTheUri() {
        redis.call("ACL", "SETUSER", "shop", "on", ">token", "~larder:*", "+@all");
        String uri = redis.uri().replace("//", "//shop:expired@");
        Supplier<String> token = () -> "token";
        // snippet: credentials
        RedisSettings settings =
                RedisSettings.of(uri).withCredentials(() -> new RedisSettings.Credentials("shop", token.get()));
        // end snippet
        nodes.open(settings.withTimeout(Nodes.PATIENT)).put("a", 1);

        assertThat(redis.call("CLIENT", "LIST").toString()).contains("user=shop");
    }
}
