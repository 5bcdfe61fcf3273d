package dev.larder.redis.connection;

import dev.larder.internal.store.StoreException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;

/**
 * A request on its way, for one thread to wait for.
 *
 * <p>It is sent again only after an error that says the server did not run it. One that goes unanswered is never sent
 * again.
 */
public final class Call {
    private static final long RETRY_PAUSE = TimeUnit.MILLISECONDS.toNanos(20);
    private static final int ATTEMPTS_WITHOUT_PAUSE = 3;

    private final Server server;
    private final int slot;
    private final Request request;
    private Route route;
    private Node node;
    private Link link;
    private CompletableFuture<Reply> answer;

    Call(Server server, int slot, Request request, long deadline) {
        this.server = server;
        this.slot = slot;
        this.request = request;
        send(deadline, false);
    }

    private void send(long deadline, boolean withSource) {
        route = server.routeOf(slot);
        route.learnProbe(slot, request);
        node = route.owner();
        link = node.link(request.isTracked(), deadline);
        answer = link.send(request, withSource);
    }

    /**
     * The reply, which may be an error. In a pipeline each call has the whole timeout from its turn on, but a server
     * that is silent for one timeout fails all that were sent to it.
     */
    public Reply await() {
        return await(server.deadline());
    }

    Reply await(long deadline) {
        long answerBy = deadline;
        for (int attempts = 1; ; attempts++) {
            Reply reply = receive(answerBy);
            if (!reply.isError()) {
                route.noteServed(slot, request);
                return reply;
            }
            if (reply.meansOutage()) {
                StoreException refusal = Failures.outOfService(link.address, reply.errorCode());
                node.fail(link, refusal);
                throw Failures.during(refusal);
            }
            long patience = deadline - System.nanoTime();
            String code = reply.errorCode();
            switch (code) {
                case "NOSCRIPT" -> {}
                case "MOVED" -> server.moved(route, link, reply);
                case "ASK", "TRYAGAIN" ->
                    patience = Math.min(
                            patience, route.awaitedUntil(server.timeout().toNanos()) - System.nanoTime());
                default -> {
                    return reply;
                }
            }
            if (attempts >= ATTEMPTS_WITHOUT_PAUSE) {
                if (patience < 5 * RETRY_PAUSE) {
                    return reply;
                }
                LockSupport.parkNanos(RETRY_PAUSE);
            }
            // Little of the deadline may be left. Missing that little must not count as the server's silence.
            long now = System.nanoTime();
            answerBy = now + Math.max(deadline - now, server.timeout().toNanos() / 2);
            send(answerBy, code.equals("NOSCRIPT"));
        }
    }

    private Reply receive(long deadline) {
        Duration timeout = server.timeout();
        try {
            return Futures.await(answer, deadline);
        } catch (TimeoutException e) {
            node.fail(link, Failures.silent(link.address, timeout));
            throw Failures.unanswered(link.address, timeout);
        } catch (ExecutionException e) {
            link.end();
            throw link.fellSilent() ? Failures.unanswered(link.address, timeout) : Failures.disconnected(link.address);
        }
    }
}
