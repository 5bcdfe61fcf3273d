package dev.larder.redis.connection;

import dev.larder.internal.store.StoreException;
import dev.larder.internal.support.Causes;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.RedisException;
import io.netty.handler.ssl.NotSslRecordException;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Set;
import javax.net.ssl.SSLHandshakeException;

/**
 * The errors of talking to a server. They quote neither the client's exceptions nor the server's own words, because
 * both can repeat the URI's user and password, or a key.
 *
 * <p>A failure to connect is {@link StoreException#unavailable} if waiting may mend it, and a plain failure if only
 * other settings can.
 */
public final class Failures {
    private static final String UNKNOWN_OUTCOME = " If the call was a write, it was applied once or not at all.";
    private static final String NEEDS_VERSION = "Larder needs Redis 7 or later, or Valkey.";

    /** The errors by which a server says that it can serve no key for now. */
    private static final Set<String> OUT_OF_SERVICE =
            Set.of("CLUSTERDOWN", "LOADING", "BUSY", "READONLY", "MASTERDOWN");

    /** Errors that are temporary too, but during which the server still serves other keys, or reads. */
    private static final Set<String> PASSING = Set.of("NOREPLICAS", "MISCONF", "ASK", "TRYAGAIN", "MOVED");

    private Failures() {}

    static StoreException malformedUri() {
        return StoreException.failure(
                "has a malformed redis.uri. Write redis://[user:password@]host[:port][/database], rediss:// for TLS,"
                        + " or redis-sentinel://host[:port],...#name, and percent-encode the password.",
                null);
    }

    static StoreException silent(Object address, Duration timeout) {
        return StoreException.unavailable(
                "got no answer from Redis at " + address + " within " + timeout.toMillis()
                        + " ms. Check the server, or raise redis.timeout.",
                null);
    }

    static StoreException unanswered(Address address, Duration timeout) {
        return StoreException.unavailable(silent(address, timeout).getMessage() + UNKNOWN_OUTCOME, null);
    }

    static StoreException disconnected(Address address) {
        return StoreException.unavailable(
                "lost its connection to Redis at " + address + ", and connects again." + UNKNOWN_OUTCOME, null);
    }

    static StoreException closed() {
        return StoreException.failure("was closed during the call.", null);
    }

    /** What a call throws during an outage, whatever began that. */
    static StoreException during(Throwable outage) {
        return StoreException.unavailable(String.valueOf(outage.getMessage()), null);
    }

    static StoreException misconfigured(Object address, String reason) {
        return StoreException.failure(cannotConnect(address) + reason, null);
    }

    static StoreException tooOld(Address address, String version) {
        return misconfigured(address, "it is version " + version + ", and " + NEEDS_VERSION);
    }

    static StoreException replica(Address address) {
        return outOfService(address, "READONLY");
    }

    static StoreException unreachable(Object address, Throwable failure) {
        StoreException explained = Causes.find(failure, StoreException.class);
        if (explained != null) {
            return explained;
        }
        RedisCommandExecutionException refusal = Causes.find(failure, RedisCommandExecutionException.class);
        if (refusal != null) {
            return refusedLogin(address, String.valueOf(refusal.getMessage()));
        }
        if (Causes.find(failure, NotSslRecordException.class) != null) {
            return misconfigured(address, "it does not speak TLS. Check the scheme and the port in redis.uri.");
        }
        Throwable root = Causes.root(failure);
        boolean safeToQuote = root instanceof IOException || root instanceof GeneralSecurityException;
        String reason = safeToQuote ? root.toString() : root.getClass().getName();
        if (Causes.find(failure, SSLHandshakeException.class) != null) {
            return misconfigured(
                    address,
                    reason + ". Check the server's certificate and name, and give the client's own through"
                            + " javax.net.ssl.keyStore or withSslContext.");
        }
        String advice = root instanceof RedisException
                ? "it closed the connection. Check the server, and whether it needs rediss://."
                : reason + ". Check the server and redis.uri.";
        return StoreException.unavailable(cannotConnect(address) + advice, null);
    }

    static boolean isWrongLogin(Throwable failure) {
        RedisCommandExecutionException refusal = Causes.find(failure, RedisCommandExecutionException.class);
        return refusal != null && codeOf(String.valueOf(refusal.getMessage())).matches("NOAUTH|WRONGPASS");
    }

    static StoreException refusedLogin(Object address, String error) {
        if (error.startsWith("ERR max number of clients")) {
            return StoreException.unavailable(
                    cannotConnect(address) + "it has too many clients. Raise maxclients.", null);
        }
        if (error.startsWith("ERR unknown command") || error.startsWith("NOPROTO")) {
            return misconfigured(address, "it is of a version that does not know RESP3, and " + NEEDS_VERSION);
        }
        return meansOutage(error) ? outOfService(address, error) : misconfigured(address, explain(error));
    }

    private static String cannotConnect(Object address) {
        return "cannot connect to Redis at " + address + ": ";
    }

    /** A slot that nobody serves is no outage of the server that says so. */
    static boolean meansOutage(String error) {
        return OUT_OF_SERVICE.contains(codeOf(error)) && !error.startsWith("CLUSTERDOWN Hash slot");
    }

    static StoreException outOfService(Object address, String error) {
        return StoreException.unavailable("was refused by Redis at " + address + ": " + explain(error), null);
    }

    public static StoreException full() {
        return StoreException.full("is full: Redis has reached its maxmemory and cannot evict. Remove entries, raise"
                + " maxmemory, or set maxmemory-policy to volatile-lru.");
    }

    static StoreException refused(String error) {
        String code = codeOf(error);
        if (code.equals("OOM")) {
            return full();
        }
        String predicate = "was refused by Redis: " + explain(error);
        return OUT_OF_SERVICE.contains(code) || PASSING.contains(code)
                ? StoreException.unavailable(predicate, null)
                : StoreException.failure(predicate, null);
    }

    private static String codeOf(String error) {
        return error.split(" ", 2)[0];
    }

    private static String explain(String error) {
        String code = codeOf(error);
        String advice = switch (code) {
            case "NOAUTH", "WRONGPASS" -> "Check the user and the password in redis.uri, or the credentials given.";
            case "NOPERM" -> "Allow the user the keys larder:* and the commands that docs/redis-servers.md lists.";
            case "DENIED" -> "The server is in protected mode; give it a password.";
            case "READONLY", "MASTERDOWN" -> "The server is a replica; name its primary or its Sentinels in redis.uri.";
            case "LOADING" -> "The server is loading its data; try again.";
            case "BUSY" -> "The server is running a long script; try again.";
            case "CLUSTERDOWN" -> "The cluster lacks a primary, or this server is cut off from it; check the cluster.";
            case "TRYAGAIN", "ASK", "MOVED" -> "The key's slot is moving to another server; try again.";
            case "NOREPLICAS" -> "The server has fewer replicas than its min-replicas-to-write; check them.";
            case "MISCONF" -> "The server cannot save to its disk, and takes no writes; see its log.";
            case "WRONGTYPE" -> "Something else wrote to this cache's keys; destroy the cache.";
            default -> "Check that the server has the database that redis.uri names, and see its log.";
        };
        return (code.matches("[A-Z]{1,20}") ? code : "an error") + ". " + advice;
    }
}
