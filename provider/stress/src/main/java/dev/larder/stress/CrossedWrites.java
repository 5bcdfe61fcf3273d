package dev.larder.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.larder.LarderCache;
import dev.larder.Ticker;
import java.util.Objects;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** Each thread writes one key and reads the other. A write is visible when it returns, so one of them must see it. */
@JCStressTest
@Outcome(id = "false, false", expect = FORBIDDEN, desc = "Both reads passed their own thread's write")
@Outcome(expect = ACCEPTABLE, desc = "Some order of the four calls")
@State
public class CrossedWrites {
    private static final LarderCache<Long, Boolean> CACHE = Caches.byReference(Caches.ROOMY, Ticker.system());

    private final Long first = Caches.unique();
    private final Long second = Caches.unique();

    public CrossedWrites() {
        CACHE.put(first, false);
        CACHE.put(second, false);
    }

    @Actor
    public void writeFirst(ZZ_Result result) {
        CACHE.put(first, true);
        result.r1 = Objects.equals(CACHE.get(second), true);
    }

    @Actor
    public void writeSecond(ZZ_Result result) {
        CACHE.put(second, true);
        result.r2 = Objects.equals(CACHE.get(first), true);
    }

    @Arbiter
    public void tidy() {
        CACHE.remove(first);
        CACHE.remove(second);
    }
}
