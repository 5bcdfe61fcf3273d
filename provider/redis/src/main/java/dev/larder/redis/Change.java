package dev.larder.redis;

import dev.larder.redis.connection.Request;
import dev.larder.redis.format.EntryId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one operation does to an entry, gathered so that {@code commit.lua} applies it in one step. */
final class Change {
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

    Action action = Action.KEEP;

    /** As {@link Scripts#life} gives it. */
    long life;

    boolean ownTimeout;
    byte @Nullable [] payload;

    /** Whether the server has said that it has room, after which the write must not fail for the lack of it. */
    boolean reserved;

    /** The version and the time of the write; 0 leaves them to the server. */
    long version;

    long written;

    /** The token of a new lock, or 0 to end the running one. */
    long lock = Scripts.UNCHANGED;

    long lockLength;

    static Change removal() {
        Change removal = new Change();
        removal.action = Action.REMOVE;
        return removal;
    }

    boolean isEmpty() {
        return action == Action.KEEP && lock == Scripts.UNCHANGED;
    }

    /** A token of 0 asks the server to apply the change only if no one holds the entry. */
    Request toRequest(Partitions partitions, EntryId id, long token, long node) {
        Request request = partitions.script(
                payload != null && !reserved ? Scripts.COMMIT_IF_ROOM : Scripts.COMMIT,
                partitions.of(id),
                List.of(id),
                token,
                node,
                action.number,
                life,
                ownTimeout ? 1 : 0,
                version,
                written,
                lock,
                lockLength);
        return payload == null ? request : request.add(payload);
    }
}
