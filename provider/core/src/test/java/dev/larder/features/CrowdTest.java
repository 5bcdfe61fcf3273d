package dev.larder.features;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.EntryLock;
import dev.larder.LarderCache;
import dev.larder.testing.Gate;
import dev.larder.testing.Task;
import dev.larder.testing.TestCaches;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Many threads that wait for one key. The work that they do is counted, not timed. */
class CrowdTest {
    private static final int CROWD = 300;

    /**
     * Waking everybody at each turn would make each thread look 150 times on average, and compare the key each time.
     * The looks that waiters take by themselves grow with the load on the machine.
     */
    private static final int MOST_LOOKS_FOR_EACH = 140;

    @RegisterExtension
    final TestCaches caches = new TestCaches();

    private final AtomicInteger comparisons = new AtomicInteger();
    private final AtomicInteger inside = new AtomicInteger();

    private final class Key {
        @Override
        public int hashCode() {
            return 7;
        }

        @Override
        public boolean equals(Object other) {
            comparisons.incrementAndGet();
            return other instanceof Key;
        }
    }

    private <K> LarderCache<K, Integer> byReference() {
        return caches.create(caches.<K, Integer>configuration().setStoreByValue(false));
    }

    private static List<Task<Void>> crowd(int size, Task.Action action) {
        List<Task<Void>> tasks =
                IntStream.range(0, size).mapToObj(each -> Task.run(action)).toList();
        tasks.forEach(Task::awaitBlocked);
        return tasks;
    }

    private void stayAloneForAMoment() {
        assertThat(inside.incrementAndGet()).isOne();
        LockSupport.parkNanos(1_000_000);
        inside.decrementAndGet();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void eachReleaseOfALockWakesFewOfItsWaiters(boolean present) {
        LarderCache<Key, Integer> cache = byReference();
        if (present) {
            cache.put(new Key(), 0);
        }
        EntryLock<Integer> first = cache.lock(new Key(), ofHours(1), ofHours(1));
        List<Task<Void>> waiters = crowd(CROWD, () -> {
            EntryLock<Integer> lock = cache.lock(new Key(), ofHours(1), ofHours(1));
            stayAloneForAMoment();
            lock.unlock();
        });

        first.unlock();

        waiters.forEach(Task::join);
        assertThat(comparisons).hasValueLessThan(CROWD * MOST_LOOKS_FOR_EACH);
    }

    @Test
    void eachReleaseOfAnAbsentKeyWakesFewOfItsWaiters() {
        LarderCache<Key, Integer> cache = byReference();
        Gate gate = new Gate();
        List<Task<Void>> waiters = crowd(
                CROWD,
                () -> cache.invoke(new Key(), (entry, none) -> {
                    assertThat(entry.exists()).isFalse();
                    gate.pass();
                    stayAloneForAMoment();
                    return null;
                }));

        gate.open();

        waiters.forEach(Task::join);
        assertThat(comparisons).hasValueLessThan(CROWD * MOST_LOOKS_FOR_EACH);
    }

    @Test
    void lapsedLeasesPassTheLockDownTheLine() {
        LarderCache<String, Integer> cache = byReference();
        cache.lock("k", ofSeconds(1), ofHours(1));
        List<Task<Void>> waiters = crowd(5, () -> cache.lock("k", ofSeconds(1), ofHours(1)));

        for (int served = 1; served <= waiters.size(); served++) {
            caches.ticker().advance(ofSeconds(1));
            int expected = served;
            Task.eventually().until(() -> waiters.stream().filter(Task::isDone).count() == expected);
        }
        waiters.forEach(Task::join);
    }

    @Test
    void waitersForCollidingKeysAndForOtherCachesStandInTheirOwnLines() {
        LarderCache<String, Integer> cache = byReference();
        LarderCache<String, Integer> other = byReference();
        cache.lock("Aa", ofHours(1), ofHours(1));
        List<Task<Void>> stuck = crowd(20, () -> cache.lock("Aa", ofHours(1), ofHours(1)));
        EntryLock<Integer> colliding = cache.lock("BB", ofHours(1), ofHours(1));
        EntryLock<Integer> elsewhere = other.lock("Aa", ofHours(1), ofHours(1));
        List<Task<Void>> forColliding = crowd(1, () -> cache.lock("BB", ofHours(1), ofHours(1)));
        List<Task<Void>> forElsewhere = crowd(1, () -> other.lock("Aa", ofHours(1), ofHours(1)));

        colliding.unlock();
        elsewhere.unlock();

        forColliding.forEach(Task::join);
        forElsewhere.forEach(Task::join);
        assertThat(stuck).noneMatch(Task::isDone);
        cache.close();
        stuck.forEach(waiter -> assertThatThrownBy(waiter::join).isInstanceOf(IllegalStateException.class));
    }
}
