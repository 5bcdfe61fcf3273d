package dev.larder.redis.connection;

import dev.larder.internal.store.StoreException;
import io.lettuce.core.RedisCommandExecutionException;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.concurrent.TimeoutException;

/**
 * The errors of talking to a server. They quote neither the client's exceptions nor the server's own words, because
 * both can repeat the URI's user and password, or a key.
 */
public final class Failures {
    private static final String UNKNOWN_OUTCOME = " If the call was a write, it was applied once or not at all.";

    private Failures() {}

    static StoreException malformedUri() {
        return StoreException.failure(
                "has a malformed redis.uri. Write redis://[user:password@]host[:port][/database], rediss:// for TLS,"
                        + " or redis-sentinel://host[:port],...#name, and percent-encode the password.",
                null);
    }

    static StoreException unanswered(String address, Duration timeout) {
        return StoreException.failure(
                "got no answer from Redis at " + address + " within " + timeout.toMillis()
                        + " ms. Check the server, or raise redis.timeout." + UNKNOWN_OUTCOME,
                null);
    }

    static StoreException disconnected(String address) {
        return StoreException.failure(
                "lost its connection to Redis at " + address + ", and connects again on the next call."
                        + UNKNOWN_OUTCOME,
                null);
    }

    static StoreException closed() {
        return StoreException.failure("was closed during the call.", null);
    }

    static StoreException unreachable(String address, Throwable failure) {
        Throwable root = failure;
        while (root.getCause() != null && !root.getCause().equals(root)) {
            root = root.getCause();
        }
        String reason;
        if (root instanceof RedisCommandExecutionException) {
            reason = explain(String.valueOf(root.getMessage()));
        } else if (root instanceof TimeoutException) {
            reason = "it did not answer in time. Check the server, or raise redis.timeout.";
        } else {
            boolean safeToQuote = root instanceof IOException || root instanceof GeneralSecurityException;
            reason = (safeToQuote ? root.toString() : root.getClass().getName()) + ". Check the server and redis.uri.";
        }
        return StoreException.failure("cannot connect to Redis at " + address + ": " + reason, null);
    }

    public static StoreException full() {
        return StoreException.full("is full: Redis has reached its maxmemory and cannot evict. Remove entries, raise"
                + " maxmemory, or set maxmemory-policy to volatile-lru.");
    }

    static StoreException refused(String error) {
        return error.startsWith("OOM")
                ? full()
                : StoreException.failure("was refused by Redis: " + explain(error), null);
    }

    private static String explain(String error) {
        String code = error.split(" ", 2)[0];
        String advice = switch (code) {
            case "NOAUTH", "WRONGPASS" -> "Check the user and the password in redis.uri.";
            case "NOPERM" -> "Allow the user the keys larder:* and the commands that docs/redis.md lists.";
            case "READONLY", "MASTERDOWN" -> "The server is a replica; name its primary or its Sentinels in redis.uri.";
            case "LOADING", "BUSY", "CLUSTERDOWN", "TRYAGAIN", "ASK", "MOVED" ->
                "The server is starting, busy or changing its topology; try again.";
            case "WRONGTYPE" -> "Something else wrote to this cache's keys; destroy the cache.";
            default -> "Check that it is Redis 7 or later, or Valkey, that it has the database, and see its log.";
        };
        return (code.matches("[A-Z]{1,20}") ? code : "an error") + ". " + advice;
    }
}
