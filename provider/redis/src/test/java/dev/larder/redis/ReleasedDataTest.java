package dev.larder.redis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.shop.model.Price;
import com.shop.model.Product;
import dev.larder.EntryLockedException;
import dev.larder.Expiry;
import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import dev.larder.Page;
import dev.larder.Query;
import dev.larder.RequestOptions;
import dev.larder.redis.testing.Nodes;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.cache.Cache;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Reads what the first release stored. {@code format-1.txt} is the whole of a database that commit fdb0a5d wrote, as one
 * percent-encoded command a line. Its lives are decades long, so that they are still running.
 */
class ReleasedDataTest extends OnOwnServer {
    private static final int HEADER_BYTES = 34;
    private static final Duration LIFE = Duration.ofDays(365 * 60);
    private static final String SAMPLE = "a sample";

    private static final Map<Object, Object> ENTRIES = Map.of(
            "text",
            "caf\u00e9",
            7,
            8L,
            9L,
            new UUID(1, 2),
            new UUID(3, 4),
            new Product("tea", new Price(250)),
            new Product("key", new HashSet<>(List.of(1, 2))),
            1,
            "long".repeat(200),
            new ArrayList<>(List.of("a")));

    @BeforeEach
    void restore() throws IOException {
        try (InputStream input = ReleasedDataTest.class.getResourceAsStream("format-1.txt")) {
            new String(input.readAllBytes(), UTF_8)
                    .lines()
                    .forEach(line -> redis.call(Stream.of(line.split(" "))
                            .map(word -> URLDecoder.decode(word, ISO_8859_1))
                            .toArray()));
        }
    }

    private LarderConfiguration<Object, Object> configuration(Expiry expiry) {
        return Nodes.eternal(Nodes.settings(redis.uri()).withAllowedPackages(List.of("com.shop.model")))
                .setExpiry(expiry);
    }

    private LarderCache<Object, Object> open(String name, Expiry expiry) {
        return nodes.open(name, configuration(expiry));
    }

    private static Duration ttlOf(LarderCache<Object, Object> cache, String key) {
        return cache.getEntry(key).timeLeft().orElseThrow();
    }

    @Test
    void everyKindOfKeyAndValueIsRead() {
        Cache<Object, Object> cache = open(SAMPLE, Expiry.never());

        assertThat(cache.getAll(ENTRIES.keySet())).isEqualTo(ENTRIES);
        assertThat(cache).extracting(Cache.Entry::getKey).containsExactlyInAnyOrderElementsOf(ENTRIES.keySet());
    }

    @Test
    void writesHaveTheSameNamesAndPayloads() {
        String pattern = "*sample:0}:*";
        Map<String, String> released = redis.keys(pattern).stream()
                .collect(Collectors.toMap(
                        name -> name, name -> redis.call("GET", name).toString()));
        redis.call("FLUSHALL");

        open(SAMPLE, Expiry.never()).putAll(ENTRIES);

        assertThat(redis.keys(pattern)).hasSameSizeAs(ENTRIES.keySet()).hasSameElementsAs(released.keySet());
        released.forEach((name, record) -> assertThat(redis.call("GET", name).toString())
                .startsWith(record.substring(0, 2))
                .endsWith(record.substring(HEADER_BYTES))
                .hasSameSizeAs(record));
    }

    @Test
    void deadlinesAndOwnTimeoutsHold() {
        LarderCache<Object, Object> cache = open("times", Expiry.absolute(LIFE));

        assertThat(cache.getAll(Set.of("policy", "own", "endless")))
                .isEqualTo(Map.of("policy", 1, "own", 2, "endless", 3));
        assertThat(cache.get("bytes")).isEqualTo(new byte[] {0, -1});
        assertThat(ttlOf(cache, "policy").minus(ttlOf(cache, "own")))
                .isCloseTo(LIFE.dividedBy(2), Duration.ofMinutes(1));
        assertThat(cache.getEntry("endless").timeLeft()).isEmpty();
    }

    @Test
    void slidingEntriesSlideOn() {
        LarderCache<Object, Object> cache = open("sliding", Expiry.sliding(LIFE));

        assertThat(cache.getAll(Set.of("unread", "read", "own"))).isEqualTo(Map.of("unread", 1, "read", 2, "own", 3));
        assertThat(ttlOf(cache, "read")).isCloseTo(LIFE, Duration.ofMinutes(1));
        assertThat(ttlOf(cache, "own")).isCloseTo(LIFE.dividedBy(2), Duration.ofMinutes(1));
    }

    @Test
    void locksStillExclude() {
        LarderCache<Object, Object> cache = open("locks", Expiry.never());

        assertThat(cache.getAll(Set.of("locked", "overdue", "lapsed", "absent")))
                .isEqualTo(Map.of("locked", 1, "overdue", 2, "lapsed", 3));
        for (String key : List.of("locked", "overdue", "absent")) {
            assertThatThrownBy(() -> cache.lock(key, HOUR, Duration.ZERO)).isInstanceOf(EntryLockedException.class);
        }
    }

    @Test
    void pagesAreServed() {
        // Every read of a page bounds its age, so the time of writing is brought up to date.
        byte[] now = new byte[Long.BYTES];
        ByteBuffer.wrap(now).putLong(TimeUnit.MILLISECONDS.toMicros(System.currentTimeMillis()));
        redis.keys("*pages:0}:*").forEach(page -> redis.call("SETRANGE", page, 10, new String(now, ISO_8859_1)));

        Stream<String> results = open("pages", Expiry.never())
                .with(RequestOptions.defaults())
                .query(Query.of(String.class, "text", 1, List.of("x")), (query, next) -> new Page<>(List.of(), null));

        assertThat(results).containsExactly("a", "b", "c");
    }

    @Test
    void indexedEntriesAreReadAndChanged() {
        Cache<Object, Object> kept =
                nodes.open("kept", configuration(Expiry.absolute(LIFE)).setEvictionEnabled(false));
        Cache<Object, Object> heard = open("heard", Expiry.absolute(LIFE));

        for (Cache<Object, Object> cache : List.of(kept, heard)) {
            assertThat(cache.getAndRemove("a")).isEqualTo(1);
            assertThat(redis.keys("*" + cache.getName() + "*deadlines")).isEmpty();
        }
    }
}
