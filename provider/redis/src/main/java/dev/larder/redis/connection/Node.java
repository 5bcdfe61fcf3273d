package dev.larder.redis.connection;

import dev.larder.internal.store.StoreException;
import io.lettuce.core.protocol.CommandType;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One Redis server, its links, and its outages. The <em>plain</em> link carries ordinary requests. The <em>tracked</em>
 * link has {@code CLIENT TRACKING} on, so the server pushes changes to the keys that were read through it.
 *
 * <p>Callers that find the link broken share one attempt to make the next. If that fails, or the server falls silent or
 * says that it cannot serve, an outage begins. Calls then fail at once, while one attempt at a time is made in the
 * background, and the first to succeed ends the outage.
 *
 * <p>The tracked link is made on demand, to the same server as the plain one, and ends with it. The monitor guards
 * changes of state; links are ended and futures completed outside it.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Every failure reaches the attempt's own future.
final class Node {
    private static final long FIRST_PAUSE = TimeUnit.MILLISECONDS.toNanos(25);
    private static final long LONGEST_PAUSE = TimeUnit.MILLISECONDS.toNanos(400);

    /** What an attempt may take beyond the timeout: to load classes, look up a name, or fetch a token. */
    static final long LONGEST_PREPARATION = TimeUnit.SECONDS.toNanos(30);

    /** Where the server is to be found. */
    interface Locator {
        CompletableFuture<Link> dial();

        /** For errors and logs. */
        String name();
    }

    private final Locator locator;
    private final Dialer dialer;

    /** Null for a Sentinel, which no cache depends on directly. */
    private final @Nullable Watchers watchers;

    private volatile @Nullable Link plain;
    private volatile @Nullable Link tracked;
    private volatile @Nullable StoreException outage;

    /** What a new link must be able to serve. A server answers {@code HELLO} also while it loads or is cut off. */
    private volatile @Nullable Request check;

    /**
     * After the tracked link has failed, a probe must open both links. Otherwise a server with room for just one
     * connection would leave its outage and enter it again, over and over.
     */
    private volatile boolean trackedLinkFailed;

    private @Nullable CompletableFuture<Link> plainAttempt;
    private @Nullable CompletableFuture<Link> trackedAttempt;
    private long attemptStarted;
    private long nextProbe;
    private long pause;
    private boolean everAttempted;
    private boolean closed;

    Node(Locator locator, Dialer dialer, @Nullable Watchers watchers) {
        this.locator = locator;
        this.dialer = dialer;
        this.watchers = watchers;
    }

    String name() {
        return locator.name();
    }

    boolean isDown() {
        return outage != null;
    }

    void checkLinksWith(Request request) {
        check = request;
    }

    @Nullable
    Link openLink(boolean tracking) {
        Link link = tracking ? tracked : plain;
        return link != null && link.isOpen() ? link : null;
    }

    List<Link> openLinks() {
        return Stream.of(openLink(false), openLink(true))
                .filter(Objects::nonNull)
                .toList();
    }

    Link link(boolean tracking, long deadline) {
        Link link = openLink(tracking);
        if (link != null) {
            return link;
        }
        StoreException known = outage;
        if (known != null) {
            throw Failures.during(known);
        }
        try {
            return Futures.await(linked(tracking), deadline);
        } catch (ExecutionException e) {
            throw Failures.during(Failures.unreachable(name(), e));
        } catch (TimeoutException e) {
            throw Failures.silent(name(), dialer.timeout);
        }
    }

    /** The link, or the attempt to make it. It fails when an outage begins, and at once during one. */
    CompletableFuture<Link> linked(boolean tracking) {
        return tracking ? attempt(null, false).thenCompose(link -> attempt(link, false)) : attempt(null, false);
    }

    /** Makes the plain link, or a tracked one beside it, unless that is done or under way. */
    private CompletableFuture<Link> attempt(@Nullable Link beside, boolean probe) {
        boolean tracking = beside != null;
        CompletableFuture<Link> attempt = new CompletableFuture<>();
        List<Link> broken;
        synchronized (this) {
            Link open = openLink(tracking);
            CompletableFuture<Link> running = tracking ? trackedAttempt : plainAttempt;
            StoreException refusal = closed ? Failures.closed() : probe ? null : outage;
            if (refusal != null) {
                return CompletableFuture.failedFuture(refusal);
            } else if (open != null) {
                return CompletableFuture.completedFuture(open);
            } else if (running != null) {
                return running;
            }
            broken = takeLinks(tracking);
            attemptStarted = System.nanoTime();
            if (tracking) {
                trackedAttempt = attempt;
            } else {
                plainAttempt = attempt;
            }
        }
        broken.forEach(Link::end);
        (beside == null
                        ? locator.dial().thenCompose(this::checked).thenCompose(this::checkedForTracking)
                        : dialer.dialTracked(beside))
                .whenComplete((link, failure) -> {
                    if (failure == null) {
                        succeeded(attempt, link, beside);
                    } else {
                        if (tracking) {
                            trackedLinkFailed = true;
                        }
                        failed(attempt, Failures.unreachable(name(), failure));
                    }
                });
        return attempt;
    }

