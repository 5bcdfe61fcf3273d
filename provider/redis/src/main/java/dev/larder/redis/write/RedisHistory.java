package dev.larder.redis.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.larder.internal.store.History;
import dev.larder.internal.store.Snapshot;
import dev.larder.internal.store.StoreException;
import dev.larder.redis.connection.Reply;
import dev.larder.redis.connection.Request;
import dev.larder.redis.connection.Script;
import dev.larder.redis.connection.Watcher;
import dev.larder.redis.partition.Chores;
import dev.larder.redis.partition.Partitions;
import dev.larder.redis.partition.Scripts;
import java.util.Arrays;
import java.util.Collection;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The {@link History} of a cache on Redis. A mark is a version above the stamps of all partitions. The invalidations of
 * query pages are kept in one table, in the first partition.
 *
 * <p>The server's table never expires, so {@code volatile-lru} spares it. If it is lost all the same, the next read
 * with a tag invalidates all tags, and a node that has seen all pages invalidated does that again.
 */
public final class RedisHistory implements History, Watcher {
    private static final String KEY = "tags";
    private static final String ALL = "all";
    private static final String FORGOTTEN = "forgotten";

    /** The least version of all pages, while the server has pushed no change of it. */
    private record Copy(long leastVersion, long generation, long askedAt) {}

    private final Partitions partitions;

    /** How long a copy may be used; zero for a cache without pushed local copies. */
    private final long copyTimeout;

    private final AtomicLong generation = new AtomicLong();
    private volatile @Nullable Copy copy;
    private volatile boolean copying;
    private volatile boolean sawAllInvalidated;

    /** How many invalidations have failed. Invalidating all pages makes up for them. */
    private final AtomicInteger failed = new AtomicInteger();

    public RedisHistory(Partitions partitions, Chores chores, long copyTimeout) {
        this.partitions = partitions;
        this.copyTimeout = copyTimeout;
        chores.add(() -> failed.get() > 0, this::makeUpForFailures);
    }

    @Override
    public long mark() {
        long highest = raiseStampsTo(0);
        if (partitions.count() > 1) {
            raiseStampsTo(highest);
        }
        return highest + 1;
    }

    private long raiseStampsTo(long stamp) {
        return partitions.callAll(partition -> partitions.script(Scripts.MARK, partition, stamp)).stream()
                .mapToLong(reply -> reply.number(0))
                .max()
                .orElseThrow();
    }

    @Override
    public void invalidate(@Nullable String tag) {
        try {
            raise(tag == null ? ALL : digest(tag));
        } catch (StoreException e) {
            if (e.isUnavailable()) {
                failed.incrementAndGet();
            }
            throw e;
        }
    }

    private long raise(String member) {
        try {
            long mark = mark();
            partitions.call(0, request(Scripts.INVALIDATE).addWords(Long.toString(mark), member));
            if (member.equals(ALL)) {
                sawAllInvalidated = true;
            }
            return mark;
        } finally {
            lostTrack();
        }
    }

    private void makeUpForFailures() {
        int failures = failed.get();
        if (failures > 0) {
            raise(ALL);
            failed.compareAndSet(failures, 0);
        }
    }

    @Override
    public long leastVersion(Collection<String> tags) {
        makeUpForFailures();
        long generationBefore = generation.get();
        long askedAt = System.nanoTime();
        Copy known = copy;
        boolean copies = tags.isEmpty() && copyTimeout > 0;
        if (copies
                && known != null
                && known.generation() == generationBefore
                && askedAt - known.askedAt() < copyTimeout) {
            return known.leastVersion();
        }
        if (copies) {
            copying = true;
        }
        Request request = request(Scripts.TAGS).addWords(ALL, FORGOTTEN);
        tags.forEach(tag -> request.addWords(digest(tag)));
        long least = leastVersionIn(partitions.call(0, copies ? request.tracked() : request));
        if (copies && partitions.server().pushesChanges()) {
            copy = new Copy(least, generationBefore, askedAt);
        }
        return least;
    }

    private long leastVersionIn(Reply scores) {
        long least = scores.number(0);
        long forgotten = scores.number(1);
        if (least == 0 && sawAllInvalidated) {
            return raise(ALL);
        }
        if (forgotten == 0 && scores.size() > 2) {
            return raise(FORGOTTEN);
        }
        if (least != 0) {
            sawAllInvalidated = true;
        }
        for (int tag = 2; tag < scores.size(); tag++) {
            least = Math.max(least, Math.max(forgotten, scores.number(tag)));
        }
        return least == 0 ? Snapshot.ANY_VERSION : least;
    }

    private Request request(Script script) {
        return Request.of(script, 1).add(key());
    }

    public byte[] key() {
        return partitions.names().ofPartition(0, KEY);
    }

    /** Long tags take no more room than short ones, and none is stored as text. */
    private static String digest(String tag) {
        return UUID.nameUUIDFromBytes(tag.getBytes(UTF_8)).toString();
    }

    @Override
    public void changed(byte[] changedKey) {
        if (copying && Arrays.equals(changedKey, key())) {
            lostTrack();
        }
    }

    @Override
    public void lostTrack() {
        generation.incrementAndGet();
    }
}
