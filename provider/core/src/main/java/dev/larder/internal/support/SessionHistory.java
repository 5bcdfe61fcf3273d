package dev.larder.internal.support;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * For each node that a session has used, the lowest version that the session accepts from that node's cache. It is the
 * node's version at the session's first use, since an earlier entry could be older than the session's own writes.
 *
 * <p>Forgetting a node is always safe: the next use then accepts nothing that was cached before it. That keeps tokens
 * short, and it is how a write through one node makes the session distrust the others.
 */
public final class SessionHistory {
    private static final byte FORMAT = 1;
    private static final int MOST_NODES = 16;
    private static final int POINT_BYTES = 3 * Long.BYTES;
    private static final int FRAME_BYTES = 1 + Integer.BYTES;
    private static final int LONGEST_TOKEN = (FRAME_BYTES + MOST_NODES * POINT_BYTES) * 4 / 3 + 1;

    private static volatile @Nullable Function<Object, SessionHistory> accessor;

    /**
     * The lowest accepted versions at one node. That of pages rises with each write, since writes do not update pages.
     */
    public record Point(long node, long items, long pages) {}

    /** In the order of first use. Replaced, never changed, under this object's monitor. */
    private volatile List<Point> points = List.of();

    /** Lets the rules reach a session's history, which the API does not show. */
    public static void exposeThrough(Function<Object, SessionHistory> sessionAccessor) {
        accessor = sessionAccessor;
    }

    public static SessionHistory of(Object session) {
        return Objects.requireNonNull(accessor).apply(session);
    }

    /**
     * The lowest versions to accept from the node. For a node that is new to the session, they are the present ones.
     */
    public Point meet(long node, LongSupplier now) {
        while (true) {
            List<Point> seen = points;
            Point known = find(seen, node);
            if (known != null) {
                return known;
            }
            long mark = now.getAsLong();
            List<Point> next = new ArrayList<>(seen.subList(seen.size() == MOST_NODES ? 1 : 0, seen.size()));
            next.add(new Point(node, mark, mark));
            replace(seen, next);
        }
    }

    /** Records that a write through the node has ended. */
    public void wrote(long node, LongSupplier now) {
        while (true) {
            List<Point> seen = points;
            Point known = find(seen, node);
            long mark = now.getAsLong();
            if (replace(seen, List.of(new Point(node, known == null ? mark : known.items(), mark)))) {
                return;
            }
        }
    }

    /** Fails if another thread wrote meanwhile, since a point taken before that write would vouch for too much. */
    @SuppressWarnings("ReferenceEquality")
    private synchronized boolean replace(List<Point> seen, List<Point> next) {
        if (points != seen) {
            return false;
        }
        points = next;
        return true;
    }

    private static @Nullable Point find(List<Point> points, long node) {
        for (int i = 0; i < points.size(); i++) {
            if (points.get(i).node() == node) {
                return points.get(i);
            }
        }
        return null;
    }

    /** URL-safe Base64 of the format byte, the points and a CRC-32 of both. */
    public String token() {
        List<Point> seen = points;
        byte[] array = new byte[FRAME_BYTES + seen.size() * POINT_BYTES];
        ByteBuffer bytes = ByteBuffer.wrap(array).put(FORMAT);
        seen.forEach(point -> bytes.putLong(point.node()).putLong(point.items()).putLong(point.pages()));
        bytes.putInt(checksum(array));
        return Base64.getUrlEncoder().withoutPadding().encodeToString(array);
    }

    public static SessionHistory parse(String token) {
        if (token.length() > LONGEST_TOKEN) {
            throw malformed("it is longer than " + LONGEST_TOKEN + " characters");
        }
        byte[] array;
        try {
            array = Base64.getUrlDecoder().decode(token);
        } catch (IllegalArgumentException e) {
            throw malformed("it is not URL-safe Base64");
        }
        ByteBuffer bytes = ByteBuffer.wrap(array);
        if (array.length % POINT_BYTES != FRAME_BYTES
                || bytes.getInt(array.length - Integer.BYTES) != checksum(array)
                || bytes.get() != FORMAT) {
            throw malformed("it was cut short or changed");
        }
        List<Point> points = new ArrayList<>();
        while (bytes.remaining() >= POINT_BYTES) {
            points.add(new Point(bytes.getLong(), bytes.getLong(), bytes.getLong()));
        }
        SessionHistory history = new SessionHistory();
        history.points = points;
        return history;
    }

    private static int checksum(byte[] framed) {
        CRC32 crc = new CRC32();
        crc.update(framed, 0, framed.length - Integer.BYTES);
        return (int) crc.getValue();
    }

    private static IllegalArgumentException malformed(String reason) {
        return new IllegalArgumentException("token is malformed: " + reason
                + ". Pass what Session.token() returned, or begin again with Session.start().");
    }
}
