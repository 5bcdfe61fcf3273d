package dev.larder.disk.files;

import dev.larder.internal.concurrent.Background;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.rocksdb.RocksDBException;

/**
 * Keeps the files near the cache's bound. Replaced and removed values take room until RocksDB compacts them away, which
 * it does by the shape of its tree and not by size. So past a limit this asks for a compaction, and writers wait for it.
 */
final class Compactions {
    private static final long SMALLEST_LIMIT = 1 << 20;
    private static final long POLL_NANOS = 2_000_000;

    private final Volume volume;

    /** The rest of one and a half times the bound is for what a compaction writes before it deletes its input. */
    private final long limit;

    /** The bytes that may be written before the files are measured again. */
    private final AtomicLong allowance = new AtomicLong();

    private final ReentrantLock measuring = new ReentrantLock();
    private final AtomicBoolean running = new AtomicBoolean();

    Compactions(Volume volume) {
        this.volume = volume;
        limit = Math.max(SMALLEST_LIMIT, (long) ((double) volume.settings.maxBytes() * 1.2));
    }

    void awaitRoom(long bytes) {
        if (allowance.addAndGet(-bytes) >= 0) {
            return;
        }
        boolean interrupted = false;
        measuring.lock();
        try {
            if (allowance.get() >= 0) {
                return;
            }
            long used;
            // One whole compaction leaves nothing to wait for.
            for (boolean asked = false; (used = volume.directory.dataBytes()) > limit && (!asked || running.get()); ) {
                asked = asked || start();
                interrupted |= Thread.interrupted();
                LockSupport.parkNanos(POLL_NANOS);
            }
            // A byte is in the log and in a table at once, and then in a compaction's input and output.
            allowance.set(Math.max(limit / 256, (limit - used) / 4));
        } finally {
            measuring.unlock();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** False if a compaction is running already. */
    boolean start() {
        return Background.executeUnlessRunning(running, this::compact);
    }

    private void compact() {
        try {
            volume.use(database -> {
                database.rocks.compactRange(database.bodies);
                database.rocks.compactRange(database.heads);
                return true;
            });
        } catch (RocksDBException | IOException toldToTheNextWriter) {
            // Or else the cache has closed.
        } finally {
            running.set(false);
        }
    }
}
