package dev.larder.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.shop.other.Stranger;
import dev.larder.Codec;
import dev.larder.LarderCache;
import dev.larder.redis.testing.Eventually;
import dev.larder.redis.testing.Nodes;
import dev.larder.testing.MapSource;
import dev.larder.testing.RecordingListener;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import javax.cache.Cache;
import javax.cache.CacheException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a cache does with bytes and classes that it cannot take. */
class StoredFormatTest extends OnOwnServer {
    @Test
    void unknownVersionIsAClearErrorAndIsNotOverwritten() {
        LarderCache<String, Integer> cache = node();
        redis.call("SET", named(":sa"), "\2 from a later release");

        for (ThrowingCallable call : List.<ThrowingCallable>of(
                () -> cache.get("a"),
                () -> cache.getEntry("a"),
                () -> cache.put("a", 1),
                () -> Counters.increment(cache, "a"))) {
            assertThatThrownBy(call)
                    .isInstanceOf(CacheException.class)
                    .hasMessageContainingAll(nodes.cacheName(), "format version 2,");
        }
        cache.clear();
        cache.put("a", 1);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 20, 34})
    void recordThatIsCutShortIsAMissThatAWriteRepairs(int length) {
        Cache<String, Integer> cache = node();
        cache.put("a", 1);
        redis.call(
                "SET", named(":sa"), redis.call("GET", named(":sa")).toString().substring(0, length));

        assertThat(cache.get("a")).isNull();
        cache.put("a", 2);
        assertThat(cache.get("a")).isEqualTo(2);
    }

    @Test
    void refusedClassFailsBeforeTheWriterAsAValueAndAsAKey() {
        MapSource<Object, Object> source = new MapSource<>();
        Cache<Object, Object> cache = nodes.open(source.readAndWriteThrough(configuration()));

        for (ThrowingCallable call : List.<ThrowingCallable>of(
                () -> cache.put("a", new Stranger()),
                () -> cache.put(new Stranger(), 1),
                () -> cache.put(new Basket(), 1))) {
            assertThatThrownBy(call)
                    .isInstanceOf(CacheException.class)
                    .hasMessageContainingAll(nodes.cacheName(), "redis.allowed-packages");
        }
        assertThat(source.writes()).isZero();
    }

    private static final class Basket extends ArrayList<String> {
        private static final long serialVersionUID = 1L;
    }

    private record Word(String text) {}

    @Test
    void codecCarriesClassesThatAreNotSerializable() {
        Codec codec = new Codec() {
            @Override
            public byte[] encode(Object object) {
                return ((Word) object).text().getBytes(UTF_8);
            }

            @Override
            public Object decode(byte[] bytes) {
                return new Word(new String(bytes, UTF_8));
            }
        };
        Cache<Word, Word> cache = nodes.open(Nodes.withLocalCache(redis.uri()).withCodec(() -> codec));
        List<String> heard = RecordingListener.listenTo(cache);
        nodes.open(Nodes.settings(redis.uri()).withCodec(() -> codec)).put(new Word("k"), new Word("v"));

        IntStream.range(0, 4)
                .forEach(read -> assertThat(cache.get(new Word("k"))).isEqualTo(new Word("v")));
        assertThat(cache).extracting(Cache.Entry::getKey).containsExactly(new Word("k"));
        Eventually.passes(() -> assertThat(heard).containsExactly("CREATED Word[text=k]=Word[text=v]"));
    }
}
