package dev.larder.redis;

import dev.larder.internal.store.Slot;
import dev.larder.internal.store.StoreException;
import dev.larder.redis.connection.Call;
import dev.larder.redis.connection.Reply;
import dev.larder.redis.connection.Request;
import dev.larder.redis.format.EntryId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Takes changes to the server, and deals with what comes of each. The changes of one list share a partition. */
final class Commits {
    private static final long HOLD_LOST = 0;
    private static final long HELD_BY_ANOTHER = 1;
    private static final long HAD_VALUE = 3;

    private final RedisStore store;
    private final Partitions partitions;
    private final boolean writesThrough;

    Commits(RedisStore store, boolean writesThrough) {
        this.store = store;
        this.partitions = store.partitions;
        this.writesThrough = writesThrough;
    }

    /** Gives whether there was a value. */
    boolean apply(Change change) {
        List<Change> changes = List.of(change);
        return finish(change, receive(changes, () -> partitions.call(partitions.of(change.id), request(changes))), 0);
    }

    /** Sends the changes, and gives what waits for them. */
    Runnable send(List<Change> changes) {
        Call call = partitions.send(partitions.of(changes.get(0).id), request(changes));
        return () -> {
            Reply reply = receive(changes, () -> Partitions.checked(call.await()));
            for (int i = 0; i < changes.size(); i++) {
                finish(changes.get(i), reply, i);
            }
        };
    }

    /** No one waits for this: the link keeps it ahead of this node's next request, and a hold lapses in any case. */
    void release(EntryId id, long hold) {
        if (hold != Change.NO_HOLD) {
            Change nothing = new Change(id);
            nothing.hold = hold;
            partitions.sendAndForget(partitions.of(id), request(List.of(nothing)));
        }
    }

    private Request request(List<Change> changes) {
        List<EntryId> ids = new ArrayList<>(changes.size());
        boolean needsRoom = false;
        for (Change change : changes) {
            ids.add(change.id);
            needsRoom |= change.needsRoom();
        }
        Request request = partitions.script(
                needsRoom ? Scripts.COMMIT_IF_ROOM : Scripts.COMMIT, partitions.of(ids.get(0)), ids, store.node);
        changes.forEach(change -> change.addTo(request));
        return request;
    }

    private Reply receive(List<Change> changes, Supplier<Reply> answer) {
        try {
            Reply reply = answer.get();
            EventFeed feed = store.feed();
            int outcomes = changes.size();
            if (feed != null && reply.size() > outcomes) {
                feed.skipOwn(partitions.of(changes.get(0).id), reply.number(outcomes), reply.number(outcomes + 1));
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

    private boolean finish(Change change, Reply reply, int index) {
        long outcome = reply.number(index);
        if (outcome == HELD_BY_ANOTHER) {
            return applyAfterWaiting(change);
        }
        if (outcome == HOLD_LOST) {
            throw lostHold(change);
        }
        if (outcome == HAD_VALUE) {
            change.ifPresent.run();
        }
        return outcome == HAD_VALUE;
    }

    /** The key's lock in this JVM comes first, since it notices a thread that would wait for itself. */
    private boolean applyAfterWaiting(Change change) {
        try (Slot keyLock = store.keyLocks.hold(change.id)) {
            keyLock.beforeUserCode();
            change.hold = Holds.newToken();
            store.holds.take(change.id, change.hold);
            store.holds.forget(change.hold);
            return apply(change);
        }
    }

    private StoreException lostHold(Change change) {
        String lost = "lost its hold on a key during the call, because this JVM was paused or Redis lost data. ";
        if (writesThrough && (change.action == Change.Action.SET || change.action == Change.Action.REMOVE)) {
            // The writer has run, so the entry may no longer be what the source has.
            partitions.call(partitions.of(change.id), request(List.of(Change.removal(change.id))));
            store.endLocalCopy(change.id);
            noteUnheardChange();
            return StoreException.failure(lost + "Its writer may have run, so the entry was dropped.", null);
        }
        return StoreException.failure(lost + "Nothing was changed; call again.", null);
    }
}
