package dev.larder.redis.write;

import dev.larder.internal.encoding.EntryId;
import dev.larder.internal.store.Cause;
import dev.larder.internal.store.StoreObserver;
import dev.larder.redis.partition.Scripts;
import org.jspecify.annotations.Nullable;

/** What one operation does to an entry, gathered so that {@code commit.lua} applies it in one step. */
final class Change {
    static final long NO_HOLD = 0;

    private static final byte[] NO_PAYLOAD = {};

    /** The numbers are the script's. */
    enum Action {
        KEEP(0),
        SET(1),
        REMOVE(2),
        ACCESS(3),
        SET_TIMEOUT(4);

        private final int number;

        Action(int number) {
            this.number = number;
        }
    }

    /** All of a change but its entry and payload. Changes with equal terms can go in one script. */
    record Terms(
            int partition,
            long hold,
            Action action,
            int cause,
            long ttl,
            boolean ownTimeout,
            long ticket,
            long lock,
            long lockLength,
            boolean needsRoom) {
        /** In the order in which {@code commit-start.lua} reads them. */
        long[] arguments(long node) {
            return new long[] {node, hold, action.number, cause, ttl, ownTimeout ? 1 : 0, ticket, lock, lockLength};
        }
    }

    final Object key;
    final EntryId id;

    /** The token of the hold that the change ends. Without one it is applied only if no one holds the entry. */
    long hold = NO_HOLD;

    Action action = Action.KEEP;

    /** Null for a read, which outdates no load. */
    @Nullable
    Cause cause;

    /** As {@link Scripts#ttl} gives it. */
    long ttl;

    boolean ownTimeout;
    long ticket;
    byte[] payload = NO_PAYLOAD;

    /** The values to report. */
    @Nullable
    Object oldValue = StoreObserver.UNREAD;

    @Nullable
    Object newValue;

    /** Whether the server has said that it has room, after which the write must not fail for the lack of it. */
    boolean hasRoom;

    /** Whether a writer may have changed the source. */
    boolean changesSource;

    /** The token of a new lock, or 0 to end the running one. */
    long lock = Scripts.UNCHANGED;

    long lockLength;

    Change(Object key, EntryId id) {
        this.key = key;
        this.id = id;
    }

    /** Whether the entry stays as it is. */
    boolean keepsEntry() {
        return action == Action.KEEP && lock == Scripts.UNCHANGED;
    }

    boolean changesValue() {
        return action == Action.SET || action == Action.REMOVE;
    }

    Terms terms(int partition) {
        int causeNumber = cause == null ? 0 : cause == Cause.LOAD ? 2 : 1;
        boolean needsRoom = action == Action.SET && !hasRoom;
        return new Terms(partition, hold, action, causeNumber, ttl, ownTimeout, ticket, lock, lockLength, needsRoom);
    }
}
