package dev.larder.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.larder.LarderCache;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;

/** A write follows a value that has expired. The reader must not judge the old value by the new deadline. */
@JCStressTest
@Outcome(
        id = {"0, 0", "0, 2", "2, 2"},
        expect = ACCEPTABLE,
        desc = "Nothing, then the new value")
@Outcome(expect = FORBIDDEN, desc = "The expired value, or the new one lost again")
@State
public class ExpiredValue {
    private static final AtomicLong TIME = new AtomicLong();
    private static final LarderCache<Long, Integer> CACHE = Caches.byReference(Caches.ROOMY, TIME::get);

    private final Long key = Caches.unique();

    public ExpiredValue() {
        CACHE.put(key, 1, Duration.ofNanos(1));
        TIME.incrementAndGet();
    }

    @Actor
    public void write() {
        CACHE.put(key, 2, Duration.ofHours(1));
    }

    @Actor
    public void read(II_Result result) {
        result.r1 = Objects.requireNonNullElse(CACHE.get(key), 0);
        result.r2 = Objects.requireNonNullElse(CACHE.get(key), 0);
    }

    @Arbiter
    public void tidy() {
        CACHE.remove(key);
    }
}
