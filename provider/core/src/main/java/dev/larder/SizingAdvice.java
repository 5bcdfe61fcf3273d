package dev.larder;

import java.util.OptionalDouble;

/** A prediction of the hit rate at other capacities, from a sample of the keys that were read. */
public interface SizingAdvice {
    /** The advice in a word. */
    enum Verdict {
        /** More capacity would raise the hit rate clearly. */
        TOO_SMALL,
        /** More capacity would gain little, and less would cost hits. */
        ABOUT_RIGHT,
        /** Half the capacity would hit about as often. */
        TOO_LARGE,
        /** Few keys are read twice, so no capacity helps. */
        READS_RARELY_REPEAT,
        /** Too few reads were seen, or statistics are off. */
        NOT_ENOUGH_DATA
    }

    /**
     * Predicts a hit rate.
     *
     * @param timesCapacity a multiple of today's capacity, from 0.25 to 4
     * @return the rate from 0 to 1, or nothing if there is not enough data
     * @throws IllegalArgumentException if the multiple is out of range
     */
    OptionalDouble hitRateAt(double timesCapacity);

    /**
     * Predicts the hit rate at today's capacity under an eviction policy. The prediction for LRU is close, whichever
     * policy the cache has. The prediction for the adaptive policy is rough if the cache runs under LRU.
     *
     * @param policy the cache's own policy or the other
     * @return the rate from 0 to 1, or nothing if there is not enough data
     */
    default OptionalDouble hitRateUnder(EvictionPolicy policy) {
        return OptionalDouble.empty();
    }

    /** {@return the advice in a word} */
    Verdict verdict();
}
