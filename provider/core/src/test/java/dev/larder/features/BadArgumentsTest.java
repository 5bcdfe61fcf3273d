package dev.larder.features;

import static dev.larder.RequestOptions.defaults;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofNanos;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import dev.larder.CacheView;
import dev.larder.EntryLock;
import dev.larder.Expiry;
import dev.larder.LarderCache;
import dev.larder.Page;
import dev.larder.Query;
import dev.larder.Session;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each refusal names the argument, and leaves the cache, its source and a held lock as they were. */
class BadArgumentsTest extends FeatureFixture {
    private static final Duration FINE = ofMinutes(1);

    private LarderCache<String, String> cache;
    private CacheView<String, String> view;
    private EntryLock<String> lock;
    private long version;

    @BeforeEach
    void createCacheWithAFreeAndALockedEntry() {
        cache = cacheOverSource();
        view = cache.with(defaults());
        cache.putAll(Map.of("k", "v", "locked", "v"));
        version = cache.getEntry("k").version();
        lock = cache.getAndLock("locked", LEASE);
        source.forgetCalls();
        listener.forget();
    }

    @Test
    void durationsThatMustBePositive() {
        refusesUnlessPositive("timeout", bad -> cache.put("k", "new", bad));
        refusesUnlessPositive("timeout", bad -> cache.putIfAbsent("k", "new", bad));
        refusesUnlessPositive("timeout", bad -> cache.putIfAbsent("absent", "new", bad));
        refusesUnlessPositive("timeout", bad -> cache.resetTimeout("k", bad));
        refusesUnlessPositive("timeout", bad -> lock.putAndUnlock("new", bad));
        refusesUnlessPositive("timeout", lock::unlock);
        refusesUnlessPositive("lease", bad -> cache.getAndLock("k", bad));
        refusesUnlessPositive("lease", bad -> cache.lock("k", bad, FINE));
        refusesUnlessPositive("time", Expiry::absolute);
        refusesUnlessPositive("time", Expiry::sliding);

        assertNothingChanged();
    }

    @Test
    void boundsAndWaitsOutOfRange() {
        for (Duration bad : List.of(ofNanos(-1), ofDays(3653).plusNanos(1), HUGE)) {
            refuses("maxStaleness", () -> cache.get("k", bad));
            refuses("maxStaleness", () -> defaults().withMaxStaleness(bad));
        }
        refuses("wait", () -> cache.lock("k", LEASE, ofNanos(-1)));
        refuses("pageSize", () -> NAMES.withPageSize(0));
        refuses("pageSize", () -> NAMES.withPageSize(-1));

        assertNothingChanged();
    }

