package dev.larder.features;

import static dev.larder.RequestOptions.defaults;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.api.Named.named;

import dev.larder.EntryLock;
import dev.larder.EntryLockedException;
import dev.larder.LarderCache;
import dev.larder.LarderEntry;
import dev.larder.LockLostException;
import dev.larder.testing.RecordingListener.Event;
import dev.larder.testing.Task;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.cache.Cache;
import javax.cache.integration.CacheWriterException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LockTest extends FeatureFixture {
    private LarderCache<String, String> cache;

    @BeforeEach
    void createCacheWithOneEntry() {
        cache = caches.create(source.writeThrough(plain()));
        cache.put("k", "v");
        listener.forget();
        source.forgetCalls();
    }

    @Test
    void secondLockIsRefusedUntilTheFirstIsReleased() {
        EntryLock<String> first = cache.getAndLock("k", LEASE);

        assertThat(first.value()).isEqualTo("v");
        assertLocked("k");
        assertThatExceptionOfType(EntryLockedException.class)
                .isThrownBy(() -> cache.lock("k", LEASE, ofMillis(20)))
                .withMessageContaining(cache.getName());
        first.unlock();
        assertThat(cache.getAndLock("k", LEASE)).isNotNull();
        assertThat(listener.events()).isEmpty();
        assertThat(source.calls()).isEmpty();
    }

    @Test
    void lockBelongsToItsObjectAndNotToAThread() {
        EntryLock<String> lock = Task.call(() -> cache.getAndLock("k", LEASE)).join();

        lock.putAndUnlock("from another thread");

        assertThat(cache.get("k")).isEqualTo("from another thread");
    }

    @Test
    void getAndLockOfAnAbsentKeyLocksNothing() {
        assertThat(cache.getAndLock("absent", LEASE)).isNull();

        assertThat(cache.lock("absent", LEASE, Duration.ZERO).value()).isNull();
    }

    @Test
    void lockedAbsentKeyStaysAbsentUntilItIsWritten() {
        EntryLock<String> lock = cache.lock("absent", LEASE, Duration.ZERO);

        assertLocked("absent");
        assertThat(cache.get("absent")).isNull();
        assertThat(cache.resetTimeout("absent", LEASE)).isFalse();
        assertThat(keysOf(cache)).containsExactly("k");
        assertThat(cache.metrics().entries()).isEqualTo(1);

        lock.putAndUnlock("new");

        assertThat(listener.events()).containsExactly(Event.created("absent", "new"));
    }

    @Test
    void unlockingAnAbsentKeyWithATimeoutCreatesNothing() {
        cache.lock("absent", LEASE, Duration.ZERO).unlock(LEASE);

        assertThat(keysOf(cache)).containsExactly("k");
        assertThat(cache.getAndLock("absent", LEASE)).isNull();
    }

    @Test
    void readsAndFailedConditionsNeitherWaitForALockNorBreakIt() {
        EntryLock<String> lock = cache.getAndLock("k", LEASE);

        Task.run(() -> {
                    assertThat(cache.get("k")).isEqualTo("v");
                    assertThat(cache.putIfAbsent("k", "other")).isFalse();
                    assertThat(cache.replace("k", "wrong", "other")).isFalse();
                    assertThat(cache.remove("k", "wrong")).isFalse();
                    assertThat(cache.resetTimeout("k", LEASE)).isTrue();
                    assertThat(cache.<String>invoke("k", (entry, arguments) -> entry.getValue()))
                            .isEqualTo("v");
                })
                .join();

        lock.putAndUnlock("new");
        assertThat(cache.get("k")).isEqualTo("new");
    }

    static Stream<Named<Consumer<LarderCache<String, String>>>> breakers() {
        return Stream.of(
                named("put", cache -> cache.put("k", "v")),
                named("put with a timeout", cache -> cache.put("k", "other", ofDays(1))),
                named("putAll", cache -> cache.putAll(Map.of("k", "other"))),
                named("remove", cache -> cache.remove("k")),
                named("removeAll of keys", cache -> cache.removeAll(Set.of("k"))),
                named("clear", Cache::clear),
                named(
                        "bypassed put",
                        cache -> cache.with(defaults().withBypass(true)).put("k", "other")),
                named(
                        "invoke",
                        cache -> cache.invoke("k", (entry, arguments) -> {
                            entry.setValue("other");
                            return null;
                        })));
    }

    @ParameterizedTest
    @MethodSource("breakers")
    void plainWriteBreaksTheLockWithoutWaiting(Consumer<LarderCache<String, String>> write) {
        EntryLock<String> lock = cache.getAndLock("k", LEASE);

        Task.run(() -> write.accept(cache)).join();

        assertLost(lock);
    }

    @ParameterizedTest
    @MethodSource("breakers")
    void plainWriteBreaksTheLockOfAnAbsentKeyToo(Consumer<LarderCache<String, String>> write) {
        cache.remove("k");
        EntryLock<String> lock = cache.lock("k", LEASE, Duration.ZERO);

        write.accept(cache);

        assertLost(lock);
    }

    @Test
    void removeAllBreaksLocks() {
        EntryLock<String> lock = cache.getAndLock("k", LEASE);

        cache.removeAll();

        assertLost(lock);
    }

    @Test
    void lockLapsesExactlyWhenItsLeaseEnds() {
        EntryLock<String> lock = cache.getAndLock("k", LEASE);
        advance(LEASE.minusNanos(1));
        assertLocked("k");

        advance(ofNanos(1));

        assertLost(lock);
    }

    @Test
    void releasedLockIsLost() {
        List<Consumer<EntryLock<String>>> releases = List.of(
                EntryLock::unlock, EntryLock::close, lock -> lock.unlock(LEASE), lock -> lock.putAndUnlock("new"));
        for (Consumer<EntryLock<String>> release : releases) {
            EntryLock<String> lock = cache.getAndLock("k", LEASE);

            release.accept(lock);

            assertLost(lock);
        }
    }

    @Test
    void failedWriteKeepsTheLock() {
        EntryLock<String> lock = cache.getAndLock("k", LEASE);
        source.onChange(key -> {
            throw new IllegalStateException("down");
        });
        assertThatExceptionOfType(CacheWriterException.class).isThrownBy(() -> lock.putAndUnlock("first try"));
        assertThatExceptionOfType(CacheWriterException.class).isThrownBy(() -> cache.put("k", "plain"));
        source.onChange(key -> {});

        lock.putAndUnlock("second try");

        assertThat(cache.get("k")).isEqualTo("second try");
    }

    @Test
    void closeDoesNotThrowOnAClosedCache() {
        EntryLock<String> lock = cache.getAndLock("k", LEASE);
        cache.close();

        assertThatIllegalStateException().isThrownBy(() -> lock.putAndUnlock("late"));
        lock.close();
    }

    @Test
    void closeDoesNotThrowWhenTheListenerOfTheExpiryDoes() {
        cache.put("k", "v", ofSeconds(1));
        EntryLock<String> lock = cache.getAndLock("k", LEASE);
        advance(ofSeconds(2));
        listener.onEvent(event -> {
            throw new IllegalStateException("listener");
        });

        lock.close();

        assertThat(cache.lock("k", LEASE, Duration.ZERO).value()).isNull();
    }

    private void assertLocked(String key) {
        assertThatExceptionOfType(EntryLockedException.class).isThrownBy(() -> cache.getAndLock(key, LEASE));
        assertThatExceptionOfType(EntryLockedException.class).isThrownBy(() -> cache.lock(key, LEASE, Duration.ZERO));
    }

    /** The lock changes nothing any more, both while the key is free and once it has a successor. */
    private void assertLost(EntryLock<String> lock) {
        assertChangesNothing(lock);
        EntryLock<String> successor = cache.lock("k", LEASE, Duration.ZERO);
        assertChangesNothing(lock);
        successor.unlock();
    }

    private void assertChangesNothing(EntryLock<String> lock) {
        LarderEntry<String, String> before = cache.getEntry("k");
        listener.forget();
        source.forgetCalls();
        List<ThrowingCallable> uses = List.of(
                () -> lock.putAndUnlock("lost"),
                () -> lock.putAndUnlock("lost", ofSeconds(1)),
                lock::unlock,
                () -> lock.unlock(ofSeconds(1)));

        assertThat(uses)
                .allSatisfy(use -> assertThatExceptionOfType(LockLostException.class)
                        .isThrownBy(use)
                        .withMessageContaining(cache.getName()));
        lock.close();

        assertThat(describe(cache.getEntry("k"))).isEqualTo(describe(before));
        assertThat(listener.events()).isEmpty();
        assertThat(source.calls()).isEmpty();
    }

    private static List<Object> describe(LarderEntry<String, String> entry) {
        return entry == null ? List.of() : List.of(entry.getValue(), entry.version(), entry.timeLeft());
    }
}
