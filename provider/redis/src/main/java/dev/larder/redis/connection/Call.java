package dev.larder.redis.connection;

import dev.larder.internal.store.StoreException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;

/**
 * A request on its way, for one thread to wait for.
 *
 * <p>It is sent again only after an error that says the server did not run it. One that goes unanswered is never sent
 * again, and takes its link with it: whatever else that link would tell may be late too.
 */
public final class Call {
    private static final long RETRY_PAUSE = TimeUnit.MILLISECONDS.toNanos(20);

    private final Server server;
    private final int slot;
    private final Request request;
    private Node node;
    private Link link;
    private CompletableFuture<Reply> answer;

    Call(Server server, int slot, Request request, long deadline) {
        this.server = server;
        this.slot = slot;
        this.request = request;
        node = server.ownerOf(slot);
        link = connect(node, deadline);
        answer = link.send(request, false);
    }

    /** The reply, which may be an error. In a pipeline each call has the whole timeout from its turn on. */
    public Reply await() {
        return await(server.deadline());
    }

    Reply await(long deadline) {
        for (int attempts = 1; ; attempts++) {
            Reply reply = receive(deadline);
            if (!reply.isError()) {
                return reply;
            }
            String code = reply.errorCode();
            switch (code) {
                case "NOSCRIPT" -> {}
                case "MOVED" -> server.moved(slot, node, reply.errorWord(2));
                // After a failover, only a new connection asks the Sentinels for the primary.
                case "READONLY", "MASTERDOWN" -> link.end();
                case "ASK", "TRYAGAIN", "CLUSTERDOWN", "LOADING", "BUSY" -> {}
                default -> {
                    return reply;
                }
            }
            if (attempts > 2) {
                if (deadline - System.nanoTime() < 5 * RETRY_PAUSE) {
                    return reply;
                }
                LockSupport.parkNanos(RETRY_PAUSE);
            }
            node = server.ownerOf(slot);
            link = connect(node, deadline);
            answer = link.send(request, code.equals("NOSCRIPT"));
        }
    }

    private Link connect(Node target, long deadline) {
        try {
            return target.link(deadline);
        } catch (StoreException e) {
            server.avoid(target);
            throw e;
        }
    }

    private Reply receive(long deadline) {
        try {
            return Futures.await(answer, deadline);
        } catch (TimeoutException e) {
            node.rest();
            link.end();
            server.avoid(node);
            throw Failures.unanswered(node.address, server.timeout());
        } catch (ExecutionException e) {
            link.end();
            throw Failures.disconnected(node.address);
        }
    }
}
