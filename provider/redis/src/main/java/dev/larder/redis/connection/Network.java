package dev.larder.redis.connection;

import dev.larder.RedisSettings.Credentials;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.metrics.CommandLatencyRecorder;
import io.lettuce.core.protocol.ProtocolVersion;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.NettyCustomizer;
import io.lettuce.core.resource.SocketAddressResolver;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.resolver.DefaultAddressResolverGroup;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.lang.System.Logger.Level;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Lettuce and its threads, which all servers share. Only what Lettuce 6.6 already has may be used, since an
 * application's framework chooses the version.
 */
final class Network {
    /** Lettuce's own time-outs count class loading too, so they are left to each connection's {@link Wire}. */
    private static final Duration NEVER = Duration.ofDays(2);

    private static final long SHUTDOWN_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final ClientResources resources = ClientResources.builder()
            .threadFactoryProvider(Network::daemonThreads)
            .commandLatencyRecorder(CommandLatencyRecorder.disabled())
            .addressResolverGroup(DefaultAddressResolverGroup.INSTANCE)
            .socketAddressResolver(new SocketAddressResolver() {
                @Override
                public SocketAddress resolve(RedisURI uri) {
                    return new WiredAddress(((WiredUri) uri).wire);
                }
            })
            .nettyCustomizer(new NettyCustomizer() {
                @Override
                public void afterChannelInitialized(Channel channel) {
                    channel.pipeline().addFirst(new Wiring());
                }
            })
            .build();

    private final RedisClient client = RedisClient.create(resources);

    Network() {
        client.setOptions(ClientOptions.builder()
                .autoReconnect(false)
                .disconnectedBehavior(ClientOptions.DisconnectedBehavior.REJECT_COMMANDS)
                .protocolVersion(ProtocolVersion.RESP3)
                .timeoutOptions(TimeoutOptions.builder().timeoutCommands(false).build())
                .socketOptions(SocketOptions.builder().connectTimeout(NEVER).build())
                .build());
    }

    CompletableFuture<StatefulRedisConnection<byte[], byte[]>> open(
            Wire wire, @Nullable Credentials credentials, int database, @Nullable String clientName) {
        RedisURI uri = new WiredUri(wire);
        uri.setHost(wire.remote.getHostString());
        uri.setPort(wire.remote.getPort());
        uri.setTimeout(NEVER);
        uri.setDatabase(database);
        uri.setClientName(clientName);
        if (credentials != null) {
            uri.applyAuthentication(RedisURI.Builder.redis(uri.getHost())
                    .withAuthentication(
                            userOf(credentials), credentials.password().toCharArray())
                    .build());
        }
        return client.connectAsync(ByteArrayCodec.INSTANCE, uri).toCompletableFuture();
    }

    static String userOf(Credentials credentials) {
        String user = credentials.user();
        return user == null || user.isEmpty() ? "default" : user;
    }

    /** The links are closing already, and the client's own shutdown would warn of closing each a second time. */
    void shutDown() {
        try {
            Futures.await(resources.shutdown(0, 1, TimeUnit.SECONDS), System.nanoTime() + SHUTDOWN_NANOS);
        } catch (ExecutionException | TimeoutException e) {
            System.getLogger("dev.larder").log(Level.DEBUG, "The Redis client did not shut down cleanly", e);
        }
    }

    /** The threads outlive the cache that started them, so they must not keep its class loader. */
    private static ThreadFactory daemonThreads(String poolName) {
        ThreadFactory factory = new DefaultThreadFactory("larder-redis-" + poolName, true);
        return task -> {
            Thread thread = factory.newThread(task);
            thread.setContextClassLoader(Network.class.getClassLoader());
            return thread;
        };
    }

    /**
     * Lettuce takes no {@code SSLContext}, and customizes all of a client's sockets alike. So each wire travels to its
     * socket in the URI, and then in the address.
     */
    @SuppressWarnings("serial")
    private static final class WiredUri extends RedisURI {
        final Wire wire;

        WiredUri(Wire wire) {
            this.wire = wire;
        }
    }

    @SuppressWarnings("serial")
    private static final class WiredAddress extends InetSocketAddress {
        final Wire wire;

        WiredAddress(Wire wire) {
            super(wire.remote.getAddress(), wire.remote.getPort());
            this.wire = wire;
        }
    }

    private static final class Wiring extends ChannelOutboundHandlerAdapter {
        @Override
        @SuppressWarnings("FutureReturnValueIgnored") // It is the promise.
        public void connect(
                ChannelHandlerContext socket, SocketAddress to, SocketAddress from, ChannelPromise promise) {
            Wire wire = ((WiredAddress) to).wire;
            wire.install(socket.pipeline());
            socket.connect(wire.remote, from, promise);
        }
    }
}
