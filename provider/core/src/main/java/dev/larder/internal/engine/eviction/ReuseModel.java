package dev.larder.internal.engine.eviction;

import java.util.Arrays;

/**
 * Learns how often entries of each score and age are used again, and ranks these <i>cells</i> by the hits to expect for
 * the time that an entry would stay, as in LHD (Beckmann, Chen and Cidon, NSDI 2018).
 *
 * <p>Time is counted in laps of the policy's hand. A <i>score</i> is a count of uses in eighths that decays with age, as
 * in LRFU, and an <i>age</i> is the laps since the last use.
 */
final class ReuseModel {
    static final int FIRST_SCORE = 8;
    static final int OLDEST = 255;

    private static final int HIGHEST_SCORE = 127;
    private static final double DECAY_LAPS = 128;
    private static final int DECAY_BITS = 16;
    private static final int[] CLASS_STARTS = {0, 12, 20, 32, 48, 80};
    private static final int[] BAND_STARTS = {0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, OLDEST + 1};

    /** The bands of a class: first that of entries on trial, which wait half a lap on average, and then those by age. */
    private static final int BANDS = BAND_STARTS.length;

    static final int CELLS = CLASS_STARTS.length * BANDS;

    /** How far the value of a lower class may lift that of a higher one. More would stray from LRU where it is best. */
    private static final double MOST_LIFT = 2;

    /** Keeps counts that fade clear of denormal numbers, which are slow. */
    private static final float LEAST_COUNT = 1e-9f;

    private static final byte[] CLASS_OF = lookUp(CLASS_STARTS, HIGHEST_SCORE);
    private static final byte[] BAND_OF = lookUp(BAND_STARTS, OLDEST);
    private static final int[] DECAY = new int[OLDEST + 1];

    static {
        Arrays.setAll(DECAY, age -> (int) Math.scalb(Math.exp(-(age + 1) / DECAY_LAPS), DECAY_BITS));
    }

    private final float[] uses = new float[CELLS];
    private final float[] laps = new float[CELLS];
    private final byte[] ranks = new byte[CELLS];

    ReuseModel() {
        fit(1);
    }

    private static byte[] lookUp(int[] starts, int last) {
        byte[] indexes = new byte[last + 1];
        for (int index = 0; index < starts.length; index++) {
            Arrays.fill(indexes, starts[index], indexes.length, (byte) index);
        }
        return indexes;
    }

    static int trialCell(int score) {
        return CLASS_OF[score] * BANDS;
    }

    static int cell(int score, int age) {
        return trialCell(score) + 1 + BAND_OF[age];
    }

    /** What is left of a score at an age, in 65,536ths. */
    static int decayed(int score, int age) {
        return score * DECAY[age];
    }

    static int scoreAfterUse(int score, int age) {
        int left = (decayed(score, age) + (1 << (DECAY_BITS - 1))) >> DECAY_BITS;
        return Math.min(HIGHEST_SCORE, left + FIRST_SCORE);
    }

    /** Counts the time that an entry spent in a cell, and its uses there. */
    void observe(int cell, float time, int used) {
        laps[cell] += time;
        uses[cell] += used;
    }

    /** From 0, for the cell whose entries should go first, to below {@link #CELLS}. */
    int rank(int cell) {
        return ranks[cell];
    }

    /** Ranks the cells anew, and then lets the counts fade to the given share. */
    void fit(double kept) {
        long[] order = new long[CELLS];
        double[] values = new double[BANDS];
        double[] hit = new double[BANDS];
        double[] stay = new double[BANDS];
        for (int level = 0; level < CLASS_STARTS.length; level++) {
            estimate(level, hit, stay);
            for (int band = 0; band < BANDS; band++) {
                double own = bestHitsPerLap(band, hit, stay);
                values[band] = Math.max(own, Math.min(MOST_LIFT * own, values[band]));
                int cell = level * BANDS + band;
                order[cell] = (long) Float.floatToIntBits((float) values[band]) << Integer.SIZE | cell;
            }
        }
        Arrays.sort(order);
        for (int rank = 0; rank < CELLS; rank++) {
            ranks[(int) order[rank]] = (byte) rank;
            uses[rank] = (float) (uses[rank] * kept) + LEAST_COUNT;
            laps[rank] = (float) (laps[rank] * kept) + LEAST_COUNT;
        }
    }

    /** For each band of a class: the chance of a hit in it, and the laps that an entry would stay. */
    private void estimate(int level, double[] hit, double[] stay) {
        for (int band = 0; band < BANDS; band++) {
            double width = band == 0 ? 0.5 : BAND_STARTS[band] - BAND_STARTS[band - 1];
            double middle = band == 0 ? 0 : BAND_STARTS[band - 1] + width / 2;
            // Optimistic, so that some entries stay long enough to reveal a loop.
            double prior = Math.min(0.9, (1.5 + 2 * level) / (middle + 2.5));
            int cell = level * BANDS + band;
            double perLap = Math.min(0.99, (uses[cell] + 1) / (laps[cell] + 1 / prior));
            hit[band] = width <= 1 ? perLap * width : 1 - Math.pow(1 - perLap, width);
            stay[band] = hit[band] / perLap;
        }
    }

    /** The most hits for each lap that an entry can bring, if it is kept to the end of the best later band. */
    private static double bestHitsPerLap(int first, double[] hit, double[] stay) {
        double unused = 1;
        double hits = 0;
        double time = 0;
        double best = 0;
        for (int band = first; band < BANDS; band++) {
            hits += unused * hit[band];
            time += unused * stay[band];
            unused *= 1 - hit[band];
            best = Math.max(best, hits / time);
        }
        return best;
    }
}
