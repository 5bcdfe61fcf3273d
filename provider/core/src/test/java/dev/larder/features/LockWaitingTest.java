package dev.larder.features;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.larder.EntryLock;
import dev.larder.LarderCache;
import dev.larder.LockLostException;
import dev.larder.testing.Race;
import dev.larder.testing.Task;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import javax.cache.CacheException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LockWaitingTest extends FeatureFixture {
    private static final Duration LONG_WAIT = ofMinutes(5);

    private LarderCache<String, String> cache;
    private EntryLock<String> held;
    private Task<EntryLock<String>> waiter;

    private void startWaiting() {
        cache = cache();
        cache.put("k", "v");
        held = cache.getAndLock("k", ofDays(1));
        waiter = Task.call(() -> cache.lock("k", LEASE, LONG_WAIT)).awaitBlocked();
    }

    @Test
    void waiterGetsTheLockAndTheValueThatWasWrittenUnderIt() {
        startWaiting();

        held.putAndUnlock("new");

        assertThat(waiter.join().value()).isEqualTo("new");
    }

    @ParameterizedTest
    @MethodSource("dev.larder.features.LockTest#breakers")
    void waiterWakesWhenTheLockIsBroken(Consumer<LarderCache<String, String>> write) {
        startWaiting();

        write.accept(cache);

        assertThat(waiter.join().value()).isEqualTo(cache.get("k"));
    }

    @Test
    void waiterWakesWhenTheLeaseEndsAndItsOwnLeaseStartsThen() {
        startWaiting();

        advance(ofDays(1));

        EntryLock<String> next = waiter.join();
        advance(LEASE.minusNanos(1));
        next.putAndUnlock("in time");
        assertThat(cache.get("k")).isEqualTo("in time");
    }

    @Test
    void waiterFailsWhenTheCacheCloses() {
        startWaiting();

        cache.close();

        assertThatIllegalStateException().isThrownBy(waiter::join);
    }

    @Test
    void interruptedWaiterGivesUpAndKeepsItsInterrupt() {
        startWaiting();
        Task<Boolean> interrupted = Task.call(() -> {
                    assertThatExceptionOfType(CacheException.class).isThrownBy(() -> cache.lock("k", LEASE, LONG_WAIT));
                    return Thread.currentThread().isInterrupted();
                })
                .awaitBlocked();

        interrupted.interrupt();

        assertThat(interrupted.join()).isTrue();
        held.unlock();
        waiter.join().unlock();
    }

    @Test
    void eightThreadsThatIncrementUnderTheLockLoseNothing() {
        LarderCache<String, Integer> counters = caches.create();

        Race.run(8, thread -> {
            for (int i = 0; i < 2000; i++) {
                try (EntryLock<Integer> lock = counters.lock("n", LEASE, LONG_WAIT)) {
                    lock.putAndUnlock(lock.value() == null ? 1 : lock.value() + 1);
                }
            }
        });

        assertThat(counters.get("n")).isEqualTo(16_000);
    }

    @Test
    void noUpdateIsOverwrittenUnseenWhileLocksBreakAndLapse() {
        LarderCache<Integer, Integer> counters = caches.create();
        counters.put(0, 0);
        AtomicInteger increments = new AtomicInteger();

        Race.run(6, thread -> {
            for (int i = 0; i < 2000; i++) {
                if (thread == 0) {
                    advance(ofMillis(400));
                    counters.invoke(0, (entry, arguments) -> {
                        entry.setValue(entry.getValue() + 1);
                        return increments.incrementAndGet();
                    });
                } else if (incrementUnlessLost(counters)) {
                    increments.incrementAndGet();
                }
            }
        });

        assertThat(counters.get(0)).isEqualTo(increments.get());
    }

    private static boolean incrementUnlessLost(LarderCache<Integer, Integer> counters) {
        try (EntryLock<Integer> lock = counters.lock(0, ofSeconds(1), LONG_WAIT)) {
            lock.putAndUnlock(lock.value() + 1);
            return true;
        } catch (LockLostException e) {
            return false;
        }
    }

    @Test
    void lockedEntriesSurviveRacingEviction() {
        LarderCache<Integer, Integer> small =
                caches.create(caches.<Integer, Integer>configuration().setMaxEntries(16));

        Race.run(4, thread -> {
            for (int i = 0; i < 5000; i++) {
                small.put(thread, i);
                try (EntryLock<Integer> lock = small.getAndLock(thread, LEASE)) {
                    for (int filler = 0; filler < 8; filler++) {
                        small.put(100 + ThreadLocalRandom.current().nextInt(1000), 0);
                    }
                    if (lock != null) {
                        assertThat(small.get(thread)).isEqualTo(i);
                        lock.unlock();
                    }
                }
            }
        });
    }
}
