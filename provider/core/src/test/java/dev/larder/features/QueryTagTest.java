package dev.larder.features;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.LarderCache;
import dev.larder.Page;
import dev.larder.Query;
import dev.larder.RequestOptions;
import dev.larder.testing.Gate;
import dev.larder.testing.Task;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QueryTagTest extends FeatureFixture {
    private final AtomicInteger fetches = new AtomicInteger();
    private LarderCache<String, String> cache;

    @BeforeEach
    void createCache() {
        cache = cache();
    }

    private String read(Query<String> query) {
        return read(query, () -> {});
    }

    private String read(Query<String> query, Runnable duringFetch) {
        return cache.with(RequestOptions.defaults())
                .page(query, null, (same, continuation) -> {
                    String number = "fetch " + fetches.incrementAndGet();
                    duringFetch.run();
                    return new Page<>(List.of(number), null);
                })
                .items()
                .get(0);
    }

    @Test
    void invalidationOutdatesThePagesOfItsTagAlone() {
        Query<String> users = Query.of(String.class, "users").withTags("users", "rights");
        Query<String> orders = Query.of(String.class, "orders").withTags("orders");
        read(users);
        read(orders);
        cache.put("item", "v");

        cache.invalidateQueries("rights");

        assertThat(List.of(read(users), read(users), read(orders))).containsExactly("fetch 3", "fetch 3", "fetch 2");
        assertThat(cache.get("item")).isEqualTo("v");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void tagCountsWhetherThePageOrTheReadHasIt(boolean onThePage) {
        Query<String> later = onThePage ? NAMES : NAMES.withTags("t");
        read(onThePage ? NAMES.withTags("t") : NAMES);
        assertThat(read(later)).as("tags are no part of the identity").isEqualTo("fetch 1");

        cache.invalidateQueries("t");

        assertThat(read(later)).isEqualTo("fetch 2");
    }

    @Test
    void pageWhoseFetchBeganBeforeIsNeitherSharedNorServed() {
        Gate gate = new Gate();
        Task<String> slow = Task.call(() -> read(NAMES.withTags("t"), gate::pass));
        gate.awaitArrival();

        cache.invalidateQueries("t");
        Task<String> untagged = Task.call(() -> read(NAMES)).awaitBlocked();
        gate.open();

        assertThat(slow.join()).isEqualTo("fetch 1");
        assertThat(untagged.join()).isEqualTo("fetch 2");
        assertThat(read(NAMES.withTags("t"))).isEqualTo("fetch 2");
    }

    @Test
    void invalidatingAllOutdatesPagesWithoutTagsToo() {
        read(NAMES);

        cache.invalidateQueries();

        assertThat(List.of(read(NAMES), read(NAMES))).containsOnly("fetch 2");
    }

    @Test
    void forgottenInvalidationStillCounts() {
        read(NAMES.withTags("t"));
        cache.invalidateQueries("t");

        IntStream.range(0, 50_000).forEach(i -> cache.invalidateQueries("other" + i));

        assertThat(List.of(read(NAMES), read(NAMES.withTags("t")))).containsOnly("fetch 2");
    }
}