    @Test
    void nullsGivenToTheCache() {
        refusesNull("key", () -> cache.put(null, "new", FINE));
        refusesNull("key", () -> cache.putIfAbsent(null, "new", FINE));
        refusesNull("key", () -> cache.resetTimeout(null, FINE));
        refusesNull("key", () -> cache.getEntry(null));
        refusesNull("key", () -> cache.replaceIfVersion(null, version, "new"));
        refusesNull("key", () -> cache.removeIfVersion(null, version));
        refusesNull("key", () -> cache.getAndLock(null, LEASE));
        refusesNull("key", () -> cache.lock(null, LEASE, FINE));
        refusesNull("key", () -> cache.get(null, FINE));
        refusesNull("value", () -> cache.put("k", null, FINE));
        refusesNull("value", () -> cache.putIfAbsent("k", null, FINE));
        refusesNull("value", () -> cache.replaceIfVersion("k", version, null));
        refusesNull("value", () -> lock.putAndUnlock(null));
        refusesNull("value", () -> lock.putAndUnlock(null, FINE));
        refusesNull("wait", () -> cache.lock("k", LEASE, null));
        refusesNull("maxStaleness", () -> cache.get("k", (Duration) null));
        refusesNull("options", () -> cache.with(null));

        assertNothingChanged();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void nullsGivenToAView(boolean bypass) {
        view = cache.with(defaults().withBypass(bypass));
        Map<String, String> withNullValue = new LinkedHashMap<>(Map.of("k", "new"));
        withNullValue.put("second", null);

        refusesNull("key", () -> view.get(null));
        refusesNull("key", () -> view.get(null, key -> "new"));
        refusesNull("key", () -> view.getAll(new LinkedHashSet<>(Arrays.asList("absent", null))));
        refusesNull("key", () -> view.put(null, "new"));
        refusesNull("key", () -> view.remove(null));
        refusesNull("keys", () -> view.getAll(null));
        refusesNull("value", () -> view.put("k", null));
        refusesNull("value", () -> view.putAll(withNullValue));
        refusesNull("entries", () -> view.putAll(null));
        refusesNull("source", () -> view.get("k", null));
        refusesNull("source", () -> view.page(NAMES, null, null));
        refusesNull("source", () -> view.query(NAMES, null));
        refusesNull("query", () -> view.page(null, null, rows));
        refusesNull("query", () -> view.query(null, rows));

        assertNothingChanged();
    }

    @Test
    void nullsGivenToOptionsAndQueries() {
        refusesNull("maxStaleness", () -> defaults().withMaxStaleness(null));
        refusesNull("consistency", () -> defaults().withConsistency(null));
        refusesNull("session", () -> defaults().withSession(null));
        refusesNull("token", () -> Session.resume(null));
        refusesNull("type", () -> Query.of(null, "q"));
        refusesNull("text", () -> Query.of(String.class, null));
        refusesNull("parameters", () -> Query.of(String.class, "q", (Object[]) null));
        refusesNull("items", () -> new Page<>(null, null));
    }

    @Test
    void closedCacheRefusesEveryExtendedOperation() {
        CacheView<String, String> bypass = cache.with(defaults().withBypass(true));
        cache.close();

        assertThat(List.<ThrowingCallable>of(
                        () -> cache.put("k", "new", FINE),
                        () -> cache.putIfAbsent("k", "new", FINE),
                        () -> cache.resetTimeout("k", FINE),
                        () -> cache.getEntry("k"),
                        () -> cache.replaceIfVersion("k", version, "new"),
                        () -> cache.removeIfVersion("k", version),
                        () -> cache.getAndLock("k", LEASE),
                        () -> cache.lock("k", LEASE, FINE),
                        () -> cache.get("k", FINE),
                        () -> view.get("k", key -> "new"),
                        () -> view.getAll(Set.of("k")),
                        () -> view.put("k", "new"),
                        () -> view.page(NAMES, null, rows),
                        () -> bypass.get("k"),
                        () -> bypass.put("k", "new"),
                        () -> bypass.page(NAMES, null, rows)))
                .allSatisfy(call -> assertThatIllegalStateException().isThrownBy(call));
        assertThat(source.calls()).isEmpty();
    }

    private void assertNothingChanged() {
        assertThat(keysOf(cache)).containsExactlyInAnyOrder("k", "locked");
        assertThat(cache.getEntry("k").version()).isEqualTo(version);
        assertThat(cache.getEntry("k").timeLeft()).isEmpty();
        assertThat(source.calls()).isEmpty();
        assertThat(listener.events()).isEmpty();
        assertThat(cache.getAndLock("k", LEASE)).isNotNull();
        lock.unlock();
    }

    private static void refusesUnlessPositive(String argument, Consumer<Duration> call) {
        refuses(argument, () -> call.accept(Duration.ZERO));
        refuses(argument, () -> call.accept(ofNanos(-1)));
        refusesNull(argument, () -> call.accept(null));
    }

    private static void refuses(String argument, ThrowingCallable call) {
        assertThatIllegalArgumentException().isThrownBy(call).withMessageContaining(argument);
    }

    private static void refusesNull(String argument, ThrowingCallable call) {
        assertThatNullPointerException()
                .isThrownBy(call)
                .withMessageContaining(argument)
                .withMessageNotContaining("Cannot invoke");
    }
}
