package dev.larder.redis.write;

import dev.larder.internal.encoding.EntryId;
import dev.larder.internal.store.Cause;
import dev.larder.internal.store.StoreException;
import dev.larder.internal.store.StoreObserver;
import dev.larder.redis.connection.Call;
import dev.larder.redis.connection.Reply;
import dev.larder.redis.connection.Request;
import dev.larder.redis.connection.Script;
import dev.larder.redis.event.EventFeed;
import dev.larder.redis.partition.Partitions;
import dev.larder.redis.partition.Partitions.Batch;
import dev.larder.redis.partition.Scripts;
import dev.larder.redis.write.Change.Action;
import dev.larder.redis.write.Change.Terms;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes changes to the server, and reports what comes of each. The changes of one list have equal terms and distinct entries. */
final class Commits {
    private static final long HOLD_LOST = 0;
    private static final long HELD_BY_ANOTHER = 1;
    private static final long REMOVED_VALUE = 3;
    private static final long SUPERSEDED = 4;

    /** What became of a change. */
    enum Outcome {
        DONE,
        REMOVED_VALUE,
        /** It has no hold, and has to wait for another's. */
        BLOCKED
    }

    private final Partitions partitions;
    private final Holds holds;
    private final Drops drops;
    private final EventFeed feed;
    private final StoreObserver observer;
    private final Consumer<EntryId> onChange;
    private final long node;

    Commits(
            Partitions partitions,
            Holds holds,
            Drops drops,
            EventFeed feed,
            StoreObserver observer,
            Consumer<EntryId> onChange,
            long node) {
        this.partitions = partitions;
        this.holds = holds;
        this.drops = drops;
        this.feed = feed;
        this.observer = observer;
        this.onChange = onChange;
        this.node = node;
    }

    Terms termsOf(Change change) {
        return change.terms(partitions.of(change.id));
    }

    Outcome apply(Change change) {
        List<Change> one = List.of(change);
        Terms terms = termsOf(change);
        return finish(
                change, outcome(receive(terms, one, () -> partitions.call(terms.partition(), request(terms, one))), 0));
    }

    /**
     * Sends the changes without waiting. The function that it returns waits for the answer, adds any failures to the
     * list that it is given, and returns the changes that another's hold has blocked.
     */
    Function<List<RuntimeException>, List<Change>> send(Terms terms, List<Change> changes) {
        Supplier<Reply> answer = start(terms, changes);
        return failures -> {
            List<Change> blocked = new ArrayList<>();
            Reply reply = receive(terms, changes, answer);
            for (int i = 0; i < changes.size(); i++) {
                try {
                    if (finish(changes.get(i), outcome(reply, i)) == Outcome.BLOCKED) {
                        blocked.add(changes.get(i));
                    }
                } catch (RuntimeException e) {
                    failures.add(e);
                }
            }
            return blocked;
        };
    }

    private Supplier<Reply> start(Terms terms, List<Change> changes) {
        try {
            Call call = partitions.send(terms.partition(), request(terms, changes));
            return () -> Partitions.checked(call.await());
        } catch (StoreException e) {
            return () -> {
                throw e;
            };
        }
    }

    /** No one waits for this: the connection keeps it ahead of this node's next request, and a hold lapses in any case. */
    void sendAndForget(Change change) {
        Terms terms = termsOf(change);
        partitions.sendAndForget(terms.partition(), request(terms, List.of(change)));
    }

    private Request request(Terms terms, List<Change> changes) {
        List<EntryId> ids = new ArrayList<>(changes.size());
        changes.forEach(change -> ids.add(change.id));
        Script script = terms.needsRoom() ? Scripts.COMMIT_IF_ROOM : Scripts.COMMIT;
        Request request = partitions.script(script, new Batch(terms.partition(), ids), terms.arguments(node));
        if (terms.action() == Action.SET) {
            changes.forEach(change -> request.add(change.payload));
        }
        return request;
    }

    private Reply receive(Terms terms, List<Change> changes, Supplier<Reply> answer) {
        try {
            Reply reply = answer.get();
            int outcomes = changes.size();
            if (reply.size() > outcomes) {
                feed.skipOwn(terms.partition(), reply.number(outcomes), reply.number(outcomes + 1));
            }
            return reply;
        } catch (StoreException e) {
            changes.forEach(this::giveUp);
            if (!e.isFull() && changes.get(0).changesValue()) {
                // Nothing is reported for a call that fails, and the feed passes over this node's own events.
                feed.noteMissed();
            }
            throw e;
        } finally {
            for (Change change : changes) {
                if (!change.keepsEntry()) {
                    onChange.accept(change.id);
                }
            }
        }
    }

    /** Frees the key of a change that may not have been applied. If the source may have changed, the value goes too. */
    private void giveUp(Change failed) {
        if (failed.hold != Change.NO_HOLD) {
            Change last = new Change(failed.key, failed.id);
            last.hold = failed.hold;
            last.cause = Cause.WRITE;
            if (failed.changesSource && failed.changesValue()) {
                last.action = Action.REMOVE;
                drops.dropLater(failed.id);
            }
            sendAndForget(last);
        }
    }

    private static long outcome(Reply reply, int change) {
        return reply.number(reply.isNumber() ? 0 : change);
    }

    private Outcome finish(Change change, long outcome) {
        if (outcome == HELD_BY_ANOTHER) {
            return Outcome.BLOCKED;
        }
        if (outcome == SUPERSEDED || (outcome == HOLD_LOST && change.cause == Cause.LOAD)) {
            if (change.newValue != null) {
                report(change.key, change.newValue, null, Cause.SUPERSEDED);
            }
        } else if (outcome == HOLD_LOST) {
            failForLostHold(change);
        } else if (change.changesValue()) {
            boolean wasAbsent = change.action == Action.REMOVE && outcome != REMOVED_VALUE;
            Object old = wasAbsent && change.hold == Change.NO_HOLD ? null : change.oldValue;
            report(change.key, old, change.newValue, Objects.requireNonNull(change.cause));
            return change.action == Action.REMOVE && old != null ? Outcome.REMOVED_VALUE : Outcome.DONE;
        }
        return Outcome.DONE;
    }

    void report(Object key, @Nullable Object oldValue, @Nullable Object newValue, Cause cause) {
        observer.changed(key, oldValue, newValue, StoreObserver.UNWEIGHED, cause);
    }

    private void failForLostHold(Change change) {
        if (change.changesSource && change.changesValue()) {
            drops.dropLater(change.id);
            throw holds.lost("Its writer has run, so the entry was dropped.");
        }
        if (!change.keepsEntry()) {
            throw holds.lostUnchanged();
        }
    }
}
