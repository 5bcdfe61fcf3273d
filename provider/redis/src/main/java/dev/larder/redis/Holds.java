package dev.larder.redis;

import dev.larder.internal.encoding.EntryId;
import dev.larder.internal.store.StoreException;
import dev.larder.redis.Partitions.Batch;
import dev.larder.redis.connection.Call;
import dev.larder.redis.connection.Reply;
import dev.larder.redis.connection.Request;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The short leases by which one operation keeps all other writers from a key. They are renewed for as long as this JVM
 * runs, and lapse if it does not. They have nothing to do with users' locks.
 */
final class Holds {
    private static final long SHORTEST = TimeUnit.SECONDS.toNanos(2);
    private static final int RENEWALS_PER_LENGTH = 4;

    /** No node can see that waits on several nodes form a cycle, so every wait ends after this many lengths. */
    private static final int LENGTHS_TO_WAIT = 15;

    private static final long FIRST_PAUSE = TimeUnit.MICROSECONDS.toNanos(200);
    private static final long LONGEST_PAUSE = TimeUnit.MILLISECONDS.toNanos(10);

    /** Tokens stay exact in Lua's numbers, and above zero. */
    private static final long TOKEN_BIT = 1L << 52;

    private static final AtomicLong TOKENS = new AtomicLong(new SecureRandom().nextLong());

    private static final int FIRST_GRANT = 2;
    private static final int FIELDS_PER_GRANT = 4;

    /** A hold, and its entry as the server had it then. The entry's record is null if it has no value. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Grant(
            long token,
            byte @Nullable [] record,
            long version,
            long lock,
            boolean needsNewLife,
            long serverTime,
            long lastEvent) {}

    /** The keys of a bulk call share a token. */
    private record Held(EntryId id, long token) {}

    private final Partitions partitions;
    private final long length;

    /** The {@link System#nanoTime} at which each was granted. */
    private final Map<Held, Long> held = new ConcurrentHashMap<>();

    Holds(Partitions partitions) {
        this.partitions = partitions;
        this.length = Math.max(SHORTEST, partitions.server.timeout().toNanos());
    }

    /** A number that no other operation, lock or node has, short of a one in 2^52 chance. */
    static long newToken() {
        return TOKEN_BIT | (TOKENS.incrementAndGet() & (TOKEN_BIT - 1));
    }

    long renewalPeriod() {
        return length / RENEWALS_PER_LENGTH;
    }

    /** Asks once for the keys, and gives what waits for the grants: those up to the first key that another holds. */
    Supplier<List<Grant>> ask(Batch batch, long token) {
        Call call = partitions.send(batch.partition(), request(batch, token));
        return () -> grantsIn(Partitions.checked(call.await()), token);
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

    /** Waits for the key. */
    Grant take(EntryId id) {
        Batch batch = new Batch(partitions.of(id), List.of(id));
        long token = newToken();
        long started = System.nanoTime();
        for (long pause = FIRST_PAUSE; ; pause = Math.min(LONGEST_PAUSE, pause * 2)) {
            List<Grant> grants = grantsIn(partitions.call(batch.partition(), request(batch, token)), token);
            if (!grants.isEmpty()) {
                return grants.get(0);
            }
            if (System.nanoTime() - started > length * LENGTHS_TO_WAIT) {
                throw StoreException.failure(
                        "waited " + TimeUnit.NANOSECONDS.toSeconds(length * LENGTHS_TO_WAIT) + " s for a key that an"
                                + " entry processor or a writer holds on another node. Shorten that code, take keys in"
                                + " one order, or raise redis.timeout.",
                        null);
            }
            pause(ThreadLocalRandom.current().nextLong(pause / 2, pause));
        }
    }

    static void pause(long nanos) {
        LockSupport.parkNanos(nanos);
        if (Thread.currentThread().isInterrupted()) {
            throw StoreException.failure("was interrupted while it waited for a key.", null);
        }
    }

    boolean hasAny() {
        return !held.isEmpty();
    }

    /** Renews the hold until {@link #forget}. */
    void keep(EntryId id, long token) {
        held.put(new Held(id, token), System.nanoTime());
    }

    void forget(EntryId id, long token) {
        held.remove(new Held(id, token));
    }

    /** Never waits, so that no slow server can make another's holds lapse. */
    void renewAll() {
        long now = System.nanoTime();
        held.forEach((hold, since) -> {
            if (now - since > renewalPeriod() / 2) {
                int partition = partitions.of(hold.id());
                partitions.sendAndForget(
                        partition,
                        partitions.script(
                                Scripts.RENEW, partition, List.of(hold.id()), hold.token(), Scripts.micros(length)));
            }
        });
    }

    private Request request(Batch batch, long token) {
        return partitions.script(Scripts.HOLD, batch.partition(), batch.ids(), token, Scripts.micros(length));
    }
}
