package dev.larder.redis;

import dev.larder.redis.connection.Request;
import dev.larder.redis.format.EntryId;
import java.nio.ByteBuffer;

/** What one operation does to an entry, gathered so that {@code commit.lua} applies it in one step. */
final class Change {
    static final long NO_HOLD = 0;

    private static final byte[] NO_PAYLOAD = {};
    private static final int PACKED_BYTES = 2 + 6 * Long.BYTES;

    /** The numbers are the script's. */
    enum Action {
        KEEP(0),
        SET(1),
        REMOVE(2),
        ACCESS(3),
        RETIME(4);

        private final byte number;

        Action(int number) {
            this.number = (byte) number;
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

    /** Runs once the change is known to have met a value. */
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

    boolean needsRoom() {
        return action == Action.SET && !reserved;
    }

    void addTo(Request request) {
        ByteBuffer packed = ByteBuffer.allocate(PACKED_BYTES)
                .putLong(hold)
                .put(action.number)
                .putLong(life)
                .put((byte) (ownTimeout ? 1 : 0))
                .putLong(version)
                .putLong(written)
                .putLong(lock)
                .putLong(lockLength);
        request.add(packed.array()).add(payload);
    }
}
