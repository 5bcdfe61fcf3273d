package dev.larder;

import javax.cache.event.CacheEntryListener;

/**
 * A listener of a cache on Redis implements this as well, to be told when it may have missed events of other nodes.
 *
 * @param <K> the type of keys
 * @param <V> the type of values
 */
public interface MissedEventsListener<K, V> extends CacheEntryListener<K, V> {
    /** Events were lost; what the listener built from earlier events may be out of date. */
    void onMissedEvents();
}
