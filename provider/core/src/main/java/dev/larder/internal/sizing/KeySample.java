package dev.larder.internal.sizing;

import java.util.Arrays;
import java.util.function.LongSupplier;

/**
 * Measures reuse distances on the keys whose scrambled hash is under a threshold, as in SHARDS (FAST 2015).
 *
 * <p>It starts with every key, and halves its share only when {@link #MOST_KEYS} no longer reach as deep as the
 * largest capacity that may be asked about. So small caches, and large ones with few keys, are measured exactly.
 */
final class KeySample {
    static final long EVERY_KEY = 1L << Integer.SIZE;

    /** The distance of a key that is new, or was last read too long ago to matter. */
    static final long FAR = Long.MAX_VALUE;

    private static final int MOST_KEYS = 8192;

    /** How deep the stack reaches, in capacities: the largest multiple asked about, and a margin for sampling. */
    private static final double REACH = Prediction.LARGEST_MULTIPLE * 1.125;

    /** A capacity that wobbles must not make the share go up and down, since raising it forgets every key. */
    private static final int SHRINKAGE_FOR_RESTART = 8;

    private final LongSupplier capacity;
    private RecencyStack stack = new RecencyStack(new int[0]);
    private int halvings;

    /** The keys at the top of the stack that were used since the last gap, whose order is therefore true. */
    private int trusted;

    /** The keys that it takes to reach deep enough, as of the last look at the capacity. */
    private int needed = MOST_KEYS;

    KeySample(LongSupplier capacity) {
        this.capacity = capacity;
    }

    /** A permutation of the ints, under which runs and strides of hash codes are sampled like any others. */
    static int scramble(int hashCode) {
        int mixed = (hashCode + 1) * 0x9E3779B9;
        return (mixed ^ (mixed >>> 15)) * 0x85EBCA6B;
    }

    long threshold() {
        return EVERY_KEY >>> halvings;
    }

    boolean includes(int key) {
        return Integer.toUnsignedLong(key) < threshold();
    }

    /** How many keys each sampled key stands for. */
    long weight() {
        return 1L << halvings;
    }

    /** Returns an estimate of the other keys that were read since this one last was, or {@link #FAR}. */
    long use(int key) {
        int depth = stack.use(key);
        if (depth >= trusted && trusted < MOST_KEYS) {
            trusted++;
        }
        return depth == RecencyStack.ABSENT ? FAR : (long) depth << halvings;
    }

    /** Notes that reads went by unseen. The old order stays as a guess for the keys that do not come up again soon. */
    void noteGap() {
        trusted = 0;
    }

    boolean hasRecoveredFromGap() {
        return trusted >= needed;
    }

    /** Makes room for the next use, which may change the threshold. Returns false if that forgot every key. */
    boolean makeRoom() {
        if (!stack.isFull()) {
            return true;
        }
        long entries = capacity.getAsLong();
        double reach = entries > 0 ? entries * REACH : Double.POSITIVE_INFINITY;
        int[] keys = stack.keys();
        boolean restart = halvings > 0 && reach * SHRINKAGE_FOR_RESTART < (double) MOST_KEYS * weight();
        if (restart) {
            halvings = 0;
            trusted = 0;
            keys = new int[0];
        }
        while (keys.length > MOST_KEYS && reach > (double) MOST_KEYS * weight()) {
            halvings++;
            trusted /= 2;
            keys = Arrays.stream(keys).filter(this::includes).toArray();
        }
        needed = (int) Math.min(MOST_KEYS, Math.ceil(reach / weight()));
        stack = new RecencyStack(Arrays.copyOfRange(keys, Math.max(0, keys.length - needed), keys.length));
        return !restart;
    }
}
