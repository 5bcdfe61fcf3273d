package dev.larder.disk.files;

import dev.larder.DiskSettings;
import dev.larder.Ticker;
import dev.larder.internal.store.StoreException;
import dev.larder.internal.support.Log;
import java.io.IOException;
import java.nio.file.Files;
import java.util.concurrent.locks.StampedLock;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDBException;
import org.rocksdb.Status;

/**
 * A cache's files as a whole: opening, checking, reopening and deleting them.
 *
 * <p>Invariant: the database is replaced or closed only while nobody is inside {@link #use}. The caller sees to it that
 * {@link #reopen}, {@link #startAfresh} and {@link #close} run one at a time.
 */
final class Volume {
    final CacheDirectory directory;
    final Checkpoint checkpoint;
    final DiskSettings settings;

    private final StampedLock gate = new StampedLock();
    private @Nullable Database database;

    @FunctionalInterface
    interface Work<R extends @Nullable Object> {
        R on(Database database) throws RocksDBException, IOException;
    }

    private Volume(CacheDirectory directory, Checkpoint checkpoint, DiskSettings settings) {
        this.directory = directory;
        this.checkpoint = checkpoint;
        this.settings = settings;
    }

    /** With {@code expendable}, damaged files are dropped. Otherwise they are refused. */
    static Volume open(String cacheName, DiskSettings settings, Ticker ticker, boolean expendable) {
        CacheDirectory directory = null;
        Volume volume = null;
        try {
            directory = CacheDirectory.take(settings.directory(), cacheName, settings.persistent());
            volume = new Volume(directory, new Checkpoint(directory.path.resolve("checkpoint"), ticker), settings);
            volume.start(cacheName, expendable);
            return volume;
        } catch (IOException | RocksDBException | RuntimeException | Error failure) {
            try {
                if (volume != null) {
                    volume.close(false);
                } else if (directory != null) {
                    directory.release(false);
                }
            } catch (IOException also) {
                failure.addSuppressed(also);
            }
            if (failure instanceof StoreException refusal) {
                throw refusal;
            }
            throw StoreException.failure(
                    "cannot use " + settings.directory().toAbsolutePath() + " (" + failure
                            + "). Give it a disk.directory that this user may write, on a disk with room.",
                    failure);
        }
    }

    private void start(String cacheName, boolean expendable) throws IOException, RocksDBException {
        directory.emptyTrash();
        boolean blank = checkpoint.sequence() == 0 && !Files.exists(directory.data);
        if (blank || !settings.persistent() || checkpoint.sequence() == Checkpoint.TRANSIENT) {
            startAfresh();
            return;
        }
        try {
            if (!checkpoint.found || !directory.hasFormat()) {
                throw new DamageException("its checkpoint or its format cannot be read");
            }
            openChecked(true);
            checkpoint.save(checkpoint.sequence(), false);
        } catch (DamageException | RocksDBException failure) {
            if (!isDamage(failure)) {
                throw failure;
            }
            if (!expendable) {
                throw damaged(failure);
            }
            warnOfDamage(cacheName, failure);
            startAfresh();
        }
    }

    private void openChecked(boolean writable) throws RocksDBException, DamageException {
        Database opened = new Database(directory.data, settings.maxBytes(), writable);
        if (opened.rocks.getLatestSequenceNumber() < checkpoint.sequence()) {
            opened.close();
            throw new DamageException("writes are missing");
        }
        database = opened;
    }

    static boolean isDamage(Exception failure) {
        Status status = failure instanceof RocksDBException ofRocks ? ofRocks.getStatus() : null;
        return failure instanceof DamageException
                || (status != null && status.getCode() == Status.Code.Corruption)
                // Java's RocksDB has no code for a missing file.
                || (status != null && String.valueOf(status.getState()).contains("No such file"));
    }

    StoreException damaged(Exception finding) {
        return StoreException.failure(
                "found its files damaged (" + finding.getMessage() + "), and keeps them because eviction is off."
                        + " Restore " + directory.path + " from a backup, or delete it to start empty.",
                finding);
    }

    void warnOfDamage(String cacheName, Exception finding) {
        Log.warn("Cache \"" + cacheName + "\" found its files in " + directory.path + " damaged ("
                + finding.getMessage() + "), and starts empty.");
    }

    <R extends @Nullable Object> R use(Work<R> work) throws RocksDBException, IOException {
        long stamp = gate.readLock();
        try {
            return work.on(current());
        } finally {
            gate.unlockRead(stamp);
        }
    }

    /** Without the gate, for the one who alone may replace the database. */
    Database current() throws IOException {
        Database open = database;
        if (open == null) {
            throw new IOException("the database is closed");
        }
        return open;
    }

    /** Forces the writes so far to the device, and notes that they must be found again. */
    void sync() throws RocksDBException, IOException {
        use(open -> {
            long sequence = open.rocks.getLatestSequenceNumber();
            open.rocks.syncWal();
            checkpoint.save(sequence, false);
            return true;
        });
    }

    /** RocksDB takes no write after a failed one until it is reopened. If that fails too, reads may still work. */
    void reopen() throws RocksDBException, IOException {
        long stamp = closeDatabase();
        try {
            openChecked(true);
        } catch (RocksDBException failure) {
            openChecked(false);
            throw failure;
        } finally {
            gate.unlockWrite(stamp);
        }
    }

    /** Deletes every record. */
    void startAfresh() throws RocksDBException, IOException {
        long stamp = closeDatabase();
        try {
            // A kill from here on leaves files that the next run drops.
            if (Files.exists(directory.data)) {
                checkpoint.save(Checkpoint.TRANSIENT, true);
                directory.deleteData();
            }
            if (!directory.hasFormat()) {
                directory.writeFormat();
            }
            checkpoint.save(Checkpoint.TRANSIENT, false);
            openChecked(true);
            if (settings.persistent()) {
                checkpoint.save(0, true);
            }
        } finally {
            gate.unlockWrite(stamp);
        }
    }

    /** Returns with the gate shut. */
    private long closeDatabase() {
        Database open = database;
        if (open != null) {
            // A compaction that somebody asked for keeps the gate open until it ends.
            open.rocks.cancelAllBackgroundWork(false);
        }
        long stamp = gate.writeLock();
        database = null;
        if (open != null) {
            open.close();
        }
        return stamp;
    }

    void close(boolean delete) throws IOException {
        gate.unlockWrite(closeDatabase());
        try {
            if (delete) {
                checkpoint.save(Checkpoint.TRANSIENT, false);
            }
        } finally {
            try {
                checkpoint.close();
                if (delete) {
                    directory.deleteData();
                }
            } finally {
                directory.release(delete);
            }
        }
    }
}
