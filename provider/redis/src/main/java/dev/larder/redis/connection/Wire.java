package dev.larder.redis.connection;

import dev.larder.internal.support.Causes;
import io.lettuce.core.RedisCommandExecutionException;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.ChannelPromise;
import io.netty.handler.flush.FlushConsolidationHandler;
import io.netty.handler.ssl.SslHandler;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/**
 * The socket under a {@link Link}: its TLS, and a watch for a server that has fallen silent.
 *
 * <p>The watch runs on the socket's own thread, from when bytes leave until bytes come back. So it counts only the time
 * spent waiting for the server, and not what this JVM takes to load classes or check certificates.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Netty reports a failed socket through the pipeline.
final class Wire extends ChannelDuplexHandler {
    final InetSocketAddress remote;

    /** Completes before the socket is closed for its silence. */
    final CompletableFuture<@Nullable Void> silence = new CompletableFuture<>();

    private final @Nullable SSLEngine tls;
    private final long timeout;
    private volatile @Nullable ChannelHandlerContext context;
    private volatile @Nullable Throwable failure;

    /** Until the login has ended, the server counts as owing an answer even when no request is out. */
    private volatile boolean loggedIn;

    // Used by the socket's thread alone.
    private boolean waiting;
    private long waitingSince;
    private @Nullable Future<?> check;

    Wire(InetSocketAddress remote, @Nullable SSLEngine tls, Duration timeout) {
        this.remote = remote;
        this.tls = tls;
        this.timeout = timeout.toNanos();
    }

    /** Goes between the socket and Lettuce's handlers. */
    void install(ChannelPipeline pipeline) {
        // Commands that several threads send at about the same time leave in one system call.
        pipeline.addFirst(
                new FlushConsolidationHandler(FlushConsolidationHandler.DEFAULT_EXPLICIT_FLUSH_AFTER_FLUSHES, true));
        pipeline.addFirst(new ChannelInboundHandlerAdapter() {
            /** Lettuce would log it, once for each probe of an outage. */
            @Override
            public void exceptionCaught(ChannelHandlerContext unused, Throwable cause) {
                note(cause);
                abort();
            }
        });
        if (tls != null) {
            SslHandler handler = new SslHandler(tls);
            handler.setHandshakeTimeoutMillis(0);
            handler.handshakeFuture().addListener(handshake -> note(handshake.cause()));
            pipeline.addFirst(handler);
        }
        pipeline.addFirst(this);
    }

    private void note(@Nullable Throwable cause) {
        if (failure == null && !(cause instanceof ClosedChannelException)) {
            failure = cause;
        }
    }

    /** Why the socket failed, where Lettuce saw no more than that it closed. */
    Throwable explain(Throwable seenByLettuce) {
        boolean refused = Causes.find(seenByLettuce, RedisCommandExecutionException.class) != null;
        return refused ? seenByLettuce : Objects.requireNonNullElse(failure, seenByLettuce);
    }

    void loggedIn() {
        loggedIn = true;
        inLoop(unused -> waiting = false);
    }

    /** Closes with a reset, so that the system does not go on to deliver a write that its caller was told has failed. */
    void abort() {
        inLoop(socket -> {
            if (socket.channel().isActive()) {
                socket.channel().config().setOption(ChannelOption.SO_LINGER, 0);
            }
            socket.close();
        });
    }

    private void inLoop(Consumer<ChannelHandlerContext> action) {
        ChannelHandlerContext socket = context;
        if (socket != null && socket.executor().inEventLoop()) {
            action.accept(socket);
        } else if (socket != null && socket.channel().isOpen()) {
            socket.executor().execute(() -> action.accept(socket));
        }
    }

    @Override
    public void connect(ChannelHandlerContext socket, SocketAddress to, SocketAddress from, ChannelPromise promise) {
        context = socket;
        socket.channel().closeFuture().addListener(closed -> {
            if (check != null) {
                check.cancel(false);
            }
        });
        socket.connect(to, from, promise);
        startWaiting(socket);
    }

    @Override
    public void write(ChannelHandlerContext socket, Object message, ChannelPromise promise) {
        if (!waiting || !loggedIn) {
            startWaiting(socket);
        }
        socket.write(message, promise);
    }

    @Override
    public void channelRead(ChannelHandlerContext socket, Object message) {
        waiting = false;
        socket.fireChannelRead(message);
        if (!loggedIn) {
            startWaiting(socket);
        }
    }

    private void startWaiting(ChannelHandlerContext socket) {
        waiting = true;
        waitingSince = System.nanoTime();
        if (check == null) {
            checkAfter(socket, timeout, false);
        }
    }

    private void checkAfter(ChannelHandlerContext socket, long nanos, boolean overdue) {
        if (socket.channel().isOpen()) {
            check = socket.executor().schedule(() -> check(socket, overdue), nanos, TimeUnit.NANOSECONDS);
        }
    }

    /** It takes a second look before it gives up, since this thread may have been kept from reading an answer. */
    private void check(ChannelHandlerContext socket, boolean wasOverdue) {
        check = null;
        if (!waiting) {
            return;
        }
        long left = waitingSince + timeout - System.nanoTime();
        if (left > 0) {
            checkAfter(socket, left, false);
        } else if (!wasOverdue) {
            checkAfter(socket, Math.min(timeout / 8, Futures.GRACE), true);
        } else {
            silence.complete(null);
            abort();
        }
    }
}
