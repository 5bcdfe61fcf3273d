package dev.larder.redis.connection;

import dev.larder.internal.concurrent.Background;
import dev.larder.internal.store.StoreException;
import io.lettuce.core.cluster.SlotHash;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * What a URI names: one server, the primary of some Sentinels, or a cluster. Its caches share its links.
 *
 * <p>Whatever needs a server that is in an outage throws {@link StoreException#unavailable} at once.
 */
@SuppressWarnings("FutureReturnValueIgnored")
public final class Server {
    private static final long BEAT_PERIOD = TimeUnit.MILLISECONDS.toNanos(400);
    private static final long RENEWAL_PERIOD = TimeUnit.SECONDS.toNanos(2);
    private static final int MOST_RESENDS = 3;

    private final Watchers watchers = new Watchers();
    private final Dialer dialer;
    private final @Nullable Sentinels sentinels;

    /** The only node, or the first member of a cluster. */
    private final Node first;

    private final Route toFirst;
    private final Background.Ticking ticking = this::tick;
    private final AtomicBoolean renewing = new AtomicBoolean();
    private volatile @Nullable ClusterMap cluster;
    private volatile boolean answered;
    private volatile boolean closed;

    // Used by the timer alone.
    private long lastBeat = System.nanoTime();
    private long lastRenewal = System.nanoTime();

    Server(RedisUri uri, Servers.Identity settings, Network network) {
        dialer = new Dialer(uri, settings, network, watchers);
        String primaryName = uri.primaryName();
        sentinels = primaryName == null ? null : new Sentinels(dialer, primaryName);
        Node.Locator locator = sentinels != null ? sentinels : new Seeds(dialer, uri.seeds());
        first = new Node(
                new Node.Locator() {
                    @Override
                    public CompletableFuture<Link> dial() {
                        return locator.dial().thenApply(Server.this::learnMode);
                    }

                    @Override
                    public String name() {
                        return locator.name();
                    }
                },
                dialer,
                watchers);
        toFirst = new Route(first);
        Background.startTicking(ticking);
    }

    private Link learnMode(Link link) {
        if (!answered) {
            cluster = link.isCluster() ? new ClusterMap(dialer, watchers, link.address, first) : null;
            answered = true;
        }
        return link;
    }

    /** Waits for the outcome of the first attempt to connect, and throws if only other settings can mend a failure. */
    void greet() {
        if (!answered || (cluster == null && first.openLink(false) == null)) {
            try {
                Futures.await(first.linked(false), deadline() + Node.LONGEST_PREPARATION);
            } catch (ExecutionException e) {
                StoreException reason = Failures.unreachable(first.name(), e);
                if (!reason.isUnavailable()) {
                    throw StoreException.failure(String.valueOf(reason.getMessage()), null);
                }
            } catch (TimeoutException e) {
                // The node is about to give up on this attempt, and to log that.
            }
        }
        watchers.markInUse();
    }

    public static int slotOf(byte[] key) {
        return SlotHash.getSlot(key);
    }

    /** Unavailable until a server has answered. */
    public boolean isCluster() {
        if (!answered) {
            first.link(false, deadline());
        }
        return cluster != null;
    }

    /** Whether every server that was asked to push the changes of {@link Request#tracked} keys has agreed. */
    public boolean pushesChanges() {
        return !dialer.isTrackingRefused();
    }

    public Duration timeout() {
        return dialer.timeout;
    }

    public void addWatcher(Watcher watcher) {
        watchers.add(watcher);
    }

    public void removeWatcher(Watcher watcher) {
        watchers.remove(watcher);
    }

    /** Sends a request and waits for the reply, which may be an error. Connecting counts against the timeout. */
    public Reply call(int slot, Request request) {
        long deadline = deadline();
        return new Call(this, slot, request, deadline).await(deadline);
    }

    public Call send(int slot, Request request) {
        return new Call(this, slot, request, deadline());
    }

    /** Sends a request whose loss does no harm. It never waits or throws, and sends nothing during an outage. */
    public void sendAndForget(int slot, Request request) {
        sendAndForget(slot, request, false, MOST_RESENDS);
    }

    private void sendAndForget(int slot, Request request, boolean withSource, int resends) {
        if (closed) {
            return;
        }
        Route route = route(slot);
        route.learnProbe(slot, request);
        route.owner()
                .linked(request.isTracked())
                .thenAccept(link -> link.send(request, withSource).thenAccept(reply -> {
                    boolean moved = reply.errorCode().equals("MOVED");
                    if (moved) {
                        moved(route, link, reply);
                    }
                    if (resends > 0 && (moved || reply.errorCode().equals("NOSCRIPT"))) {
                        sendAndForget(slot, request, !moved, resends - 1);
                    }
                }));
    }

    /** The address of the node that is thought to serve the slot. */
    public String addressOf(int slot) {
        return routeOf(slot).owner().name();
    }

    long deadline() {
        return System.nanoTime() + dialer.timeout.toNanos();
    }

    Route routeOf(int slot) {
        if (closed) {
            throw Failures.closed();
        }
        return route(slot);
    }

    private Route route(int slot) {
        ClusterMap map = cluster;
        return map == null ? toFirst : map.routeOf(slot);
    }

    void moved(Route route, Link from, Reply error) {
        ClusterMap map = cluster;
        if (map != null && !route.equals(toFirst)) {
            map.moved(route, from, error);
        }
    }

    private List<Node> nodes() {
        ClusterMap map = cluster;
        return map == null ? List.of(first) : map.nodes();
    }

    private void tick() {
        nodes().forEach(Node::tick);
        if (sentinels != null) {
            sentinels.tick();
        }
        long now = System.nanoTime();
        if (now - lastBeat >= BEAT_PERIOD) {
            lastBeat = now;
            beat();
        }
        if (dialer.rotatesCredentials() && now - lastRenewal >= RENEWAL_PERIOD) {
            lastRenewal = now;
            Background.executeUnlessRunning(renewing, this::renewLogins);
        }
    }

    private void beat() {
        nodes().forEach(Node::beat);
        ClusterMap map = cluster;
        if (map != null) {
            map.beat();
        }
        if (sentinels != null) {
            sentinels.follow(first);
        }
    }

    private void renewLogins() {
        try {
            dialer.renewLogins(
                    nodes().stream().flatMap(node -> node.openLinks().stream()).toList());
        } finally {
            renewing.set(false);
        }
    }

    void close() {
        closed = true;
        Background.stopTicking(ticking);
        first.close(null);
        ClusterMap map = cluster;
        if (map != null) {
            map.close();
        }
        if (sentinels != null) {
            sentinels.close();
        }
    }
}
