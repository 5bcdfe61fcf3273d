package dev.larder.disk;

import dev.larder.disk.files.Records;
import dev.larder.internal.concurrent.Background;
import dev.larder.internal.store.StoreException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** What a disk store does with nobody calling: it syncs, deletes what has expired, and tries a failed disk again. */
final class Housekeeping implements Background.Ticking {
    /** Below a second by a tick and a sync. */
    private static final long PERIOD_NANOS = TimeUnit.MILLISECONDS.toNanos(700);

    /** Reopening the database holds readers up, so it is tried ever less often. */
    private static final long LONGEST_PAUSE_NANOS = TimeUnit.SECONDS.toNanos(10);

    /** The wall clock may be set, so even an idle cache notes how its own clock stands to it. */
    private static final long IDLE_SYNC_NANOS = TimeUnit.MINUTES.toNanos(1);

    private static final long BUFFERED_BYTES_OF_IDLE_CACHE = 1 << 20;

    private final DiskStore store;
    private final Records records;
    private final AtomicBoolean running = new AtomicBoolean();
    private final Runnable round = this::round;
    private volatile boolean stopped;

    // Only the one that has set the flag changes these.
    private long roundAt = System.nanoTime();
    private long syncedAt = roundAt;
    private long pause = PERIOD_NANOS;
    private long syncedBytes;
    private long flushedBytes;

    Housekeeping(DiskStore store) {
        this.store = store;
        records = store.records;
    }

    void start() {
        Background.startTicking(this);
    }

    void stop() {
        stopped = true;
        Background.stopTicking(this);
    }

    @Override
    public void tick() {
        if (!running.get() && System.nanoTime() - roundAt >= pause && hasWork()) {
            Background.executeUnlessRunning(running, round);
        }
    }

    private boolean hasWork() {
        return needsSync() || needsFlush() || records.isFailing() || !records.isSettled() || store.heap.needsPurge();
    }

    private boolean needsSync() {
        return records.writtenBytes() != syncedBytes || System.nanoTime() - syncedAt > IDLE_SYNC_NANOS;
    }

    private boolean needsFlush() {
        return records.writtenBytes() - flushedBytes > BUFFERED_BYTES_OF_IDLE_CACHE;
    }

    private void round() {
        try {
            roundAt = System.nanoTime();
            store.heap.purge();
            if (stopped) {
                return;
            }
            if (records.isBeyondRepair()) {
                store.clear(true);
            }
            boolean works = records.repair();
            pause = works ? PERIOD_NANOS : Math.min(2 * pause, LONGEST_PAUSE_NANOS);
            if (works) {
                syncOrFlush();
            }
        } catch (StoreException logged) {
            // The next round tries to repair it.
        } finally {
            running.set(false);
        }
    }

    private void syncOrFlush() {
        records.settle();
        long written = records.writtenBytes();
        if (needsSync()) {
            records.sync();
            syncedBytes = written;
            syncedAt = roundAt;
        } else if (needsFlush() && records.flush()) {
            flushedBytes = written;
        }
    }
}
