package dev.larder.features;

import static dev.larder.RequestOptions.defaults;
import static dev.larder.testing.Task.eventually;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.larder.CacheFullException;
import dev.larder.EntryLock;
import dev.larder.Expiry;
import dev.larder.LarderCache;
import dev.larder.testing.Garbage;
import dev.larder.testing.RecordingListener.Event;
import java.lang.ref.WeakReference;
import java.time.Duration;
import javax.cache.event.EventType;
import javax.cache.expiry.CreatedExpiryPolicy;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LockedEntryLifetimeTest extends FeatureFixture {
    private static final Duration POLICY = ofSeconds(10);

    private LarderCache<String, String> cache;
    private EntryLock<String> lock;

    @BeforeEach
    void lockAnEntryAndPassItsDeadline() {
        cache = caches.create(
                source.writeThrough(plain()).setExpiry(Expiry.absolute(POLICY)).setMaxEntries(2));
        cache.put("k", "v");
        lock = cache.getAndLock("k", LEASE);
        advance(ofSeconds(20));
        listener.forget();
    }

    @Test
    void lockedEntryOutlivesItsDeadline() {
        cache.put("swept", "v", ofSeconds(1));
        advance(ofSeconds(1));
        eventually().until(() -> listener.types().contains(EventType.EXPIRED));

        assertThat(cache.get("k")).isEqualTo("v");
        assertThat(cache.getEntry("k").timeLeft()).contains(Duration.ZERO);
        assertThat(keysOf(cache)).containsExactly("k");
        assertThat(listener.events()).doesNotContain(Event.expired("k", "v"));
    }

    @Test
    void overdueEntryExpiresAtTheMomentItIsUnlocked() {
        lock.unlock();

        assertThat(listener.events()).containsExactly(Event.expired("k", "v"));
        assertThat(cache.metrics().entries()).isZero();
        assertThat(cache.metrics().expiredEntries()).isEqualTo(1);
    }

    @Test
    void overdueEntryExpiresAtTheMomentItsLeaseEnds() {
        assertExpiresIn(cache, "k", ofSeconds(10));
    }

    @Test
    void abandonedLockFreesItsEntryWithNoFurtherUse() {
        advance(ofSeconds(10));

        eventually().untilAsserted(() -> assertThat(listener.events()).containsExactly(Event.expired("k", "v")));
    }

    @Test
    void abandonedLockOfAnAbsentKeyFreesItsMemory() {
        LarderCache<Object, String> byReference =
                caches.create(caches.<Object, String>configuration().setStoreByValue(false));
        WeakReference<Object> key = lockAndAbandon(byReference);

        advance(LEASE);

        Garbage.assertCollected(key);
    }

    private static WeakReference<Object> lockAndAbandon(LarderCache<Object, String> cache) {
        Object key = new Object();
        cache.lock(key, LEASE, Duration.ZERO);
        return new WeakReference<>(key);
    }

    @Test
    void unlockWithATimeoutGivesNewLife() {
        lock.unlock(ofSeconds(3));

        assertThat(listener.events()).isEmpty();
        assertExpiresIn(cache, "k", ofSeconds(3));
    }

    @Test
    void putAndUnlockIsAnUpdateThatGivesNewLife() {
        lock.putAndUnlock("new");

        assertThat(listener.events()).containsExactly(Event.updated("k", "v", "new"));
        assertExpiresIn(cache, "k", POLICY);
    }

    @Test
    void putAndUnlockTakesATimeout() {
        lock.putAndUnlock("new", ofSeconds(3));

        assertExpiresIn(cache, "k", ofSeconds(3));
    }

    @Test
    void putAndUnlockGivesNewLifeAlsoUnderAPolicyThatIgnoresUpdates() {
        var created = caches.create(
                plain().setExpiryPolicyFactory(CreatedExpiryPolicy.factoryOf(javax.cache.expiry.Duration.ONE_MINUTE)));
        created.put("k", "v");
        EntryLock<String> overdue = created.getAndLock("k", ofHours(1));
        advance(ofMinutes(2));

        overdue.putAndUnlock("new");

        assertExpiresIn(created, "k", ofMinutes(1));
    }

    @Test
    void readsSlideALockedEntryOnlyUntilItsDeadlineHasPassed() {
        var sliding = cache(Expiry.sliding(POLICY));
        sliding.put("k", "v");
        EntryLock<String> held = sliding.getAndLock("k", LEASE);
        advance(ofSeconds(9));
        assertThat(sliding.getEntry("k").timeLeft()).contains(POLICY);

        advance(POLICY);
        assertThat(sliding.get("k")).isEqualTo("v");
        held.unlock();

        assertThat(sliding.containsKey("k")).isFalse();
    }

    @Test
    void unlockBeforeTheDeadlineLeavesItAlone() {
        cache.put("other", "v");
        EntryLock<String> early = cache.getAndLock("other", LEASE);
        advance(ofSeconds(4));

        early.unlock();

        assertExpiresIn(cache, "other", ofSeconds(6));
    }

    @Test
    void lockedEntryIsNeverEvicted() {
        for (int i = 0; i < 100; i++) {
            cache.put("other-" + i, "v");
        }

        assertThat(keysOf(cache)).containsExactlyInAnyOrder("k", "other-99");
    }

    @Test
    void cacheOfNothingButLockedEntriesIsFullUntilOneIsReleased() {
        cache.put("second", "v");
        EntryLock<String> second = cache.getAndLock("second", LEASE);
        source.forgetCalls();

        assertThatExceptionOfType(CacheFullException.class).isThrownBy(() -> cache.put("third", "v"));
        assertThat(cache.with(defaults()).get("third", key -> "served")).isEqualTo("served");
        assertThat(cache.with(defaults()).page(NAMES, null, rows).items()).containsExactly("a", "b");
        assertThat(source.calls()).isEmpty();
        assertThat(cache.metrics().entries()).isEqualTo(2);

        second.unlock();
        cache.put("third", "v");
        assertThat(keysOf(cache)).containsExactlyInAnyOrder("k", "third");
    }

    @Test
    void lapsedLockNoLongerProtectsFromEviction() {
        var single = cacheOfAtMost(1);
        single.put("k", "v");
        single.getAndLock("k", LEASE);
        assertThatExceptionOfType(CacheFullException.class).isThrownBy(() -> single.put("next", "v"));

        advance(LEASE);
        single.put("next", "v");

        assertThat(keysOf(single)).containsExactly("next");
    }
}
