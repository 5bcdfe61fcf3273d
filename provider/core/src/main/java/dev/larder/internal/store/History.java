package dev.larder.internal.store;

import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Points in the order of a store's versions, for reads that accept only what came after something else. */
public interface History {
    /** A version above that of every write or load begun so far, and no higher than that of any begun later. */
    long mark();

    /**
     * Raises {@link #leastVersion} for the tag to a {@link #mark}, on every node, in constant time.
     *
     * @param tag null for all pages, tagged or not
     */
    void invalidate(@Nullable String tag);

    /**
     * The least version that a page with these tags may have. Where the store has forgotten an invalidation, that is too
     * high, never too low. For no tags, the answer may come from a local copy.
     */
    long leastVersion(Collection<String> tags);
}
