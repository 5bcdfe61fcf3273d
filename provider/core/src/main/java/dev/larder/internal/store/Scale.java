package dev.larder.internal.store;

/** A {@link Copier} that says what entries weigh in its store, whose bound is not on the heap. */
public interface Scale {
    /**
     * The weight to give the store. It is asked once for each write, before the writer.
     *
     * @param byWeigher what the cache's weigher said, or {@link StoreObserver#UNWEIGHED}
     */
    long weigh(Object key, Object stored, long byWeigher);
}
