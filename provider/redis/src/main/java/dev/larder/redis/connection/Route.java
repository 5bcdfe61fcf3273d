package dev.larder.redis.connection;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.lettuce.core.protocol.CommandType;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Where the requests for one slot go. Outside a cluster, one route serves all slots. */
final class Route {
    private static final byte[] PROBE_SUFFIX = "probe".getBytes(US_ASCII);

    private volatile Node owner;

    /** Whether no server has yet served the slot or named its owner. */
    private volatile boolean guessed = true;

    /** Whether the owner answers, but knows of nobody who serves the slot: it has lost its part in the cluster. */
    private volatile boolean disowned;

    private volatile @Nullable Request probe;

    /** Whether the slot is being moved. Guarded by this, as are the times when a server first and last said so. */
    private boolean migrating;

    private long firstRefused;
    private long lastRefused;

    Route(Node owner) {
        this.owner = owner;
    }

    Node owner() {
        return owner;
    }

    boolean isGuessed() {
        return guessed;
    }

    boolean isDisowned() {
        return disowned;
    }

    void setDisowned(boolean now) {
        disowned = now;
    }

    void guess(Node node) {
        owner = node;
    }

    synchronized void assign(Node node) {
        owner = node;
        guessed = false;
        disowned = false;
        migrating = false;
        Request request = probe;
        if (request != null) {
            node.checkLinksWith(request);
        }
    }

    /** A request without a key is served by anyone, and so shows nothing. */
    void noteServed(int slot, Request request) {
        if (guessed && request.taggedKeyStart(slot) != null) {
            guessed = false;
        }
    }

    /**
     * A write that changes nothing, since its key does not exist, and that only the slot's working primary accepts. The
     * key starts like one that a cache has used, so it is in that slot and the user may touch it. Null before then.
     */
    @Nullable
    Request probe() {
        return probe;
    }

    void learnProbe(int slot, Request request) {
        byte[] start = probe == null ? request.taggedKeyStart(slot) : null;
        if (start != null) {
            byte[] key = ByteBuffer.allocate(start.length + PROBE_SUFFIX.length)
                    .put(start)
                    .put(PROBE_SUFFIX)
                    .array();
            Request made = Request.of(CommandType.PEXPIRE).add(key).addWords("1");
            probe = made;
            owner.checkLinksWith(made);
        }
    }

    /**
     * Notes that the slot is half moved, and gives the time until which calls wait for it. They all share one timeout,
     * so those that queue behind each other, or make up a bulk call, do not each wait for their own.
     */
    synchronized long awaitedUntil(long timeout) {
        long now = System.nanoTime();
        if (!migrating || now - lastRefused > timeout) {
            migrating = true;
            firstRefused = now;
        }
        lastRefused = now;
        return firstRefused + timeout;
    }
}
