package dev.larder.redis;

import dev.larder.internal.store.StoreException;
import dev.larder.redis.connection.Call;
import dev.larder.redis.connection.Reply;
import dev.larder.redis.connection.Request;
import dev.larder.redis.format.EntryId;
import java.security.SecureRandom;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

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

    private record Held(EntryId id, long since) {}

    private final Partitions partitions;
    private final long length;
    private final Map<Long, Held> held = new ConcurrentHashMap<>();

    Holds(Partitions partitions) {
        this.partitions = partitions;
        this.length = Math.max(SHORTEST, partitions.server.timeout().toNanos());
    }

    /** A number that no other hold, lock or node has, short of a one in 2^52 chance. */
    static long newToken() {
        return TOKEN_BIT | (TOKENS.incrementAndGet() & (TOKEN_BIT - 1));
    }

    long renewalPeriod() {
        return length / RENEWALS_PER_LENGTH;
    }

    /** Asks for the key once. Give the reply to {@link #granted}. */
    Call ask(EntryId id, long token) {
        return partitions.send(partitions.of(id), request(id, token));
    }

    boolean granted(EntryId id, long token, Reply reply) {
        boolean granted = Partitions.checked(reply).number(0) == 1;
        if (granted) {
            held.put(token, new Held(id, System.nanoTime()));
        }
        return granted;
    }

    /** Waits for the key, and gives the reply that granted it. */
    Reply take(EntryId id, long token) {
        long started = System.nanoTime();
        for (long pause = FIRST_PAUSE; ; pause = Math.min(LONGEST_PAUSE, pause * 2)) {
            Reply reply = partitions.call(partitions.of(id), request(id, token));
            if (granted(id, token, reply)) {
                return reply;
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

    /** Stops renewing. */
    void forget(long token) {
        held.remove(token);
    }

    /** Never waits, so that no slow server can make another's holds lapse. */
    void renewAll() {
        long now = System.nanoTime();
        held.forEach((token, hold) -> {
            if (now - hold.since() > renewalPeriod() / 2) {
                int partition = partitions.of(hold.id());
                partitions.sendAndForget(
                        partition,
                        partitions.script(Scripts.RENEW, partition, List.of(hold.id()), token, Scripts.micros(length)));
            }
        });
    }

    private Request request(EntryId id, long token) {
        return partitions.script(Scripts.HOLD, partitions.of(id), List.of(id), token, Scripts.micros(length));
    }
}
