package dev.larder.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.larder.internal.store.Lifetimes;
import dev.larder.redis.connection.Script;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/** The scripts, each of them {@code state.lua}, {@code record.lua} and a body, and the units in which they count time. */
final class Scripts {
    /** A full server refuses such a script before it runs. */
    private static final String NEEDS_ROOM = "#!lua\n";

    private static final String RUNS_WHEN_FULL = "#!lua flags=allow-oom\n";
    private static final String STATE = source("state");
    private static final String RECORD = source("record");

    static final Script READ = script(RUNS_WHEN_FULL, "read");
    static final Script HOLD = script(RUNS_WHEN_FULL, "hold");
    static final Script RENEW = script(RUNS_WHEN_FULL, "renew");
    static final Script COMMIT = commit(RUNS_WHEN_FULL);
    static final Script COMMIT_IF_ROOM = commit(NEEDS_ROOM);
    static final Script CHECK_ROOM = new Script(NEEDS_ROOM + "return 0");
    static final Script BEGIN_LOAD = script(NEEDS_ROOM, "begin-load");
    static final Script MARK = script(RUNS_WHEN_FULL, "mark");
    static final Script DUE = script(RUNS_WHEN_FULL, "due");
    static final Script SWEEP = script(RUNS_WHEN_FULL, "sweep");
    static final Script PRUNE = script(RUNS_WHEN_FULL, "prune");
    static final Script CLEAR = script(RUNS_WHEN_FULL, "clear");
    static final Script EVENTS = script(RUNS_WHEN_FULL, "events");

    static final long UNCHANGED = -1;
    private static final long FOREVER = -2;

    /** Lua's numbers are exact up to 2^53, which the clock in microseconds and this must stay under together. */
    private static final long CENTURY = TimeUnit.DAYS.toNanos(36_525);

    private Scripts() {}

    /** A life as the scripts take it. From a century on, it has no end. */
    static long life(long nanos) {
        if (nanos == Lifetimes.UNCHANGED) {
            return UNCHANGED;
        }
        return nanos >= CENTURY ? FOREVER : micros(nanos);
    }

    static long lifeInNanos(long life) {
        return life == FOREVER ? Lifetimes.FOREVER : TimeUnit.MICROSECONDS.toNanos(life);
    }

    /** A duration in microseconds, rounded up, and a century at most. */
    static long micros(long nanos) {
        return (Math.min(nanos, CENTURY) + 999) / 1000;
    }

    private static Script script(String flags, String body) {
        return new Script(flags + STATE + RECORD + source(body));
    }

    private static Script commit(String flags) {
        return new Script(flags + STATE + source("plain-commit") + RECORD + source("commit"));
    }

    private static String source(String name) {
        try (InputStream input = Objects.requireNonNull(Scripts.class.getResourceAsStream(name + ".lua"), name)) {
            return new String(input.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
