package dev.larder.internal.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.testing.TestCaches;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import javax.cache.Cache;
import javax.cache.CacheException;
import javax.cache.CacheManager;
import javax.cache.Caching;
import javax.cache.configuration.MutableConfiguration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A cache that stores by value keeps a copy of each key, so that copy must equal the key. */
@SuppressWarnings({"serial", "ArrayRecordComponent"})
class KeysByValueTest {
    private final CacheManager manager = Caching.getCachingProvider().getCacheManager(TestCaches.freshUri(), null);

    record Digest(byte[] bytes) implements Serializable {}

    static final class WithoutEquals implements Serializable {
        int id;
    }

    static Stream<Arguments> keysThatDifferFromTheirCopies() {
        return Stream.of(
                        new byte[] {1},
                        new int[][] {{1}},
                        new Digest(new byte[1]),
                        List.of(new int[1]),
                        new WithoutEquals(),
                        new AtomicReference<>("a"))
                .map(key -> Arguments.of(key));
    }

    @AfterEach
    void close() {
        manager.close();
    }

    @ParameterizedTest
    @MethodSource("keysThatDifferFromTheirCopies")
    void keyThatNoReadCouldFindIsRefusedAndLeavesNothing(Object key) {
        Cache<Object, String> cache = manager.createCache("c", new MutableConfiguration<>());
        cache.put("other", "value");

        assertThatThrownBy(() -> cache.put(key, "value"))
                .isInstanceOf(CacheException.class)
                .hasMessageContainingAll("\"c\"", key.getClass().getTypeName(), "does not equal");
        assertThatThrownBy(() -> cache.putAll(Map.of(key, "value"))).isInstanceOf(CacheException.class);

        assertThat(cache.get(key)).isNull();
        assertThat(cache.containsKey(key)).isFalse();
        assertThat(cache).hasSize(1);
        cache.removeAll();
        assertThat(cache).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("keysThatDifferFromTheirCopies")
    void byReferenceSuchAKeyIsFoundByItself(Object key) {
        Cache<Object, String> cache =
                manager.createCache("c", new MutableConfiguration<Object, String>().setStoreByValue(false));
        cache.put(key, "value");

        assertThat(cache.get(key)).isEqualTo("value");
    }
}
