package dev.larder.redis;

import dev.larder.internal.encoding.EntryId;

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
        RETIME(4);

        private final int number;

        Action(int number) {
            this.number = number;
        }
    }

    /** All of a change but its entry and payload. Changes with equal terms can go in one script. */
    record Terms(
            long hold,
            Action action,
            long life,
            boolean ownTimeout,
            long version,
            long written,
            long lock,
            long lockLength,
            boolean needsRoom) {
        /** In the order in which {@code plain-commit.lua} reads them. */
        long[] arguments(long node) {
            return new long[] {node, hold, action.number, life, ownTimeout ? 1 : 0, version, written, lock, lockLength};
        }
    }

    final EntryId id;

    /** The token of the hold that the change ends. Without one it is applied only if no one holds the entry. */
    long hold = NO_HOLD;

    Action action = Action.KEEP;

    /** As {@link Scripts#life} gives it. */
    long life;

    boolean ownTimeout;
    byte[] payload = NO_PAYLOAD;

    /** Whether the server has said that it has room, after which the write must not fail for the lack of it. */
    boolean reserved;

    /** The version and the time of the write; 0 leaves them to the server. */
    long version;

    long written;

    /** The token of a new lock, or 0 to end the running one. */
    long lock = Scripts.UNCHANGED;

    long lockLength;

    /** Runs once the change is known to have removed a value. */
    Runnable ifPresent = () -> {};

    Change(EntryId id) {
        this.id = id;
    }

    static Change removal(EntryId id) {
        Change removal = new Change(id);
        removal.action = Action.REMOVE;
        return removal;
    }

    boolean isEmpty() {
        return action == Action.KEEP && lock == Scripts.UNCHANGED;
    }

    Terms terms() {
        boolean needsRoom = action == Action.SET && !reserved;
        return new Terms(hold, action, life, ownTimeout, version, written, lock, lockLength, needsRoom);
    }
}
