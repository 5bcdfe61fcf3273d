package dev.larder.redis.read;

import dev.larder.internal.encoding.Encoding;
import dev.larder.internal.encoding.EntryId;
import dev.larder.internal.store.Snapshot;
import dev.larder.internal.store.StoreException;
import dev.larder.internal.store.Touch;
import dev.larder.internal.store.Walk;
import dev.larder.redis.partition.EntryScan;
import dev.larder.redis.partition.Partitions;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A cache's items, each once. It remembers the ids that it has met, since a scan repeats some.
 *
 * <p>It reads ahead, in batches of twice as many entries as the caller took from the last batch. An entry is read again
 * if it has waited long, has reached its deadline, or may have been changed by this node. So a caller that stops early
 * has renewed no more sliding entries than twice those that it took.
 */
public final class RedisWalk implements Walk {
    private static final long LONGEST_WAIT = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long BYTES_AHEAD = 1 << 20;

    private record Ahead(EntryId id, Hit hit, int changes) {}

    private final EntryScan scan;
    private final RemoteReader reader;
    private final Encoding encoding;
    private final OwnChanges ownChanges;
    private final Consumer<EntryId> onUndecodableKey;
    private final ReadTerms terms;
    private final boolean renewsEach;

    private final Set<EntryId> met = new HashSet<>();
    private final Deque<EntryId> unread = new ArrayDeque<>();
    private final Deque<Ahead> ahead = new ArrayDeque<>();
    private long readAt;
    private int taken;
    private int mostAhead = Partitions.BATCH;
    private @Nullable Object key;

    public RedisWalk(
            EntryScan scan,
            RemoteReader reader,
            Encoding encoding,
            OwnChanges ownChanges,
            Touch touch,
            Consumer<EntryId> onUndecodableKey) {
        this.scan = scan;
        this.reader = reader;
        this.encoding = encoding;
        this.ownChanges = ownChanges;
        this.onUndecodableKey = onUndecodableKey;
        renewsEach = touch == Touch.ACCESS && !reader.renewsPredictably();
        terms = ReadTerms.any(renewsEach ? Touch.NONE : touch);
    }

    @Override
    public @Nullable Snapshot next() {
        while (!ahead.isEmpty() && System.nanoTime() - readAt > LONGEST_WAIT) {
            unread.addFirst(ahead.removeLast().id());
        }
        while (!ahead.isEmpty() || readAhead()) {
            Ahead entry = ahead.remove();
            taken++;
            Hit hit = entry.hit();
            if (hit.timeLeft() == 0 || ownChanges.count(entry.id()) != entry.changes()) {
                hit = reader.read(List.of(entry.id()), terms, false).get(entry.id());
            }
            if (hit != null && decodeKey(entry.id(), hit)) {
                return (renewsEach ? reader.renew(entry.id(), hit) : hit).snapshot();
            }
        }
        return null;
    }

    private boolean decodeKey(EntryId id, Hit hit) {
        try {
            key = encoding.decodeKey(id, hit.record().payload());
            return true;
        } catch (StoreException undecodable) {
            onUndecodableKey.accept(id);
            return false;
        }
    }

    /** Gives whether it found any entry. */
    private boolean readAhead() {
        while (ahead.isEmpty() && (!unread.isEmpty() || scan.hasNext())) {
            if (unread.isEmpty()) {
                scan.next().stream()
                        .filter(id -> !id.isInternal() && met.add(id))
                        .forEach(unread::add);
            } else {
                read(unread.stream()
                        .limit(Math.max(1, Math.min(2 * taken, mostAhead)))
                        .toList());
            }
        }
        return !ahead.isEmpty();
    }

    private void read(List<EntryId> ids) {
        int[] changes = ids.stream().mapToInt(ownChanges::count).toArray();
        Map<EntryId, Hit> hits = reader.read(ids, terms, false);
        readAt = System.nanoTime();
        taken = ids.size() - hits.size();
        long bytes = 1;
        for (int i = 0; i < changes.length; i++) {
            Hit hit = hits.get(unread.remove());
            if (hit != null) {
                ahead.add(new Ahead(ids.get(i), hit, changes[i]));
                bytes += hit.record().payload().bytes().length;
            }
        }
        mostAhead = (int) Math.min(Partitions.BATCH, ids.size() * BYTES_AHEAD / bytes);
    }

    @Override
    public Object key() {
        return Objects.requireNonNull(key);
    }
}
