package dev.larder.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.larder.LarderCache;
import dev.larder.Ticker;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;

/** A new entry is published whole, with the plain fields of its value. */
@JCStressTest
@Outcome(
        id = {"-1, -1", "-1, 1", "1, 1"},
        expect = ACCEPTABLE,
        desc = "Nothing, then the finished value")
@Outcome(expect = FORBIDDEN, desc = "An unfinished value, or an entry lost again")
@State
public class NewEntry {
    private static final LarderCache<Long, int[]> CACHE = Caches.byReference(Caches.ROOMY, Ticker.system());

    private final Long key = Caches.unique();

    @Actor
    public void write() {
        CACHE.put(key, new int[] {1}, Duration.ofHours(1));
    }

    @Actor
    public void read(II_Result result) {
        result.r1 = contentOf(CACHE.get(key));
        result.r2 = contentOf(CACHE.get(key));
    }

    private static int contentOf(int @Nullable [] value) {
        return value == null ? -1 : value[0];
    }

    @Arbiter
    public void tidy() {
        CACHE.remove(key);
    }
}
