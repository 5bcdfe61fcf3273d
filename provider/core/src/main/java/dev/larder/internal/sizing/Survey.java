package dev.larder.internal.sizing;

import dev.larder.EvictionPolicy;
import dev.larder.SizingAdvice;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;

/**
 * Decides when reads are watched, and keeps what they showed. Not safe for several threads.
 *
 * <p>It goes round in three phases: recover the order of keys, measure a window of reads, rest. A window stands for
 * all the reads of its round. A young survey never rests, since it has no other data. Rests then grow with the reads
 * seen, until at most one read in {@link #READS_PER_SAMPLE} is sampled. They also end by the clock: a cache that is
 * read too slowly to finish one is a cache for which sampling costs nothing that matters.
 */
final class Survey {
    static final long NO_KEY = 0;

    private static final int FEWEST_SAMPLES = 1000;
    private static final int SHORTEST_WINDOW_SAMPLES = 1 << 12;
    private static final int MOST_RECOVERY_SAMPLES = 1 << 17;
    private static final int SLOW_WINDOW_SAMPLES = 1 << 11;
    private static final long SLOW_WINDOW_NANOS = TimeUnit.MINUTES.toNanos(10);

    private static final long READS_BEFORE_FIRST_REST = 1 << 23;
    private static final long READS_PER_SAMPLE = 256;
    private static final long PAST_READS_PER_STEP_OF_REST = 1 << 20;
    private static final long LONGEST_REST_NANOS = TimeUnit.MINUTES.toNanos(1);

    private static final double HALF_LIFE_READS = 1 << 23;
    private static final double HALF_LIFE_NANOS = (double) TimeUnit.HOURS.toNanos(1);

    // However long a round was, its one window may be unusual. These two limit how much of the past it displaces.
    private static final double FEWEST_SAMPLES_REMEMBERED = 1 << 20;
    private static final double MOST_FORGOTTEN_BY_THE_CLOCK = 0.25;

    private static final long SAMPLES_PER_REPEAT_ESTIMATE = 1 << 22;

    private enum Phase {
        RECOVERING,
        MEASURING,
        RESTING
    }

    private final LongSupplier capacity;
    private final EvictionPolicy policy;
    private final LongSupplier clock;
    private final LongSupplier reads;
    private final LongAdder leftOut;
    private final KeySample sample;

    private Phase phase = Phase.MEASURING;
    private int phaseSamples;
    private long roundSamples;
    private long roundStartReads;
    private long roundStartNanos;
    private long restEndReads;

    /** A window is as long as the recovery before it, so that at most half the work goes into recovering. */
    private int windowSamples = SHORTEST_WINDOW_SAMPLES;

    private ReuseHistogram window = new ReuseHistogram();
    private long windowStartReads;
    private long windowStartLeftOut;

    private ReuseHistogram recent = new ReuseHistogram();
    private Expectation expectation = Expectation.NONE;
    private RepeatEstimate repeats = new RepeatEstimate();
    private double earlierRepeatShare;

    Survey(LongSupplier capacity, EvictionPolicy policy, LongSupplier clock, LongSupplier reads, LongAdder leftOut) {
        this.capacity = capacity;
        this.clock = clock;
        this.reads = reads;
        this.leftOut = leftOut;
        this.policy = policy;
        int depth = policy == EvictionPolicy.LRU ? 1 : AdaptiveCurve.DEPTH;
        this.sample = new KeySample(() -> depth * capacity.getAsLong());
        this.roundStartNanos = clock.getAsLong();
    }

    /** Only a key under this is worth passing to {@link #read}. */
    long threshold() {
        return phase == Phase.RESTING ? NO_KEY : sample.threshold();
    }

