package dev.larder.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.redis.testing.Nodes;
import java.util.List;
import javax.cache.Cache;
import org.junit.jupiter.api.Test;

class KeyPrefixTest extends OnOwnServer {
    private Cache<String, String> open(String prefix) {
        return nodes.open(Nodes.withLocalCache(redis.uri()).withKeyPrefix(prefix));
    }

    @Test
    void cachesOfOneNameShareNothingWhateverTheirPrefixes() {
        List<String> prefixes = List.of("", "shop", "shop:", "shop:v2", "*", "{" + nodes.cacheName() + ":0}", "%002a");
        List<Cache<String, String>> caches = prefixes.stream().map(this::open).toList();
        for (int i = 0; i < caches.size(); i++) {
            caches.get(i).put("a", prefixes.get(i));
        }
        assertThat(redis.keys("*:sa")).contains(named(":sa"), named(":sa").replace("larder:", "larder:shop:v2:"));

        for (int i = 0; i < caches.size(); i++) {
            assertThat(caches.get(i)).extracting(Cache.Entry::getValue).containsExactly(prefixes.get(i));
            caches.get(i).clear();
        }
        assertThat(redis.keys("*:sa")).isEmpty();
    }

    @Test
    void userMayBeHeldToThePrefix() {
        redis.call("ACL", "SETUSER", "shop", "on", ">s3cret", "~larder:shop:*", "+@all");
        Cache<String, Integer> cache =
                nodes.open(Nodes.withLocalCache(redis.uri().replace("//", "//shop:s3cret@"))
                        .withKeyPrefix("shop"));
        Counters.increment(cache, "a");

        assertThat(cache.get("a")).isEqualTo(1);
        cache.getCacheManager().destroyCache(cache.getName());
        assertThat(redis.call("ACL", "LOG")).isEqualTo(List.of());
    }
}
