package dev.larder.disk.files;

import dev.larder.Ticker;
import dev.larder.internal.concurrent.Clock;
import dev.larder.internal.store.StoreContext;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.zip.CRC32;

/**
 * What the next run has to know besides the records: the time, and how many writes the database must have. RocksDB takes
 * a log that was cut short for the trace of a crash, and would bring back the values from before the cut.
 *
 * <p>The file is rewritten in place, within one sector, so a full disk does not stop that.
 */
final class Checkpoint {
    /** The sequence of a run whose records are not to outlive it. */
    static final long TRANSIENT = -1;

    private static final int CHECKED_BYTES = 5 * Long.BYTES;
    private static final int BYTES = CHECKED_BYTES + Integer.BYTES;
    private static final long MILLISECOND = 1_000_000;

    /** The cache's time. It began as the time since 1970, and has run on since, also between runs. */
    final Clock clock;

    /** Whether an earlier run has left a whole checkpoint. */
    final boolean found;

    // Not a channel, which an interrupt would close.
    private final RandomAccessFile file;
    private final Ticker ticker;
    private long sequence;
    private volatile long leastPageVersion;

    Checkpoint(Path path, Ticker ticker) throws IOException {
        this.ticker = ticker;
        file = new RandomAccessFile(path.toFile(), "rw");
        try {
            byte[] bytes = new byte[BYTES];
            ByteBuffer saved = ByteBuffer.wrap(bytes);
            found = file.read(bytes) == BYTES && saved.getInt(CHECKED_BYTES) == checksum(bytes);
            Clock fresh = StoreContext.clockOf(ticker);
            long now = wallTime();
            if (found) {
                sequence = saved.getLong();
                leastPageVersion = saved.getLong();
                long time = saved.getLong();
                long byWall = now - saved.getLong();
                long byTicker = fresh.isCustom() ? ticker.nanos() - saved.getLong() : 0;
                // At least a millisecond, so that versions rise although the wall clock was set back.
                now = time + Math.max(MILLISECOND, Math.max(byWall, Math.min(byTicker, (Long.MAX_VALUE - time) / 2)));
            }
            clock = fresh.startingAt(now);
        } catch (IOException | RuntimeException failure) {
            file.close();
            throw failure;
        }
    }

    private static long wallTime() {
        return TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis());
    }

    synchronized long sequence() {
        return sequence;
    }

    long leastPageVersion() {
        return leastPageVersion;
    }

    /** The database must have synced its writes up to that sequence number. */
    synchronized void save(long syncedSequence, boolean sync) throws IOException {
        sequence = syncedSequence;
        byte[] bytes = new byte[BYTES];
        ByteBuffer.wrap(bytes)
                .putLong(sequence)
                .putLong(leastPageVersion)
                .putLong(clock.exact())
                .putLong(wallTime())
                .putLong(ticker.nanos())
                .putInt(checksum(bytes));
        file.seek(0);
        file.write(bytes);
        if (sync) {
            file.getFD().sync();
        }
    }

    synchronized void raiseLeastPageVersion(long version, boolean sync) throws IOException {
        leastPageVersion = Math.max(leastPageVersion, version);
        save(sequence, sync);
    }

    private static int checksum(byte[] bytes) {
        CRC32 crc = new CRC32();
        crc.update(bytes, 0, CHECKED_BYTES);
        return (int) crc.getValue();
    }

    synchronized void close() throws IOException {
        file.close();
    }
}
