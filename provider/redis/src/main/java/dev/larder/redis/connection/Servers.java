package dev.larder.redis.connection;

import dev.larder.RedisSettings;
import dev.larder.RedisSettings.Credentials;
import dev.larder.internal.store.StoreException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import javax.cache.configuration.Factory;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Shares connections and network threads between this JVM's caches, and ends them with the last one. */
public final class Servers {
    /** Keeps sums of timeouts far from overflow. */
    private static final Duration LONGEST_TIMEOUT = Duration.ofDays(1);

    /** Guarded by the class, as is {@link #network}. */
    private static final Map<Identity, Shared> OPEN = new HashMap<>();

    private static @Nullable Network network;

    /** The settings that caches must agree on to share connections. */
    record Identity(
            String uri,
            Duration timeout,
            @Nullable Factory<? extends SSLContext> sslContext,
            @Nullable Factory<Credentials> credentials) {}

    private record Shared(Server server, int users) {}

    private Servers() {}

    /**
     * A server that must be given back to {@link #release}. It may be in an outage, but it has not refused the
     * password, the certificate or the database, and is not too old.
     */
    public static Server acquire(RedisSettings settings) {
        RedisUri uri = RedisUri.parse(settings.uri());
        if (settings.sslContext() != null && !uri.tls()) {
            throw StoreException.failure(
                    "has an SSLContext, but its redis.uri asks for no TLS. Write rediss:// or rediss-sentinel://.",
                    null);
        }
        Duration timeout = settings.timeout().compareTo(LONGEST_TIMEOUT) > 0 ? LONGEST_TIMEOUT : settings.timeout();
        Server server =
                share(new Identity(settings.uri(), timeout, settings.sslContext(), settings.credentials()), uri);
        try {
            server.greet();
            return server;
        } catch (RuntimeException e) {
            release(server);
            throw e;
        }
    }

    private static synchronized Server share(Identity identity, RedisUri uri) {
        if (network == null) {
            network = new Network();
        }
        Shared shared = OPEN.get(identity);
        Server server = shared == null ? new Server(uri, identity, network) : shared.server();
        OPEN.put(identity, new Shared(server, shared == null ? 1 : shared.users() + 1));
        return server;
    }

    public static synchronized void release(Server server) {
        OPEN.replaceAll(
                (identity, shared) -> shared.server().equals(server) ? new Shared(server, shared.users() - 1) : shared);
        if (OPEN.values().removeIf(shared -> shared.users() == 0)) {
            server.close();
        }
        if (OPEN.isEmpty() && network != null) {
            network.shutDown();
            network = null;
        }
    }
}
