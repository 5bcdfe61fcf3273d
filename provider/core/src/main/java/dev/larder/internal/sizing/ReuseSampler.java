package dev.larder.internal.sizing;

import dev.larder.SizingAdvice;
import java.util.OptionalDouble;
import java.util.function.LongSupplier;

/** Watches the reads of one cache. It takes no sample yet, so its advice is always that data is lacking. */
public final class ReuseSampler {
    /** Takes about how many entries fit now, or 0 if that is unknown. */
    public ReuseSampler(LongSupplier capacity) {}

    /** Notes a read that may use the cache. */
    public void read(int keyHashCode) {}

    /** Takes the real counts over the same reads. */
    public SizingAdvice advice(long hits, long misses) {
        return new SizingAdvice() {
            @Override
            public OptionalDouble hitRateAt(double timesCapacity) {
                return OptionalDouble.empty();
            }

            @Override
            public Verdict verdict() {
                return Verdict.NOT_ENOUGH_DATA;
            }
        };
    }

    /** Forgets every read. */
    public void clear() {}
}
