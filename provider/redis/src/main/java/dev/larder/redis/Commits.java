package dev.larder.redis;

import dev.larder.internal.encoding.EntryId;
import dev.larder.internal.store.Slot;
import dev.larder.internal.store.StoreException;
import dev.larder.redis.connection.Call;
import dev.larder.redis.connection.Reply;
import dev.larder.redis.connection.Request;
import dev.larder.redis.connection.Script;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Takes changes to the server, and deals with what comes of each. The changes of one list share a partition and their terms, and are to distinct entries. */
final class Commits {
    private static final long HOLD_LOST = 0;
    private static final long HELD_BY_ANOTHER = 1;
    private static final long REMOVED_VALUE = 3;

    private final RedisStore store;
    private final Partitions partitions;
    private final boolean writesThrough;

    Commits(RedisStore store, boolean writesThrough) {
        this.store = store;
        this.partitions = store.partitions;
        this.writesThrough = writesThrough;
    }

    /** Gives whether it removed a value. */
    boolean apply(Change change) {
        List<Change> changes = List.of(change);
        return finish(changes, receive(changes, () -> call(changes)));
    }

    /** Sends the changes, and gives what waits for them. */
    Runnable send(List<Change> changes) {
        Call call = partitions.send(partitionOf(changes), request(changes));
        return () -> finish(changes, receive(changes, () -> Partitions.checked(call.await())));
    }

    /** No one waits for this: the link keeps it ahead of this node's next request, and a hold lapses in any case. */
    void release(EntryId id, long hold) {
        if (hold != Change.NO_HOLD) {
            Change nothing = new Change(id);
            nothing.hold = hold;
            partitions.sendAndForget(partitions.of(id), request(List.of(nothing)));
        }
    }

    private Reply call(List<Change> changes) {
        return partitions.call(partitionOf(changes), request(changes));
    }

    private int partitionOf(List<Change> changes) {
        return partitions.of(changes.get(0).id);
    }

    private Request request(List<Change> changes) {
        List<EntryId> ids = new ArrayList<>(changes.size());
        changes.forEach(change -> ids.add(change.id));
        Change.Terms terms = changes.get(0).terms();
        Script script = terms.needsRoom() ? Scripts.COMMIT_IF_ROOM : Scripts.COMMIT;
        Request request = partitions.script(script, partitionOf(changes), ids, terms.arguments(store.node));
        if (terms.action() == Change.Action.SET) {
            changes.forEach(change -> request.add(change.payload));
        }
        return request;
    }

    private Reply receive(List<Change> changes, Supplier<Reply> answer) {
        try {
            Reply reply = answer.get();
            EventFeed feed = store.feed();
            int outcomes = changes.size();
            if (feed != null && reply.size() > outcomes) {
                feed.skipOwn(partitionOf(changes), reply.number(outcomes), reply.number(outcomes + 1));
            }
            return reply;
        } catch (StoreException e) {
            changes.forEach(change -> release(change.id, change.hold));
            if (!e.isFull()) {
                noteUnheardChange();
            }
            throw e;
        } finally {
            changes.forEach(change -> store.endLocalCopy(change.id));
        }
    }

    /** The rules publish nothing for a call that fails, and the feed passes over this node's own events. */
    private void noteUnheardChange() {
        EventFeed feed = store.feed();
        if (feed != null) {
            feed.noteMissed();
        }
    }

    /** Gives whether any of the changes removed a value. */
    private boolean finish(List<Change> changes, Reply reply) {
        List<Change> lost = new ArrayList<>();
        boolean removed = false;
        for (int i = 0; i < changes.size(); i++) {
            Change change = changes.get(i);
            long outcome = outcome(reply, i);
            if (outcome == HELD_BY_ANOTHER) {
                removed |= applyAfterWaiting(change);
            } else if (outcome == HOLD_LOST) {
                lost.add(change);
            } else if (outcome == REMOVED_VALUE) {
                change.ifPresent.run();
                removed = true;
            }
        }
        if (!lost.isEmpty()) {
            throw lostHolds(lost);
        }
        return removed;
    }

    /** The key's lock in this JVM comes first, since it notices a thread that would wait for itself. */
    private boolean applyAfterWaiting(Change change) {
        try (Slot keyLock = store.keyLocks.hold(change.id)) {
            keyLock.beforeUserCode();
            change.hold = store.holds.take(change.id).token();
            return apply(change);
        }
    }

    /** Whoever has taken such a key meanwhile may leave it as it is, so this waits for them. */
    private void dropAll(List<Change> removals) {
        Reply reply = call(removals);
        for (int i = 0; i < removals.size(); i++) {
            if (outcome(reply, i) == HELD_BY_ANOTHER) {
                Change removal = removals.get(i);
                removal.hold = store.holds.take(removal.id).token();
                call(List.of(removal));
            }
        }
    }

    private static long outcome(Reply reply, int change) {
        return reply.number(reply.isNumber() ? 0 : change);
    }

    private StoreException lostHolds(List<Change> changes) {
        Change.Action action = changes.get(0).action;
        String lost = "lost its hold on a key during the call, because this JVM was paused or Redis lost data. ";
        if (writesThrough && (action == Change.Action.SET || action == Change.Action.REMOVE)) {
            // The writer has run, so the entry may no longer be what the source has.
            dropAll(changes.stream().map(change -> Change.removal(change.id)).toList());
            changes.forEach(change -> store.endLocalCopy(change.id));
            noteUnheardChange();
            return StoreException.failure(lost + "Its writer may have run, so the entry was dropped.", null);
        }
        return StoreException.failure(lost + "Nothing was changed; call again.", null);
    }
}