    void read(int key) {
        if (phase == Phase.RESTING || !sample.includes(key)) {
            return;
        }
        long distance = sample.use(key);
        repeats.add(key, distance, sample.weight());
        phaseSamples++;
        roundSamples++;
        if (phase == Phase.MEASURING) {
            window.addSample(distance, (double) sample.weight());
            if (windowIsComplete()) {
                endRound();
            }
        } else if (sample.hasRecoveredFromGap() || phaseSamples >= MOST_RECOVERY_SAMPLES) {
            windowSamples = Math.max(SHORTEST_WINDOW_SAMPLES, phaseSamples);
            enter(Phase.MEASURING);
        }
        if (!sample.makeRoom() && phase == Phase.MEASURING) {
            enter(Phase.RECOVERING);
        }
    }

    void wakeIfDue() {
        if (phase == Phase.RESTING
                && (reads.getAsLong() >= restEndReads || clock.getAsLong() - roundStartNanos >= LONGEST_REST_NANOS)) {
            sample.noteGap();
            enter(Phase.RECOVERING);
        }
    }

    SizingAdvice predict(long entries, double realHitRate) {
        if (recent.reads() == 0 && (phase != Phase.MEASURING || phaseSamples < FEWEST_SAMPLES)) {
            return Prediction.NONE;
        }
        ReuseHistogram histogram = recent.times(1);
        Expectation expected = expectation;
        if (phase == Phase.MEASURING) {
            // An unfinished window may be tiny, so it stands only for itself.
            ReuseHistogram unfinished = windowStandingFor(reads.getAsLong() - windowStartReads);
            histogram.add(unfinished, unfinished.reads(), unfinished.reads());
            expected = expected.plus(unfinished, entries);
        }
        double repeatShare = Math.max(earlierRepeatShare, repeats.share(sample.threshold()));
        return Prediction.of(policy, histogram, entries, expected, realHitRate, repeatShare);
    }

    private boolean windowIsComplete() {
        return phaseSamples >= windowSamples
                || (phaseSamples % SLOW_WINDOW_SAMPLES == 0
                        && clock.getAsLong() - roundStartNanos >= SLOW_WINDOW_NANOS);
    }

    private void endRound() {
        long allReads = reads.getAsLong();
        long now = clock.getAsLong();
        long roundReads = Math.max(1, allReads - roundStartReads);
        remember(windowStandingFor(roundReads), now - roundStartNanos);

        long rest = roundSamples * Math.min(READS_PER_SAMPLE, allReads / PAST_READS_PER_STEP_OF_REST);
        // If few keys are sampled, the window was cheap enough as it was, and a gap would only cost accuracy.
        boolean cheap = allReads - windowStartReads >= phaseSamples * READS_PER_SAMPLE;
        restEndReads = allReads + rest;
        roundSamples = 0;
        roundStartReads = allReads;
        roundStartNanos = now;
        enter(cheap || allReads < READS_BEFORE_FIRST_REST ? Phase.MEASURING : Phase.RESTING);
    }

    private void remember(ReuseHistogram round, long nanos) {
        double byReads =
                Math.max(Math.pow(0.5, round.reads() / HALF_LIFE_READS), 1 - phaseSamples / FEWEST_SAMPLES_REMEMBERED);
        double byClock = Math.max(Math.pow(0.5, nanos / HALF_LIFE_NANOS), 1 - MOST_FORGOTTEN_BY_THE_CLOCK);
        recent = recent.times(byReads * byClock);
        recent.add(round, round.reads(), round.reads());
        expectation = expectation.plus(round, capacity.getAsLong());
        if (repeats.samples() >= SAMPLES_PER_REPEAT_ESTIMATE) {
            earlierRepeatShare = repeats.share(sample.threshold());
            repeats = new RepeatEstimate();
        }
    }

    private ReuseHistogram windowStandingFor(long represented) {
        long offered = Math.max(1, phaseSamples + leftOut.sum() - windowStartLeftOut);
        double watched = (double) (reads.getAsLong() - windowStartReads) * phaseSamples / offered;
        ReuseHistogram scaled = new ReuseHistogram();
        scaled.add(window, watched, (double) represented);
        return scaled;
    }

    private void enter(Phase next) {
        phase = next;
        phaseSamples = 0;
        if (next == Phase.MEASURING) {
            window = new ReuseHistogram();
            windowStartReads = reads.getAsLong();
            windowStartLeftOut = leftOut.sum();
        }
    }
}