    private CompletableFuture<Link> checked(Link link) {
        Request request = check;
        return request == null
                ? CompletableFuture.completedFuture(link)
                : link.checked(request, reply -> {
                    if (reply.meansOutage()) {
                        throw Failures.outOfService(link.address, reply.errorCode());
                    }
                });
    }

    private CompletableFuture<Link> checkedForTracking(Link link) {
        if (!trackedLinkFailed) {
            return CompletableFuture.completedFuture(link);
        }
        return dialer.dialTracked(link)
                .thenAccept(Link::close)
                .thenApply(passed -> link)
                .whenComplete((same, failure) -> {
                    trackedLinkFailed = failure != null;
                    if (failure != null) {
                        link.close();
                    }
                });
    }

    private void succeeded(CompletableFuture<Link> attempt, Link link, @Nullable Link beside) {
        boolean wanted;
        synchronized (this) {
            wanted = finish(attempt) && (beside == null || beside.equals(plain));
            if (wanted) {
                if (beside == null) {
                    plain = link;
                    endOutage("answers again.");
                } else {
                    tracked = link;
                }
                if (watchers != null) {
                    link.enterService();
                }
            }
        }
        if (wanted) {
            link.whenSilent(() -> fail(link, Failures.silent(link.address, dialer.timeout)));
            attempt.complete(link);
        } else {
            link.close();
            attempt.completeExceptionally(Failures.disconnected(link.address));
        }
    }

    private void failed(CompletableFuture<Link> attempt, StoreException reason) {
        List<Link> broken;
        synchronized (this) {
            broken = finish(attempt) ? beginOutage(reason) : List.of();
        }
        broken.forEach(Link::end);
        attempt.completeExceptionally(reason);
    }

    /** Gives whether the attempt still counted. */
    private boolean finish(CompletableFuture<Link> attempt) {
        everAttempted = true;
        if (attempt == plainAttempt) {
            plainAttempt = null;
        } else if (attempt == trackedAttempt) {
            trackedAttempt = null;
        } else {
            return false;
        }
        return !closed;
    }

    /** Begins an outage, unless the link that showed it has already been replaced. */
    void fail(Link link, StoreException reason) {
        List<Link> broken;
        synchronized (this) {
            broken = link.equals(plain) || link.equals(tracked) ? beginOutage(reason) : List.of(link);
        }
        broken.forEach(Link::end);
    }

    /** Gives the links to end. */
    private List<Link> beginOutage(StoreException reason) {
        pause = outage == null ? 0 : Math.min(LONGEST_PAUSE, Math.max(FIRST_PAUSE, pause * 2));
        nextProbe = System.nanoTime() + pause;
        outage = reason;
        if (watchers != null) {
            watchers.noteOutage(this, reason);
        }
        return takeLinks(false);
    }

    private void endOutage(@Nullable String news) {
        if (outage != null) {
            outage = null;
            if (watchers != null) {
                watchers.noteEnd(this, news);
            }
        }
    }

    private List<Link> takeLinks(boolean trackedAlone) {
        List<Link> taken = Stream.of(tracked, trackedAlone ? null : plain)
                .filter(Objects::nonNull)
                .toList();
        tracked = null;
        if (!trackedAlone) {
            plain = null;
        }
        return taken;
    }

    /** Reconnects, probes, and gives up on attempts that take too long. */
    void tick() {
        long now = System.nanoTime();
        CompletableFuture<Link> abandoned = null;
        List<Link> broken = List.of();
        boolean due;
        synchronized (this) {
            CompletableFuture<Link> running = plainAttempt != null ? plainAttempt : trackedAttempt;
            long overdue = running == null ? 0 : now - attemptStarted - dialer.timeout.toNanos();
            if (overdue > LONGEST_PREPARATION) {
                abandoned = running;
            } else if (overdue > 0 && everAttempted && outage == null && plainAttempt != null && !closed) {
                // The attempt goes on, as the first probe.
                broken = beginOutage(Failures.silent(name(), dialer.timeout));
            }
            due = outage == null || now - nextProbe >= 0;
        }
        broken.forEach(Link::end);
        if (abandoned != null) {
            failed(abandoned, Failures.silent(name(), dialer.timeout));
        } else if (due && openLink(false) == null) {
            attempt(null, true);
        }
    }

    /** Gives each link something to answer, so that its silence shows also while no cache is calling. */
    void beat() {
        for (Link link : openLinks()) {
            link.send(Request.of(CommandType.HELLO), false).thenAccept(hello -> {
                if (link.isReplicaAlone(hello)) {
                    fail(link, Failures.replica(link.address));
                }
            });
        }
    }

    /**
     * Closes the node for good. If that ends an outage, {@code news} is what the log says of it, or null for nothing.
     */
    void close(@Nullable String news) {
        List<Link> links;
        synchronized (this) {
            closed = true;
            endOutage(news);
            links = takeLinks(false);
        }
        links.forEach(Link::close);
    }
}
