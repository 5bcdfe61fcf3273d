package dev.larder.redis.connection;

import dev.larder.internal.store.StoreException;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.MaintNotificationsConfig;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.cluster.SlotHash;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.protocol.CommandType;
import io.lettuce.core.protocol.ProtocolVersion;
import io.lettuce.core.resource.ClientResources;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;

/**
 * What a URI names: one server, the primary of some Sentinels, or a cluster. Its caches share one link to each node.
 *
 * <p>A cluster's map is learnt from its {@code MOVED} errors. Slots start at the first node that answers, and the
 * slots of a node that fails go to the next known one, which says where they belong now.
 */
public final class Server {
    private final RedisClient client;
    private final Duration timeout;
    private final boolean tracking;
    private final List<Watcher> watchers = new CopyOnWriteArrayList<>();
    private final List<Node> nodes = new CopyOnWriteArrayList<>();
    private final Map<Integer, Node> owners = new ConcurrentHashMap<>();
    private volatile Node firstResort;
    private volatile boolean cluster;
    private volatile boolean trackingRefused;
    private volatile boolean greeted;
    private volatile boolean closed;

    private final Watcher allWatchers = new Watcher() {
        @Override
        public void changed(byte[] key) {
            watchers.forEach(watcher -> watcher.changed(key));
        }

        @Override
        public void lostTrack() {
            watchers.forEach(Watcher::lostTrack);
        }
    };

    Server(List<RedisURI> seeds, Duration timeout, boolean tracking, ClientResources resources) {
        this.timeout = timeout;
        this.tracking = tracking;
        client = RedisClient.create(resources);
        client.setOptions(ClientOptions.builder()
                .autoReconnect(false)
                .disconnectedBehavior(ClientOptions.DisconnectedBehavior.REJECT_COMMANDS)
                .protocolVersion(ProtocolVersion.RESP3)
                .maintNotificationsConfig(MaintNotificationsConfig.disabled())
                .timeoutOptions(TimeoutOptions.builder().timeoutCommands(false).build())
                .socketOptions(SocketOptions.builder().connectTimeout(timeout).build())
                .build());
        for (RedisURI seed : seeds) {
            seed.setTimeout(timeout);
            seed.getSentinels().forEach(sentinel -> sentinel.setTimeout(timeout));
            nodes.add(new Node(seed, this::connect));
        }
        firstResort = nodes.get(0);
    }

    public static int slotOf(byte[] key) {
        return SlotHash.getSlot(key);
    }

    /** Makes sure that a node has answered once, and so has told whether it is part of a cluster. */
    void greet() {
        for (int seedsLeft = nodes.size(); !greeted; seedsLeft--) {
            try {
                Reply hello = call(0, Request.of(CommandType.HELLO)).orThrow();
                cluster = hello.field("mode").equals("cluster");
                greeted = true;
            } catch (StoreException e) {
                if (seedsLeft <= 1) {
                    throw e;
                }
            }
        }
    }

    public boolean isCluster() {
        return cluster;
    }

    /** Whether every node that was asked to push invalidations has agreed. */
    public boolean pushesChanges() {
        return tracking && !trackingRefused;
    }

    public Duration timeout() {
        return timeout;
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

    /** Sends a request whose loss does no harm, and never waits: without a link, it only starts to make one. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public void sendAndForget(int slot, Request request) {
        if (closed) {
            return;
        }
        ownerOf(slot)
                .connect()
                .thenAccept(link -> link.send(request, false).thenAccept(reply -> {
                    if (reply.errorCode().equals("NOSCRIPT")) {
                        link.send(request, true);
                    }
                }));
    }

    /** The address of the node that is thought to serve the slot. */
    public String addressOf(int slot) {
        return ownerOf(slot).address;
    }

    long deadline() {
        return System.nanoTime() + timeout.toNanos();
    }

    Node ownerOf(int slot) {
        if (closed) {
            throw Failures.closed();
        }
        return cluster ? owners.getOrDefault(slot, firstResort) : firstResort;
    }

    synchronized void moved(int slot, Node from, String hostAndPort) {
        int colon = hostAndPort.lastIndexOf(':');
        if (!cluster || colon < 0 || !hostAndPort.substring(colon + 1).matches("\\d{1,5}")) {
            return;
        }
        RedisURI uri = RedisURI.builder(from.uri).build();
        uri.setPort(Integer.parseInt(hostAndPort.substring(colon + 1)));
        if (colon > 0) {
            uri.setHost(hostAndPort.substring(0, colon));
        }
        String address = Uris.addressOf(uri);
        Node owner = nodes.stream()
                .filter(node -> node.address.equals(address))
                .findFirst()
                .orElseGet(() -> {
                    Node learnt = new Node(uri, this::connect);
                    nodes.add(learnt);
                    return learnt;
                });
        Node previous = owners.put(slot, owner);
        if (previous != null && !previous.equals(owner)) {
            allWatchers.lostTrack();
        }
    }

    /** Sends the next requests for a node's slots to another node, if there is one. */
    synchronized void avoid(Node failed) {
        owners.values().removeIf(failed::equals);
        if (firstResort.equals(failed) && (cluster || !greeted)) {
            firstResort = nodes.get((nodes.indexOf(failed) + 1) % nodes.size());
        }
    }

    private CompletableFuture<Link> connect(RedisURI uri) {
        try {
            return client.connectAsync(ByteArrayCodec.INSTANCE, uri)
                    .toCompletableFuture()
                    .thenApply(connection -> Link.over(connection, allWatchers))
                    .thenCompose(link -> tracking ? track(link) : CompletableFuture.completedFuture(link));
        } catch (RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /** {@code NOLOOP} is left off: with it, an eviction that this link's own command causes goes untold. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private CompletableFuture<Link> track(Link link) {
        CompletableFuture<Reply> answer = link.send(Request.of(CommandType.CLIENT, "TRACKING", "ON"), false);
        client.getResources()
                .timer()
                .newTimeout(
                        unused -> {
                            if (!answer.isDone()) {
                                link.end();
                            }
                        },
                        timeout.toNanos(),
                        TimeUnit.NANOSECONDS);
        return answer.thenApply(reply -> {
            if (reply.errorCode().equals("BUSY")) {
                link.end();
            } else if (reply.isError()) {
                trackingRefused = true;
            }
            return link;
        });
    }

    CompletableFuture<Void> close() {
        closed = true;
        return client.shutdownAsync(0, 1, TimeUnit.SECONDS);
    }
}
