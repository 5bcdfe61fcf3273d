package dev.larder.redis.connection;

import io.lettuce.core.RedisURI;
import io.lettuce.core.metrics.CommandLatencyRecorder;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.NettyCustomizer;
import io.netty.channel.Channel;
import io.netty.handler.flush.FlushConsolidationHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Shares connections and network threads between this JVM's caches, and ends them with the last one. */
public final class Servers {
    /** Keeps sums of timeouts far from overflow. */
    private static final Duration LONGEST_TIMEOUT = Duration.ofDays(1);

    private static final long SHUTDOWN_NANOS = TimeUnit.SECONDS.toNanos(5);

    /** Guarded by the class, as is {@link #resources}. */
    private static final Map<Identity, Shared> OPEN = new HashMap<>();

    private static @Nullable ClientResources resources;

    private record Identity(String uri, Duration timeout, boolean tracking) {}

    private record Shared(Server server, int users) {}

    private Servers() {}

    /**
     * A server that has answered, which must be given back to {@link #release}.
     *
     * @param tracking whether to ask it to push the changes of keys that were read
     */
    public static Server acquire(String uri, Duration timeout, boolean tracking) {
        Duration bounded = timeout.compareTo(LONGEST_TIMEOUT) > 0 ? LONGEST_TIMEOUT : timeout;
        Server server = share(new Identity(uri, bounded, tracking), Uris.parse(uri));
        try {
            server.greet();
            return server;
        } catch (RuntimeException e) {
            release(server);
            throw e;
        }
    }

    private static synchronized Server share(Identity identity, List<RedisURI> seeds) {
        if (resources == null) {
            resources = createResources();
        }
        Shared shared = OPEN.get(identity);
        Server server = shared == null
                ? new Server(seeds, identity.timeout(), identity.tracking(), resources)
                : shared.server();
        OPEN.put(identity, new Shared(server, shared == null ? 1 : shared.users() + 1));
        return server;
    }

    public static synchronized void release(Server server) {
        OPEN.replaceAll(
                (identity, shared) -> shared.server().equals(server) ? new Shared(server, shared.users() - 1) : shared);
        if (OPEN.values().removeIf(shared -> shared.users() == 0)) {
            awaitShutdown(server.close());
        }
        if (OPEN.isEmpty() && resources != null) {
            awaitShutdown(resources.shutdown(0, 1, TimeUnit.SECONDS));
            resources = null;
        }
    }

    private static void awaitShutdown(Future<?> shutdown) {
        try {
            Futures.await(shutdown, System.nanoTime() + SHUTDOWN_NANOS);
        } catch (ExecutionException | TimeoutException e) {
            System.getLogger("dev.larder").log(Level.DEBUG, "The Redis client did not shut down cleanly", e);
        }
    }

    private static ClientResources createResources() {
        return ClientResources.builder()
                .threadFactoryProvider(Servers::daemonThreads)
                .commandLatencyRecorder(CommandLatencyRecorder.disabled())
                .nettyCustomizer(new NettyCustomizer() {
                    /** Commands that several threads send at about the same time leave in one system call. */
                    @Override
                    public void afterChannelInitialized(Channel channel) {
                        channel.pipeline()
                                .addFirst(new FlushConsolidationHandler(
                                        FlushConsolidationHandler.DEFAULT_EXPLICIT_FLUSH_AFTER_FLUSHES, true));
                    }
                })
                .build();
    }

    /** The threads outlive the cache that started them, so they must not keep its class loader. */
    private static ThreadFactory daemonThreads(String poolName) {
        ThreadFactory factory = new DefaultThreadFactory("larder-redis-" + poolName, true);
        return task -> {
            Thread thread = factory.newThread(task);
            thread.setContextClassLoader(Servers.class.getClassLoader());
            return thread;
        };
    }
}
