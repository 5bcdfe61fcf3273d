package dev.larder.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.larder.LarderCache;
import dev.larder.Ticker;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;

/** While a new cache's table grows several times, a reader finds every older key and removes it. */
@JCStressTest
@Outcome(id = "0, 0", expect = ACCEPTABLE, desc = "No miss, and nothing left")
@Outcome(expect = FORBIDDEN, desc = "False misses, or removes that were skipped")
@State
public class MissDuringResize {
    private static final int OLD_KEYS = 7;
    private static final int ALL_KEYS = 70;
    private static final int READS = 100;

    /** Spreads the keys, so that some share a chain. */
    private static final int STRIDE = 7919;

    private final LarderCache<Integer, Integer> cache = Caches.byReference(200, Ticker.system());

    public MissDuringResize() {
        for (int key = 0; key < OLD_KEYS; key++) {
            cache.put(key * STRIDE, key);
        }
    }

    @Actor
    public void grow() {
        for (int key = OLD_KEYS; key < ALL_KEYS; key++) {
            cache.put(key * STRIDE, key);
        }
    }

    /** Each remove is spread among reads, to keep this thread about as busy as the other. */
    @Actor
    public void readAndRemove(II_Result result) {
        for (int key = 0; key < OLD_KEYS; key++) {
            for (int read = 0; read < READS; read++) {
                result.r1 += cache.get((key + read % (OLD_KEYS - key)) * STRIDE) == null ? 1 : 0;
            }
            cache.remove(key * STRIDE);
        }
    }

    @Arbiter
    public void countLeft(II_Result result) {
        for (int key = 0; key < OLD_KEYS; key++) {
            result.r2 += cache.containsKey(key * STRIDE) ? 1 : 0;
        }
        cache.getCacheManager().destroyCache(cache.getName());
    }
}
