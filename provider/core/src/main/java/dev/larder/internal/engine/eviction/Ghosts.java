package dev.larder.internal.engine.eviction;

/**
 * The scores of keys that have left lately, so that a key that comes back goes on where it was, and the model learns what
 * keeping it would have brought.
 *
 * <p>A ghost is an int: 15 bits of fingerprint, 7 of score and 10 of the lap of its last use. Zero is an empty slot.
 * {@link #add} may race with anything, which at worst loses a ghost.
 */
final class Ghosts {
    private static final int BUCKET = 8;
    private static final int LAP_BITS = 10;
    private static final int SCORE_BITS = 7;
    private static final int FINGERPRINT_SHIFT = LAP_BITS + SCORE_BITS;
    private static final int LAP_MASK = (1 << LAP_BITS) - 1;
    private static final int MOST_SLOTS = 1 << 30;

    /** The ghosts are aged in one round for every so many laps. */
    static final int LAPS_IN_A_ROUND = 8;

    private final int[] slots;
    private int hand;

    /** Makes two slots for each entry. */
    Ghosts(long entries) {
        slots = new int[(int) Math.min(MOST_SLOTS, Math.max(BUCKET, 2 * entries)) & -BUCKET];
    }

    int slots() {
        return slots.length;
    }

    private static long mix(int hash) {
        long mixed = hash * 0x9E3779B97F4A7C15L;
        return (mixed ^ (mixed >>> 29)) * 0xBF58476D1CE4E5B9L;
    }

    private int bucketOf(long mixed) {
        return (int) (((mixed >>> Integer.SIZE) * slots.length) >>> Integer.SIZE) & -BUCKET;
    }

    private static int fingerprintOf(long mixed) {
        return (int) mixed >>> FINGERPRINT_SHIFT;
    }

    private static int score(int ghost) {
        return (ghost >>> LAP_BITS) & ((1 << SCORE_BITS) - 1);
    }

    private static int age(int ghost, int lap) {
        return Math.min(ReuseModel.OLDEST, (lap - ghost) & LAP_MASK);
    }

    /** Takes the place of the key's own ghost, or else of the weakest in its bucket. */
    void add(int hash, int score, int age, int lap) {
        long mixed = mix(hash);
        int first = bucketOf(mixed);
        int fingerprint = fingerprintOf(mixed);
        int weakest = Integer.MAX_VALUE;
        for (int i = 0; i < BUCKET; i++) {
            int ghost = slots[first + i];
            int strength =
                    ghost >>> FINGERPRINT_SHIFT == fingerprint ? -1 : ReuseModel.decayed(score(ghost), age(ghost, lap));
            weakest = Math.min(weakest, strength * BUCKET + i);
        }
        slots[first + (weakest & (BUCKET - 1))] =
                fingerprint << FINGERPRINT_SHIFT | score << LAP_BITS | ((lap - age) & LAP_MASK);
    }

    /** The score of a key that has been inserted. If it has a ghost, that is removed and counted as used. */
    int revive(int hash, int lap, ReuseModel model) {
        long mixed = mix(hash);
        int first = bucketOf(mixed);
        int fingerprint = fingerprintOf(mixed);
        for (int slot = first; slot < first + BUCKET; slot++) {
            int ghost = slots[slot];
            if (ghost >>> FINGERPRINT_SHIFT == fingerprint && ghost != 0) {
                slots[slot] = 0;
                model.observe(ReuseModel.cell(score(ghost), age(ghost, lap)), 0, 1);
                return ReuseModel.scoreAfterUse(score(ghost), age(ghost, lap));
            }
        }
        return ReuseModel.FIRST_SCORE;
    }

    /** Reads the hash's bucket, only to bring it into the processor's cache. */
    int prefetch(int hash) {
        return slots[bucketOf(mix(hash))];
    }

    /** Counts the time of the ghosts in the next so many slots, and drops those that are too old. */
    void age(int count, int lap, ReuseModel model) {
        int at = hand;
        for (int i = 0; i < count; i++) {
            int ghost = slots[at];
            if (ghost != 0) {
                int age = age(ghost, lap);
                if (age == ReuseModel.OLDEST) {
                    slots[at] = 0;
                } else {
                    model.observe(ReuseModel.cell(score(ghost), age), LAPS_IN_A_ROUND, 0);
                }
            }
            at = at + 1 == slots.length ? 0 : at + 1;
        }
        hand = at;
    }
}
