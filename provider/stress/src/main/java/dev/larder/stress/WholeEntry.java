package dev.larder.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.larder.LarderCache;
import dev.larder.LarderEntry;
import java.time.Duration;
import java.util.Objects;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.III_Result;

/** An entry's value, version and deadline all come from one write. */
@JCStressTest
@Outcome(
        id = {"1, 1, 1", "2, 2, 2"},
        expect = ACCEPTABLE,
        desc = "All of one write")
@Outcome(expect = FORBIDDEN, desc = "A mixture, or a miss")
@State
public class WholeEntry {
    private static final LarderCache<Long, Integer> CACHE = Caches.byReference(Caches.ROOMY, () -> 0);

    private final Long key = Caches.unique();
    private final long firstVersion;

    public WholeEntry() {
        CACHE.put(key, 1, Duration.ofHours(1));
        firstVersion = Objects.requireNonNull(CACHE.getEntry(key)).version();
    }

    @Actor
    public void write() {
        CACHE.put(key, 2, Duration.ofHours(2));
    }

    @Actor
    public void read(III_Result result) {
        LarderEntry<Long, Integer> entry = CACHE.getEntry(key);
        if (entry != null) {
            result.r1 = entry.getValue();
            result.r2 = entry.version() == firstVersion ? 1 : 2;
            result.r3 = (int) entry.timeLeft().orElse(Duration.ZERO).toHours();
        }
    }

    @Arbiter
    public void tidy() {
        CACHE.remove(key);
    }
}
