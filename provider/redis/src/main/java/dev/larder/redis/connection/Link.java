package dev.larder.redis.connection;

import dev.larder.RedisSettings.Credentials;
import io.lettuce.core.RedisChannelHandler;
import io.lettuce.core.RedisConnectionStateListener;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.push.PushMessage;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.protocol.AsyncCommand;
import io.lettuce.core.protocol.CommandType;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One connection, for as long as it lasts. It never reconnects, so no command is ever replayed, and whatever was read
 * through it stays tracked until the watcher is told that it has ended.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Nothing here may wait: it runs on the thread that does the work.
final class Link implements RedisConnectionStateListener {
    final Address address;

    private final StatefulRedisConnection<byte[], byte[]> connection;
    private final Wire wire;
    private final Watcher watcher;
    private final AtomicBoolean ended = new AtomicBoolean();
    private volatile @Nullable Credentials credentials;
    private volatile boolean cluster;

    /**
     * Whether caches use this link. Only then does its end drop local copies; otherwise each failed probe of a server
     * that is down would drop the copies from all the others.
     */
    private volatile boolean inService;

    private Link(StatefulRedisConnection<byte[], byte[]> connection, Address address, Wire wire, Watcher watcher) {
        this.connection = connection;
        this.address = address;
        this.wire = wire;
        this.watcher = watcher;
    }

    static Link over(
            StatefulRedisConnection<byte[], byte[]> connection,
            Address address,
            Wire wire,
            @Nullable Credentials credentials,
            Watcher watcher) {
        Link link = new Link(connection, address, wire, watcher);
        link.credentials = credentials;
        connection.addListener(link);
        connection.addListener(link::onPush);
        return link;
    }

    void greeted(boolean inCluster) {
        cluster = inCluster;
        wire.loggedIn();
    }

    boolean isCluster() {
        return cluster;
    }

    /** Whether an answer to {@code HELLO} is from a replica that, not being in a cluster, cannot redirect. */
    boolean isReplicaAlone(Reply hello) {
        return !cluster && hello.field("role").equals("replica");
    }

    InetSocketAddress remote() {
        return wire.remote;
    }

    void enterService() {
        inService = true;
    }

    void whenSilent(Runnable action) {
        wire.silence.thenRun(action);
    }

    boolean fellSilent() {
        return wire.silence.isDone();
    }

    boolean isOpen() {
        return !ended.get() && connection.isOpen();
    }

    CompletableFuture<Reply> send(Request request, boolean withSource) {
        AsyncCommand<byte[], byte[], Reply> command = request.toCommand(withSource, this);
        if (ended.get()) {
            command.cancel();
        } else {
            connection.dispatch(command);
        }
        return command;
    }

    /** This link, once its reply to the request has passed the check. If that throws, the link ends. */
    CompletableFuture<Link> checked(Request request, Consumer<Reply> check) {
        return send(request, false).thenAccept(check).thenApply(passed -> this).whenComplete((link, failure) -> {
            if (failure != null) {
                end();
            }
        });
    }

    boolean isLoggedInWith(Credentials current) {
        return current.equals(credentials);
    }

    /** Sends new credentials, and gives whether the server accepted them. If not, the link keeps its login. */
    CompletableFuture<Boolean> logInAgain(Credentials current) {
        return send(Request.of(CommandType.AUTH, Network.userOf(current), current.password()), false)
                .thenApply(reply -> {
                    if (!reply.isError()) {
                        credentials = current;
                    }
                    return !reply.isError();
                });
    }

    /** Drops whatever is unsent or unanswered. */
    void end() {
        // Also when another thread ended it first: that one may not have told the watcher yet.
        boolean first = ended.compareAndSet(false, true);
        if (inService) {
            watcher.lostTrack();
        }
        if (first) {
            wire.abort();
            connection.closeAsync();
        }
    }

    /** Ends a link that nothing depends on any more, after what was sent through it. */
    void close() {
        inService = false;
        if (ended.compareAndSet(false, true)) {
            connection.closeAsync();
        }
    }

    @Override
    public void onRedisDisconnected(RedisChannelHandler<?, ?> handler) {
        if (!ended.get()) {
            end();
        }
    }

    private void onPush(PushMessage message) {
        if (!message.getType().equals("invalidate")) {
            return;
        }
        List<Object> content = message.getContent(ByteArrayCodec.INSTANCE::decodeKey);
        if (content.size() > 1 && content.get(1) instanceof List<?> keys && !keys.isEmpty()) {
            for (Object key : keys) {
                watcher.changed((byte[]) key);
            }
        } else {
            watcher.lostTrack();
        }
    }
}
