package dev.larder.redis.partition;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.larder.internal.store.Lifetimes;
import dev.larder.redis.connection.Script;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.SecureRandom;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** The scripts, each a body behind the shared parts that it needs, and the units in which they count time. */
public final class Scripts {
    /** A full server refuses such a script before it runs. */
    private static final String NEEDS_ROOM = "#!lua\n";

    private static final String RUNS_WHEN_FULL = "#!lua flags=allow-oom\n";

    /** Such a script also runs on a server that refuses all writes, for want of replicas or of a disk. */
    private static final String ONLY_READS = "#!lua flags=no-writes\n";

    private static final String STATE = source("state");
    private static final String RECORD = source("record");
    private static final String ENTRY = RECORD + source("claim") + source("publish") + source("change");

    public static final Script READ = new Script(ONLY_READS + STATE + RECORD + source("read"));
    public static final Script READ_AND_RENEW = onEntries(RUNS_WHEN_FULL, "read");
    public static final Script HOLD = onEntries(RUNS_WHEN_FULL, "hold");
    public static final Script HOLD_IF_ROOM = onEntries(NEEDS_ROOM, "hold");
    public static final Script RENEW_HOLD = onEntries(RUNS_WHEN_FULL, "renew-hold");
    public static final Script COMMIT = commit(RUNS_WHEN_FULL);
    public static final Script COMMIT_IF_ROOM = commit(NEEDS_ROOM);
    public static final Script BEGIN_LOAD = onEntries(NEEDS_ROOM, "begin-load");
    public static final Script RENEW_LOAD = onEntries(RUNS_WHEN_FULL, "renew-load");
    public static final Script DUE = new Script(ONLY_READS + STATE + source("claim") + source("due"));
    public static final Script SWEEP = onEntries(RUNS_WHEN_FULL, "sweep");
    public static final Script CLEAR = onEntries(RUNS_WHEN_FULL, "clear");
    public static final Script EVENTS = onEntries(RUNS_WHEN_FULL, "events");
    public static final Script MARK = onState("mark");
    public static final Script PRUNE = new Script(RUNS_WHEN_FULL + STATE + RECORD + source("prune"));
    public static final Script UNTRACK = onState("untrack");
    public static final Script TAGS = new Script(ONLY_READS + source("tags"));
    public static final Script INVALIDATE = new Script(RUNS_WHEN_FULL + source("invalidate"));

    private static final Set<Script> LEAVING_WORK =
            Set.of(READ_AND_RENEW, HOLD, HOLD_IF_ROOM, COMMIT, COMMIT_IF_ROOM, BEGIN_LOAD);

    public static final long UNCHANGED = -1;
    private static final long FOREVER = -2;

    /**
     * The longest duration. Added to the clock in microseconds, it stays below 2^53, up to which Lua's numbers are
     * exact.
     */
    public static final long CENTURY = TimeUnit.DAYS.toNanos(36_525);

    /** Tokens stay exact in Lua's numbers, and above zero. */
    private static final long TOKEN_BIT = 1L << 52;

    private static final AtomicLong TOKENS = new AtomicLong(new SecureRandom().nextLong());

    private Scripts() {}

    /** A number that no other hold, lock or node has, short of a one in 2^52 chance. */
    public static long newToken() {
        return TOKEN_BIT | (TOKENS.incrementAndGet() & (TOKEN_BIT - 1));
    }

    /** A ttl as the scripts take it. From a century on, it has no end. */
    public static long ttl(long nanos) {
        if (nanos == Lifetimes.UNCHANGED) {
            return UNCHANGED;
        }
        return nanos >= CENTURY ? FOREVER : micros(nanos);
    }

    /** A bound on age as the scripts take it, rounded down. */
    public static long maxAge(long nanos) {
        return nanos >= CENTURY ? FOREVER : TimeUnit.NANOSECONDS.toMicros(nanos);
    }

    public static long ttlInNanos(long ttl) {
        return ttl == FOREVER ? Lifetimes.FOREVER : TimeUnit.MICROSECONDS.toNanos(ttl);
    }

    /** A duration in microseconds, rounded up, and a century at most. */
    public static long micros(long nanos) {
        return (Math.min(nanos, CENTURY) + 999) / 1000;
    }

    /** Whether the script may add to the index or to the claims, which only a sweep empties. */
    static boolean leavesWork(Script script) {
        return LEAVING_WORK.contains(script);
    }

    private static Script onState(String body) {
        return new Script(RUNS_WHEN_FULL + STATE + source(body));
    }

    private static Script onEntries(String flags, String body) {
        return new Script(flags + STATE + ENTRY + source(body));
    }

    private static Script commit(String flags) {
        return new Script(flags + STATE + source("commit-start") + ENTRY + source("commit"));
    }

    private static String source(String name) {
        try (InputStream input = Objects.requireNonNull(Scripts.class.getResourceAsStream(name + ".lua"), name)) {
            return new String(input.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
