package dev.larder.redis.connection;

import io.lettuce.core.RedisURI;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An address and the link to it. Callers that find the link broken share one attempt to make the next. */
final class Node {
    private static final long REST = TimeUnit.MILLISECONDS.toNanos(200);

    final RedisURI uri;

    /** The address without the credentials, for errors. */
    final String address;

    private final Function<RedisURI, CompletableFuture<Link>> connector;
    private volatile @Nullable Link link;
    private volatile long restsUntil = System.nanoTime();

    /** Guarded by this. */
    private @Nullable CompletableFuture<Link> attempt;

    Node(RedisURI uri, Function<RedisURI, CompletableFuture<Link>> connector) {
        this.uri = uri;
        this.address = Uris.addressOf(uri);
        this.connector = connector;
    }

    @Nullable
    Link openLink() {
        Link current = link;
        return current != null && current.isOpen() ? current : null;
    }

    Link link(long deadline) {
        Link current = openLink();
        if (current != null) {
            return current;
        }
        long started = System.nanoTime();
        if (started - restsUntil < 0) {
            throw Failures.unreachable(address, new TimeoutException());
        }
        try {
            return Futures.await(connect(), deadline);
        } catch (ExecutionException | TimeoutException e) {
            if (System.nanoTime() - started > REST) {
                rest();
            }
            throw Failures.unreachable(address, e);
        }
    }

    /** After a slow failure, fails calls at once for a moment, so that those queued behind it do not each wait too. */
    void rest() {
        restsUntil = System.nanoTime() + REST;
    }

    /** Starts to connect unless that is under way or done. */
    synchronized CompletableFuture<Link> connect() {
        if (attempt == null || (attempt.isDone() && openLink() == null)) {
            Link broken = link;
            if (broken != null) {
                link = null;
                broken.end();
            }
            attempt = connector.apply(uri).thenApply(made -> {
                link = made;
                return made;
            });
        }
        return attempt;
    }
}
