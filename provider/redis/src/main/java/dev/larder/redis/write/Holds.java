package dev.larder.redis.write;

import dev.larder.internal.concurrent.Waits;
import dev.larder.internal.store.StoreException;
import dev.larder.redis.connection.Call;
import dev.larder.redis.connection.Reply;
import dev.larder.redis.connection.Request;
import dev.larder.redis.partition.Partitions;
import dev.larder.redis.partition.Partitions.Batch;
import dev.larder.redis.partition.Scripts;
import dev.larder.redis.write.Renewals.Renewal;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Holds: the short locks on the server by which one operation keeps all other writers from a key. They are renewed for
 * as long as this JVM runs, and lapse if it does not. They have nothing to do with users' locks.
 */
public final class Holds {
    private static final long SHORTEST = TimeUnit.SECONDS.toNanos(2);

    /** A bulk call's holds are longer by this for each key, so that renewing them takes a small share of the time. */
    static final long LENGTH_PER_KEY = TimeUnit.MICROSECONDS.toNanos(500);

    /** No node can see that waits on several nodes form a cycle, so every wait ends after this many lengths. */
    private static final int LENGTHS_TO_WAIT = 15;

    private static final int LENGTHS_OF_A_BULK_CALL = 10;

    private static final long FIRST_PAUSE = TimeUnit.MICROSECONDS.toNanos(200);
    private static final long LONGEST_PAUSE = TimeUnit.MILLISECONDS.toNanos(5);

    /**
     * A key that is reserved for a waiter lies unused until its next try, so only one that has waited this long may
     * reserve it.
     */
    private static final long QUEUES_AFTER = TimeUnit.MILLISECONDS.toNanos(10);

    private static final long CAUTION = TimeUnit.MINUTES.toNanos(10);

    private static final int FIRST_GRANT = 2;
    private static final int FIELDS_PER_GRANT = 4;

    /** What an operation needs of its hold, beyond keeping others out. */
    record Needs(boolean room, boolean changesSource) {
        static final Needs NOTHING = new Needs(false, false);

        boolean covers(Needs other) {
            return (room || !other.room) && (changesSource || !other.changesSource);
        }

        Needs and(Needs other) {
            return new Needs(room || other.room, changesSource || other.changesSource);
        }
    }

    /** A hold, and its entry as the server had it then. The record is null if there is no value, or on a second request. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Grant(
            long token,
            byte @Nullable [] record,
            long version,
            long lock,
            boolean needsNewTtl,
            long serverTime,
            long lastEvent) {}

    private final Partitions partitions;
    private final Renewals renewals;
    private final long length;
    private volatile long inRecordsUntil = System.nanoTime();

    Holds(Partitions partitions, Renewals renewals) {
        this.partitions = partitions;
        this.renewals = renewals;
        this.length = Math.max(SHORTEST, partitions.server().timeout().toNanos());
    }

    /** The length of each hold of an operation on so many keys. */
    long lengthFor(int keys) {
        return Math.min(length + (keys - 1) * LENGTH_PER_KEY, length * LENGTHS_OF_A_BULK_CALL);
    }

    /**
     * Asks once for the keys, and gives what waits for the grants: those up to the first key that it cannot have.
     *
     * @param again whether the token has the keys already, so that finding one free means that its hold was lost
     */
    Supplier<List<Grant>> ask(Batch batch, long token, long holdLength, Needs needs, boolean again) {
        Call call = partitions.send(batch.partition(), request(batch, token, holdLength, needs, again, false));
        return () -> grantsIn(Partitions.checked(call.await()), token);
    }

    /** Waits for one key. */
    Grant take(Batch one, long token, long holdLength, Needs needs) {
        long started = System.nanoTime();
        long waited = 0;
        for (long pause = FIRST_PAUSE; ; pause = Math.min(LONGEST_PAUSE, pause * 2)) {
            Request request = request(one, token, holdLength, needs, false, waited > QUEUES_AFTER);
            List<Grant> grants = grantsIn(partitions.call(one.partition(), request), token);
            if (!grants.isEmpty()) {
                return grants.get(0);
            }
            waited = System.nanoTime() - started;
            if (waited > length * LENGTHS_TO_WAIT) {
                throw StoreException.failure(
                        "waited " + TimeUnit.NANOSECONDS.toSeconds(length * LENGTHS_TO_WAIT) + " s for a key that an"
                                + " entry processor or a writer holds on another node. Shorten that code, take keys in"
                                + " one order, or raise redis.timeout.",
                        null);
            }
            pause(ThreadLocalRandom.current().nextLong(pause / 2, pause));
        }
    }

    Renewal keep(Batch batch, long token, long holdLength) {
        return renewals.start(Scripts.RENEW_HOLD, batch, token, holdLength, Long.MAX_VALUE);
    }

    public static void pause(long nanos) {
        Waits.awaitQuietly(Thread.currentThread(), () -> false, nanos);
        if (Thread.currentThread().isInterrupted()) {
            throw StoreException.failure("was interrupted while it waited for a key.", new InterruptedException());
        }
    }

    /**
     * The error for a lost hold. A node of the first release may be the cause, since it does not see holds in claims.
     * So for a while this node puts all its holds in the records.
     */
    StoreException lost(String result) {
        inRecordsUntil = System.nanoTime() + CAUTION;
        return StoreException.failure(
                "lost its hold on a key, the short lock that keeps other nodes from writing it during a call."
                        + " This JVM was paused, Redis lost data, or an older release wrote the key. " + result,
                null);
    }

    StoreException lostUnchanged() {
        return lost("Nothing was changed; call again.");
    }

    private Request request(Batch batch, long token, long holdLength, Needs needs, boolean again, boolean queues) {
        return partitions.script(
                needs.room() ? Scripts.HOLD_IF_ROOM : Scripts.HOLD,
                batch,
                token,
                Scripts.micros(holdLength),
                again ? 1 : 0,
                needs.changesSource() ? 1 : 0,
                queues ? 1 : 0,
                System.nanoTime() - inRecordsUntil < 0 ? 1 : 0);
    }

    private static List<Grant> grantsIn(Reply reply, long token) {
        List<Grant> grants = new ArrayList<>();
        for (int i = FIRST_GRANT; i < reply.size(); i += FIELDS_PER_GRANT) {
            grants.add(new Grant(
                    token,
                    reply.bytesOrNull(i),
                    reply.number(i + 1),
                    reply.number(i + 2),
                    reply.number(i + 3) != 0,
                    reply.number(0),
                    reply.number(1)));
        }
        return grants;
    }
}
