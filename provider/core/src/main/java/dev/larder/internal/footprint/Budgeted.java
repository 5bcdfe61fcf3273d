package dev.larder.internal.footprint;

/** A store as the {@link MemoryBudget} sees it. The store reports its writes to its {@link Account}. */
public interface Budgeted extends Sampled {
    long UNWEIGHED = -1;

    /** The sum of the entries' weights, which then counts in place of a sample, or {@link #UNWEIGHED}. */
    default long weight() {
        return UNWEIGHED;
    }

    /** If not, the store asks {@link Account#admits} before each write. */
    boolean evicts();

    /**
     * Drops what has expired, and then evicts, until at most so many entries are left. A target rather than an amount,
     * so that two threads do not both evict for the same excess.
     *
     * @return false if there are still more, and none of them may go
     */
    boolean shedTo(long entries);
}
