package dev.larder.redis.connection;

import io.lettuce.core.RedisChannelHandler;
import io.lettuce.core.RedisConnectionStateListener;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.push.PushMessage;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.protocol.AsyncCommand;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * One connection, for as long as it lasts. It never reconnects, so no command is ever replayed, and whatever was read
 * through it stays tracked until the watcher is told that it has ended.
 */
final class Link implements RedisConnectionStateListener {
    private final StatefulRedisConnection<byte[], byte[]> connection;
    private final Watcher watcher;
    private final AtomicBoolean ended = new AtomicBoolean();

    private Link(StatefulRedisConnection<byte[], byte[]> connection, Watcher watcher) {
        this.connection = connection;
        this.watcher = watcher;
    }

    static Link over(StatefulRedisConnection<byte[], byte[]> connection, Watcher watcher) {
        Link link = new Link(connection, watcher);
        connection.addListener(link);
        connection.addListener(link::onPush);
        return link;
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

    @SuppressWarnings("FutureReturnValueIgnored") // This may run on the thread that has to finish the closing.
    void end() {
        // Lettuce warns of a second close, and the client's shutdown may have been the first.
        if (ended.compareAndSet(false, true) && !((RedisChannelHandler<?, ?>) connection).isClosed()) {
            connection.closeAsync();
        }
        // Also when another thread ended it first: that one may not have told the watcher yet.
        watcher.lostTrack();
    }

    @Override
    public void onRedisDisconnected(RedisChannelHandler<?, ?> handler) {
        end();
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
