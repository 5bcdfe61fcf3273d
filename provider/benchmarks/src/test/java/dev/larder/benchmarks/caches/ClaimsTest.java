package dev.larder.benchmarks.caches;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNoException;

import dev.larder.Expiry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import javax.cache.CacheManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ClaimsTest {
    private final CacheSpec<Object, Object> spec =
            CacheSpec.of(Object.class, Object.class).maxEntries(100);

    @ParameterizedTest
    @EnumSource
    void everyProviderIsSetUpToBoundExpireAndCount(Provider provider) {
        spec.expiry(Expiry.absolute(Duration.ofMinutes(1))).statistics();

        assertThatNoException().isThrownBy(() -> check(provider));
    }

    @Test
    void cacheThatCopiesDoesNotPassAsOneByReference() {
        spec.plain = true;

        assertThatIllegalStateException()
                .isThrownBy(() -> check(Provider.LARDER))
                .withMessageContaining("by reference");
    }

    /** The survey marks cache2k's guarantee as weaker for this reason. */
    @ParameterizedTest
    @EnumSource
    void onlyCache2kSharesTheElementsOfAListThatItStoresByValue(Provider provider) {
        var lists = CacheSpec.of(String.class, ArrayList.class).maxEntries(100).byValue();
        StringBuilder element = new StringBuilder("before");
        try (CacheManager manager = provider.newManager()) {
            var cache = provider.createCache(manager, "lists", lists);
            cache.put("list", new ArrayList<>(List.of(element)));

            element.replace(0, element.length(), "after");

            assertThat((Object) cache.get("list")).hasToString(provider == Provider.CACHE2K ? "[after]" : "[before]");
        }
    }

    private void check(Provider provider) throws Exception {
        try (CacheManager manager = provider.newManager()) {
            Claims.check(provider, manager, spec, Keys.STRING, Values.ORDER);
        }
    }
}
