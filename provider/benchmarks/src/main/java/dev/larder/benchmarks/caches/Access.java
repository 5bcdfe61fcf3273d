package dev.larder.benchmarks.caches;

import dev.larder.benchmarks.harness.Operation;
import java.util.Arrays;
import java.util.SplittableRandom;

/** Orders in which keys are asked for. Each is seeded, so every provider gets the same requests. */
public enum Access {
    /** The key of rank r is asked for in proportion to 1/r. */
    ZIPF,
    UNIFORM,
    /** All keys in turn, again and again. */
    LOOP,
    /** Zipf, interrupted half of the time by a pass over keys in their order. */
    SCAN;

    private static final int SCAN_LENGTH = 1 << 16;
    /** A prime above any count of keys, so that multiplying by it permutes them, and hot keys are not neighbours. */
    private static final long SCATTER = 1_000_000_007L;
    /** From this rank on, the continuous distribution is within 1 in 100,000 of the discrete one. */
    private static final int EXACT_RANKS = 100;

    /** {@link Operation#STEPS} ids from 0 to {@code keys - 1}. */
    public int[] ids(int keys) {
        SplittableRandom random = new SplittableRandom(107);
        double range = Math.log(2.0 * keys + 1);
        int[] ids = new int[Operation.STEPS];
        Arrays.setAll(ids, step -> switch (this) {
            case ZIPF -> zipf(random, keys, range);
            case UNIFORM -> random.nextInt(keys);
            case LOOP -> step % keys;
            case SCAN ->
                (step & SCAN_LENGTH) == 0
                        ? zipf(random, keys, range)
                        : (step / (2 * SCAN_LENGTH) * SCAN_LENGTH + step % SCAN_LENGTH) % keys;
        });
        return ids;
    }

    /** Draws from the density 1/x, rounds, and rejects the excess that rounding gives to the first ranks. */
    private static int zipf(SplittableRandom random, int keys, double range) {
        while (true) {
            long rank = Math.round(Math.exp(random.nextDouble() * range) / 2);
            if (rank > EXACT_RANKS || random.nextDouble() * rank * Math.log((rank + 0.5) / (rank - 0.5)) < 1) {
                return (int) (rank * SCATTER % keys);
            }
        }
    }
}
