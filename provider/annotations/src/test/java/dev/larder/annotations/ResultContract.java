package dev.larder.annotations;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import javax.cache.Cache;
import javax.cache.annotation.CacheKey;
import javax.cache.annotation.CacheResult;
import javax.cache.annotation.GeneratedCacheKey;
import javax.cache.configuration.MutableConfiguration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** {@code @CacheResult} and its keys. */
abstract class ResultContract extends Contract {
    private Results bean;

    ResultContract(Function<Class<?>[], Application> container) {
        super(container, Results.class);
    }

    @BeforeEach
    void newBean() {
        bean = application.get(Results.class);
    }

    @Test
    void methodRunsOnceForEachKey() {
        assertThat(List.of(bean.find("a"), bean.find("b"), bean.find("a"))).containsExactly("a#1", "b#2", "a#1");
        assertThat(valuesIn("results")).containsExactlyInAnyOrder("a#1", "b#2");
    }

    @Test
    void instancesShareTheCache() {
        bean.find("a");
        Results other = application.get(Results.class);
        assertThat(other.find("a")).isEqualTo("a#1");
        assertThat(other.calls).isZero();
    }

    @Test
    void existingTypedCacheIsUsed() {
        Cache<GeneratedCacheKey, String> cache = manager()
                .createCache(
                        "results",
                        new MutableConfiguration<GeneratedCacheKey, String>()
                                .setTypes(GeneratedCacheKey.class, String.class));
        bean.find("a");
        cache.put(cache.iterator().next().getKey(), "direct");
        assertThat(bean.find("a")).isEqualTo("direct");
    }

    @Test
    void destroyedCacheAndClosedManagerAreReplaced() {
        bean.find("a");
        manager().destroyCache("results");
        assertThat(bean.find("a")).isEqualTo("a#2");
        manager().close();
        assertThat(List.of(bean.find("a"), bean.find("a"))).containsOnly("a#3");
    }

    @Test
    void overloadsHaveTheirOwnDefaultCaches() {
        assertThat(List.of(bean.sum(), bean.sum(), bean.sum("a", 1), bean.sum("a", 1L), bean.sum("a", 1)))
                .containsExactly(1, 1, 2, 3, 2);
        String prefix = Results.class.getName();
        assertThat(manager().getCacheNames())
                .containsExactlyInAnyOrder(
                        prefix + ".sum()",
                        prefix + ".sum(java.lang.String,int)",
                        prefix + ".sum(java.lang.String,long)");
    }

    @Test
    void onlyMarkedParametersMakeTheKey() {
        assertThat(List.of(bean.marked("x", "a", 1), bean.marked("y", "a", 1), bean.marked("x", "a", 2)))
                .containsExactly("a#1", "a#1", "a#2");
    }

    @Test
    void nullArgumentIsAKeyOfItsOwn() {
        assertThat(List.of(bean.find(null), bean.find("null"), bean.find(null)))
                .containsExactly("null#1", "null#2", "null#1");
    }

    @Test
    void arraysMatchByContent() {
        int first = bean.sort(new int[] {1, 2}, new String[][] {{"a", null}});
        assertThat(bean.sort(new int[] {1, 2}, new String[][] {{"a", null}})).isEqualTo(first);
        assertThat(bean.sort(new int[] {1, 2}, new String[][] {{"a", "b"}})).isNotEqualTo(first);
    }

    @Test
    void resultIsStoredUnderTheArrayAsItWasPassed() {
        int unsorted = bean.sort(new int[] {2, 1}, null);
        assertThat(bean.sort(new int[] {1, 2}, null)).isNotEqualTo(unsorted);
        assertThat(bean.sort(new int[] {2, 1}, null)).isEqualTo(unsorted);
    }

    @Test
    void nullResultIsReturnedAndNotCached() {
        assertThat(bean.nothing("a")).isNull();
        assertThat(bean.nothing("a")).isNull();
        assertThat(bean.calls).isEqualTo(2);
    }

    @Test
    void callerCannotChangeACachedResult() {
        bean.list("a").add("after a miss");
        bean.list("a").add("after a hit");
        assertThat(bean.list("a")).containsExactly("a#1");
    }

    @Test
    void skipGetAlwaysRunsAndCachesTheResult() {
        bean.find("a");
        assertThat(List.of(bean.refresh("a", "new"), bean.find("a"))).containsOnly("new");
    }

    @Test
    void skipGetThatFindsNothingDropsTheOldResult() {
        bean.find("a");
        assertThat(bean.refresh("a", null)).isNull();
        assertThat(bean.find("a")).isEqualTo("a#2");
    }

    @Test
    void recursiveCallsAreCached() {
        Results other = application.get(Results.class);
        assertThat(bean.fibonacci(other, 20)).isEqualTo(6765);
        assertThat(bean.calls + other.calls).isEqualTo(21);
    }

    @Test
    void packagePrivateAndProtectedMethodsAreCached() {
        assertThat(List.of(bean.inPackage(), bean.inPackage(), bean.guarded(), bean.guarded()))
                .containsExactly(1, 1, 2, 2);
    }

    public static class Results extends Counting {

        @CacheResult(cacheName = "results")
        public String find(String id) {
            return answer(id);
        }

        @CacheResult(cacheName = "results", skipGet = true)
        public String refresh(@CacheKey String id, String value) {
            return value;
        }

        @CacheResult
        public int sum() {
            return ++calls;
        }

        @CacheResult
        public int sum(String id, int amount) {
            return ++calls;
        }

        @CacheResult
        public int sum(String id, long amount) {
            return ++calls;
        }

        @CacheResult
        public String marked(String ignored, @CacheKey String id, @CacheKey int version) {
            return answer(id);
        }

        @CacheResult
        public int sort(int[] numbers, String[][] words) {
            Arrays.sort(numbers);
            return ++calls;
        }

        @CacheResult
        public String nothing(String id) {
            calls++;
            return null;
        }

        @CacheResult
        public List<String> list(String id) {
            return new ArrayList<>(List.of(answer(id)));
        }

        /** Two instances call each other, because CDI does not intercept a bean's calls to itself. */
        @CacheResult
        public long fibonacci(Results next, @CacheKey int n) {
            calls++;
            return n < 2 ? n : next.fibonacci(this, n - 1) + next.fibonacci(this, n - 2);
        }

        @CacheResult
        int inPackage() {
            return ++calls;
        }

        @CacheResult
        protected int guarded() {
            return ++calls;
        }
    }
}
