package dev.larder.features;

import static dev.larder.testing.Task.eventually;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.larder.CacheView;
import dev.larder.Expiry;
import dev.larder.LarderCache;
import dev.larder.Page;
import dev.larder.Query;
import dev.larder.QuerySource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.cache.integration.CacheLoaderException;
import javax.cache.management.CacheStatisticsMXBean;
import javax.management.JMException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueryTest extends FeatureFixture {
    private LarderCache<String, String> cache;
    private CacheView<String, String> view;

    private void use(LarderCache<String, String> created) {
        cache = created;
        view = created.with(youngerThan(ofDays(1)));
    }

    @BeforeEach
    void createCache() {
        use(cacheOverSource());
    }

    @Test
    void pageIsCachedUnderTypeTextParametersPageSizeAndContinuation() {
        AtomicInteger fetches = new AtomicInteger();
        for (int round = 0; round < 2; round++) {
            List<Query<?>> queries = List.of(
                    Query.of(String.class, "q", 1),
                    Query.of(Integer.class, "q", 1),
                    Query.of(String.class, "other", 1),
                    Query.of(String.class, "q", 1L),
                    Query.of(String.class, "q", "1"),
                    Query.of(String.class, "q", 1, null),
                    Query.of(String.class, "q", (Object) new int[] {1}),
                    Query.of(String.class, "q", 1).withPageSize(7));
            for (Query<?> query : queries) {
                for (String continuation : Arrays.asList(null, "", "next")) {
                    readEmptyPage(query, continuation, fetches);
                }
            }

            assertThat(fetches).hasValue(24);
        }
    }

    @Test
    void changingAParameterAfterwardsDoesNotChangeWhatAPageIsCachedUnder() {
        List<String> parameter = new ArrayList<>(List.of("first"));
        AtomicInteger fetches = new AtomicInteger();
        readEmptyPage(Query.of(String.class, "q", parameter), null, fetches);

        parameter.set(0, "second");

        readEmptyPage(Query.of(String.class, "q", new ArrayList<>(List.of("first"))), null, fetches);
        assertThat(fetches).hasValue(1);
        readEmptyPage(Query.of(String.class, "q", parameter), null, fetches);
        assertThat(fetches).hasValue(2);
    }

    @Test
    void streamFetchesPagesOnlyAsItNeedsThem() {
        Stream<String> results = view.query(NAMES, rows);
        assertThat(rows.fetchedOffsets()).isEmpty();

        assertThat(results.limit(2).toList()).containsExactly("a", "b");
        assertThat(rows.fetchedOffsets()).containsExactly(0);

        Iterator<String> iterator = view.query(NAMES, rows).iterator();
        assertThat(List.of(iterator.next(), iterator.next(), iterator.next())).containsExactly("a", "b", "c");
        assertThat(rows.fetchedOffsets()).containsExactly(0, 2);
    }

    @Test
    void sourceIsAskedOnlyForThePagesThatAreMissing() {
        view.page(NAMES, "2", rows);

        assertThat(view.query(NAMES, rows)).containsExactly("a", "b", "c", "d", "e");
        assertThat(view.query(NAMES, rows)).containsExactly("a", "b", "c", "d", "e");

        assertThat(rows.fetchedOffsets()).containsExactly(2, 0, 4);
    }

    @Test
    void streamGoesOnPastEmptyPages() {
        QuerySource<String> sparse = (query, continuation) -> {
            int page = continuation == null ? 0 : Integer.parseInt(continuation);
            return page < 20_000
                    ? new Page<>(List.of(), Integer.toString(page + 1))
                    : new Page<>(List.of("found"), null);
        };

        assertThat(view.query(NAMES, sparse)).containsExactly("found");
    }

    @Test
    void pageThatLeadsBackToItselfIsALoaderExceptionAndNotAnEndlessStream() {
        QuerySource<String> cursor = (query, continuation) -> new Page<>(List.of("row"), "the same cursor");

        assertThatExceptionOfType(CacheLoaderException.class)
                .isThrownBy(() -> view.query(NAMES, cursor).limit(1000).toList());
    }

    @Test
    void sourceThatReturnsNoPageIsALoaderException() {
        assertThatExceptionOfType(CacheLoaderException.class)
                .isThrownBy(() -> view.page(NAMES, null, (query, continuation) -> null));

        assertThat(cache.metrics().entries()).isZero();
    }

    @Test
    void pagesAndItemsShareOneCapacityAndOneOrder() {
        use(cacheOfAtMost(2));
        view.page(NAMES, null, rows);
        cache.put("first", "v");
        view.page(NAMES, null, rows);

        cache.put("second", "v");
        assertThat(keysOf(cache)).containsExactly("second");

        cache.put("third", "v");
        assertThat(keysOf(cache)).containsExactlyInAnyOrder("second", "third");

        view.page(NAMES, null, rows);
        assertThat(keysOf(cache)).containsExactly("third");
        assertThat(rows.fetchedOffsets()).containsExactly(0, 0);
    }

    @Test
    void pagesCountTowardsAByteBoundButNeverReachTheWeigher() {
        use(caches.create(plain().setTypes(String.class, String.class)
                .setMaxBytes(20_000)
                .setWeigher((key, value) -> value.length())));
        Rows large = new Rows(
                IntStream.range(0, 100).mapToObj(i -> i + "x".repeat(1000)).toArray(String[]::new));

        assertThat(view.query(NAMES, large)).hasSize(100);

        assertThat(cache.metrics().bytes()).isBetween(10_000L, 20_000L);
        assertThat(cache.metrics().entries()).isBetween(1L, 10L);
    }

    @Test
    void pagesAreInvisibleToJCache() throws JMException {
        use(caches.create(
                source.readAndWriteThrough(plain()).setMaxEntries(2).setExpiry(Expiry.absolute(ofMinutes(1)))));
        assertThat(view.query(NAMES, rows)).hasSize(5);
        view.page(NAMES, "4", rows);
        assertThat(cache.iterator()).isExhausted();
        advance(ofMinutes(1));
        view.page(NAMES, "4", rows);
        cache.removeAll();

        assertThat(listener.events()).isEmpty();
        assertThat(source.calls()).isEmpty();
        CacheStatisticsMXBean statistics = statisticsOf(cache);
        assertThat(List.of(
                        statistics.getCacheGets(),
                        statistics.getCachePuts(),
                        statistics.getCacheRemovals(),
                        statistics.getCacheEvictions()))
                .containsOnly(0L);
    }

    @Test
    void clearAndRemoveAllDropPages() {
        for (Runnable drop : List.<Runnable>of(cache::clear, cache::removeAll)) {
            view.page(NAMES, null, rows);

            drop.run();

            assertThat(cache.metrics().entries()).isZero();
        }
        assertThat(rows.fetchedOffsets()).containsExactly(0, 0);
    }

    @ParameterizedTest
    @CsvSource({"false, 2", "true, 1"})
    void cachesExpiryAppliesToPages(boolean sliding, int fetches) {
        use(cache(sliding ? Expiry.sliding(ofSeconds(60)) : Expiry.absolute(ofSeconds(60))));
        for (int read = 0; read < 3; read++) {
            view.page(NAMES, null, rows);
            advance(ofSeconds(40));
        }
        assertThat(rows.fetchedOffsets()).hasSize(fetches);

        advance(ofSeconds(20));

        eventually().until(() -> cache.metrics().entries() == 0);
    }

    @ParameterizedTest
    @CsvSource({"true, original", "false, original!!"})
    void storeByValueCoversPages(boolean byValue, String expected) {
        use(caches.create(plain().setStoreByValue(byValue)));
        Query<StringBuilder> query = Query.of(StringBuilder.class, "q");
        QuerySource<StringBuilder> builders =
                (same, continuation) -> new Page<>(List.of(new StringBuilder("original")), null);

        view.page(query, null, builders).items().get(0).append('!');
        view.page(query, null, builders).items().get(0).append('!');

        assertThat(view.page(query, null, builders).items().get(0)).hasToString(expected);
    }

    @Test
    void itemWritesDoNotChangeCachedPages() {
        view.page(NAMES, null, rows);
        rows.set(0, "new");

        view.put("a", "new");
        cache.remove("b");

        assertThat(view.page(NAMES, null, rows).items()).containsExactly("a", "b");
    }

    private <R> void readEmptyPage(Query<R> query, String continuation, AtomicInteger fetches) {
        view.page(query, continuation, (asked, from) -> {
            assertThat(asked).isEqualTo(query);
            assertThat(from).isEqualTo(continuation);
            fetches.incrementAndGet();
            return new Page<>(List.of(), null);
        });
    }
}
