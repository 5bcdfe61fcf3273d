package dev.larder.redis.partition;

import dev.larder.internal.concurrent.WaitException;
import dev.larder.internal.concurrent.Waits;
import dev.larder.internal.encoding.EntryId;
import dev.larder.internal.store.StoreException;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Keeps this JVM's threads off each other's keys, so that only one at a time asks the server for a hold. Threads get a
 * key in the order in which they asked, and a wait that could never end fails.
 */
public final class KeyLocks {
    private static final class Turn {
        final int thread = Waits.currentThread();
        volatile boolean granted;
    }

    /** The threads that want one key. It changes only inside the map's compute methods. */
    private static final class Line {
        final Queue<Turn> waiting = new ArrayDeque<>(2);
        volatile int owner;
    }

    private final Map<EntryId, Line> lines = new ConcurrentHashMap<>();

    public boolean isLockedByCaller(EntryId id) {
        Line line = lines.get(id);
        return line != null && line.owner == Waits.currentThread();
    }

    public boolean isAnyLocked() {
        return !lines.isEmpty();
    }

    public boolean tryLock(EntryId id) {
        Line line = new Line();
        line.owner = Waits.currentThread();
        return lines.putIfAbsent(id, line) == null;
    }

    public void lock(EntryId id) {
        while (!tryLock(id)) {
            if (isLockedByCaller(id)) {
                throw StoreException.failure(
                        "cannot change a key from inside a writer, processor or listener that runs for the same key."
                                + " Change it through the processor's entry, or from an asynchronous listener.",
                        null);
            }
            Turn turn = new Turn();
            Line line = lines.computeIfPresent(id, (same, joined) -> {
                joined.waiting.add(turn);
                return joined;
            });
            if (line != null) {
                await(id, line, turn);
                return;
            }
        }
    }

    private void await(EntryId id, Line line, Turn turn) {
        try {
            Waits.await(turn, () -> turn.granted ? Waits.NOBODY : line.owner, () -> turn.granted);
        } catch (WaitException ended) {
            giveUp(id, turn);
            throw StoreException.of(ended);
        } catch (RuntimeException | Error failure) {
            giveUp(id, turn);
            throw failure;
        }
    }

    private void giveUp(EntryId id, Turn turn) {
        lines.computeIfPresent(id, (same, left) -> left.waiting.remove(turn) ? left : handOn(left));
    }

    public void unlock(EntryId id) {
        lines.computeIfPresent(id, (same, line) -> handOn(line));
    }

    private static @Nullable Line handOn(Line line) {
        Turn next = line.waiting.poll();
        if (next == null) {
            return null;
        }
        line.owner = next.thread;
        next.granted = true;
        Waits.wakeOne(next);
        return line;
    }
}
