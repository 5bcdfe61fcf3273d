package dev.larder.redis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.LarderCache;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** A server whose clock was set back a minute, as its stored times show it. */
class ServerClockTest extends OnOwnServer {
    private static final long MINUTE = TimeUnit.MINUTES.toMicros(1);
    private static final Duration BOUND = Duration.ofSeconds(30);

    private void shift(String suffix, int offset, long micros) {
        byte[] bytes = redis.call("GET", named(suffix)).toString().getBytes(ISO_8859_1);
        ByteBuffer times = ByteBuffer.wrap(bytes);
        times.putLong(offset, times.getLong(offset) + micros);
        redis.call("SET", named(suffix), new String(bytes, ISO_8859_1));
    }

    /** Gives the entry the version and the time of writing of a clock that was so far ahead. */
    private void writtenAhead(String key, long micros) {
        shift(":s" + key, 2, micros);
        shift(":s" + key, 10, micros);
    }

    @Test
    void entryFromTheFuturePassesNoBound() {
        LarderCache<String, Integer> cache = nodeWithLocalCache();
        cache.put("a", 1);
        writtenAhead("a", MINUTE);

        assertThat(cache.get("a", BOUND)).isNull();
        assertThat(cache.get("a")).isEqualTo(1);
        assertThat(cache.get("a", BOUND)).isNull();
    }

    @Test
    void entryFromBeforeTheSetbackIsOlderThanItsTimeSays() {
        node().put("a minute old", 1);
        shift("state", 1, MINUTE);
        LarderCache<String, Integer> cache = node();

        assertThat(cache.get("a minute old", BOUND)).isNull();
        cache.put("new", 2);
        assertThat(cache.get("new", BOUND)).isEqualTo(2);
    }
}
