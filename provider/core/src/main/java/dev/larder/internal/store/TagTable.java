package dev.larder.internal.store;

import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The {@link History} of a store that only this JVM uses. It remembers the latest invalidations; forgetting an older one
 * raises the least version of every tagged page instead.
 */
public final class TagTable implements History {
    private static final int MOST_TAGS = 10_000;

    private final LongSupplier marks;

    /** By the tags' hash codes, so that long tags take no room; a collision costs a fetch. Oldest first, and its own lock. */
    private final Map<Long, Long> invalidated = new LinkedHashMap<>();

    private long forgotten = Snapshot.ANY_VERSION;
    private volatile long allPages = Snapshot.ANY_VERSION;

    public TagTable(LongSupplier marks) {
        this.marks = marks;
    }

    @Override
    public long mark() {
        return marks.getAsLong();
    }

    @Override
    public void invalidate(@Nullable String tag) {
        long mark = mark();
        synchronized (invalidated) {
            if (tag == null) {
                allPages = Math.max(allPages, mark);
                return;
            }
            long hash = hash(tag);
            Long before = invalidated.remove(hash);
            invalidated.put(hash, before == null ? mark : Math.max(before, mark));
            if (invalidated.size() > MOST_TAGS) {
                Iterator<Long> oldest = invalidated.values().iterator();
                forgotten = Math.max(forgotten, oldest.next());
                oldest.remove();
            }
        }
    }

    @Override
    public long leastVersion(Collection<String> tags) {
        long least = allPages;
        for (String tag : tags) {
            long hash = hash(tag);
            synchronized (invalidated) {
                least = Math.max(least, invalidated.getOrDefault(hash, forgotten));
            }
        }
        return least;
    }

    /** FNV-1a, because tags such as "Aa" and "BB" share their {@code hashCode}. */
    private static long hash(String tag) {
        long hash = 0xCBF29CE484222325L;
        for (int i = 0; i < tag.length(); i++) {
            hash = (hash ^ tag.charAt(i)) * 0x100000001B3L;
        }
        return hash;
    }
}
