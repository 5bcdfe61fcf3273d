package dev.larder.disk.files;

import dev.larder.DiskSettings;
import dev.larder.Ticker;
import dev.larder.internal.concurrent.Clock;
import dev.larder.internal.store.StoreException;
import dev.larder.internal.support.Log;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.WriteBatch;

/**
 * A cache's entries on disk, each a {@link Head} and a {@link Body} that are written together: a small value in its
 * head's record, and a large one in a record of its own, which a restart does not read.
 *
 * <p>Invariant: whatever was {@linkplain #discard discarded} before a write began is deleted with that write at the
 * latest. So an eviction costs no write of its own, and yet no key is ever on disk twice. When a write returns, it is in
 * RocksDB's log, which outlives the process. After one has failed, all fail until {@link #repair} succeeds.
 */
public final class Records {
    private static final int DELETES_IN_A_BATCH = 1024;

    /** A batch keeps its native buffer, so one that has grown beyond this is not used again. */
    private static final int KEPT_BATCH_BYTES = 256 << 10;

    /** Up to this size a value costs a restart less than a second record would cost each write. */
    private static final int LARGEST_VALUE_IN_HEAD = 1536;

    /** Has passed on every clock. */
    private static final long HIDDEN = 0;

    final Volume volume;

    private final String cacheName;
    private final Compactions compactions;
    private final Rocks shared;
    private final Rows rows = new Rows();
    private final AtomicLong serials;
    private final boolean persistent;
    private final boolean syncsAlways;
    private final boolean expendable;

    /** Guards the batch, the changes to places, and replacing the database. No users' code but a ticker runs under it. */
    private final ReentrantLock writing = new ReentrantLock();

    /** Includes every row that has a body's record on disk. */
    private final BitSet withBody = new BitSet();

    private WriteBatch batch;
    private boolean closed;
    private volatile @Nullable Exception failure;
    private volatile long writtenBytes;

    @FunctionalInterface
    private interface Step {
        void run() throws RocksDBException, IOException;
    }

    /** With {@code expendable}, damaged files are dropped. Otherwise they are refused. */
    public Records(String cacheName, DiskSettings settings, Ticker ticker, boolean expendable) {
        this.cacheName = cacheName;
        this.expendable = expendable;
        persistent = settings.persistent();
        syncsAlways = persistent && settings.sync() == DiskSettings.Sync.ALWAYS;
        shared = Rocks.get();
        volume = Volume.open(cacheName, settings, ticker, expendable);
        compactions = new Compactions(volume);
        batch = new WriteBatch();
        // No run makes a write in every nanosecond.
        serials = new AtomicLong(clock().exact());
    }

    /** The clock of versions and deadlines, which goes on from the last run. */
    public Clock clock() {
        return volume.checkpoint.clock;
    }

    public long nextSerial() {
        return serials.incrementAndGet();
    }

    /** Up to so many of an earlier run's heads, by row, from that row on. {@link #adopt} each in this order. */
    public Map<Integer, Head> scan(int fromRow, int most) {
        Map<Integer, Head> heads = new LinkedHashMap<>();
        try {
            return volume.use(database -> {
                try (RocksIterator at = database.rocks.newIterator(database.heads, shared.readOnce)) {
                    for (at.seek(Database.keyOf(fromRow)); at.isValid() && heads.size() < most; at.next()) {
                        heads.put(ByteBuffer.wrap(at.key()).getInt(), Head.parse(at.value()));
                    }
                    at.status();
                }
                return heads;
            });
        } catch (RocksDBException | IOException cause) {
            if (!Volume.isDamage(cause)) {
                throw unavailable("read", cause);
            }
            if (!expendable) {
                throw volume.damaged(cause);
            }
            failure = cause;
            return Map.of();
        }
    }

    public void adopt(Place place, int row, Head head) {
        rows.adopt(row);
        if (head.serial() > serials.get()) {
            serials.set(head.serial());
        }
        withBody.set(row, !head.hasValue());
        place.row = row;
        place.valueInHead = head.hasValue();
        place.deadline = head.deadline();
        place.stored = true;
    }

    /** The value, or null if the row does not have it: it is damaged, or the place is no longer stored. */
    public @Nullable Body read(Place place) {
        try {
            byte[] record = volume.<byte @Nullable []>use(database -> database.rocks.get(
                    place.valueInHead ? database.heads : database.bodies, Database.keyOf(place.row)));
            return record == null
                    ? null
                    : Body.parse(record, place.valueInHead ? Head.end(record) : Long.BYTES, place.serial);
        } catch (RocksDBException | IOException cause) {
            if (Volume.isDamage(cause)) {
                return null;
            }
            throw unavailable("read", cause);
        }
    }

    /** Stores an entry, in the row of the key's old value if it has one. The key is held. */
    public void put(
            @Nullable Place old, Place place, long version, long deadline, long timeout, byte[] key, Body body) {
        place.valueInHead = persistent && body.length() <= LARGEST_VALUE_IN_HEAD;
        byte[] head = new Head(place.serial, version, deadline, timeout, body.length(), key, place.valueInHead)
                .toRecord(body);
        byte[] apart = place.valueInHead ? null : body.toRecord(place.serial);
        place.deadline = deadline;
        compactions.awaitRoom(Head.weight(key.length, body.length()));
        write(() -> {
            deleteDoomed(DELETES_IN_A_BATCH);
            Place replaced = old != null && old.stored ? old : null;
            int[] doomed = rows.beginDeleting(Integer.MAX_VALUE);
            boolean inherits = replaced == null && doomed.length > 0;
            place.row = replaced != null ? replaced.row : inherits ? doomed[0] : rows.take();
            try {
                if (replaced != null) {
                    replaced.stored = false;
                }
                writeRow(place.row, head, apart, doomed, inherits ? 1 : 0);
                place.stored = true;
            } finally {
                rows.endDeleting(doomed, place.stored, inherits);
                if (!place.stored && replaced != null) {
                    replaced.stored = true;
                } else if (!place.stored && !inherits) {
                    rows.doom(place.row);
                }
            }
        });
    }

    /** Writes one row's records, and with them deletes the doomed rows from an index on. */
    private void writeRow(int row, byte[] head, byte @Nullable [] body, int[] doomed, int from)
            throws RocksDBException, IOException {
        if (body == null && !withBody.get(row) && from == doomed.length) {
            writeHead(row, head);
            return;
        }
        Database database = volume.current();
        byte[] key = Database.keyOf(row);
        beginBatch(doomed, from);
        if (body != null) {
            withBody.set(row);
            batch.put(database.bodies, key, body);
        } else if (withBody.get(row)) {
            batch.delete(database.bodies, key);
        }
        if (persistent) {
            batch.put(database.heads, key, head);
        }
        send(head.length + (body == null ? 0 : body.length));
        withBody.set(row, body != null);
    }

    /** One call of RocksDB, where a batch takes three. */
    @SuppressWarnings("NonAtomicVolatileUpdate") // Under the lock.
    private void writeHead(int row, byte[] record) throws RocksDBException, IOException {
        Database database = volume.current();
        database.rocks.put(database.heads, shared.logged, Database.keyOf(row), record);
        writtenBytes += record.length;
    }

    /** Changes the deadline that a restart finds, and with a {@code timeout} that is not negative, that as well. */
    public void retime(Place place, long deadline, long timeout) {
        if (persistent) {
            write(() -> {
                rewriteHead(place, place.hidden ? HIDDEN : deadline, timeout);
                place.deadline = deadline;
            });
        }
    }

    /** Keeps the entry from a restart, or shows it again, while this run goes on reading it. The key is held. */
    public void setHidden(Place place, boolean hidden) {
        write(() -> {
            rewriteHead(place, hidden ? HIDDEN : place.deadline, -1);
            place.hidden = hidden;
        });
    }

    private void rewriteHead(Place place, long deadline, long timeout) throws RocksDBException, IOException {
        Database database = volume.current();
        byte[] row = Database.keyOf(place.row);
        byte[] found = persistent && place.stored ? database.rocks.get(database.heads, row) : null;
        if (found != null) {
            Head.retime(found, deadline, timeout);
            writeHead(place.row, found);
        }
    }

    /** Gives an entry up, without waiting. The key is held. */
    public void discard(Place place) {
        if (place.stored) {
            place.stored = false;
            rows.doom(place.row);
        }
    }

    /** Whether a restart would find none of the entries that were discarded. */
    public boolean isSettled() {
        return rows.undeleted() == 0;
    }

    /** Deletes what was discarded. */
    public void settle() {
        if (!isSettled()) {
            write(() -> deleteDoomed(0));
        }
    }

    /** As {@link #settle}, and gives the room back soon. A cache with no entry left gets over a full disk this way. */
    public void settleAndShrink() {
        if (isFailing() && rows.noneTaken()) {
            repair();
        }
        boolean many = rows.undeleted() > DELETES_IN_A_BATCH;
        settle();
        if (many || volume.directory.dataBytes() > Database.bufferBytes(volume.settings.maxBytes())) {
            compactions.start();
        }
    }

    private void deleteDoomed(int leaving) throws RocksDBException, IOException {
        // Not until none is left, since other threads may go on discarding.
        for (int left = rows.undeleted(); left > leaving; left -= DELETES_IN_A_BATCH) {
            int[] doomed = rows.beginDeleting(left <= DELETES_IN_A_BATCH ? Integer.MAX_VALUE : DELETES_IN_A_BATCH);
            boolean deleted = false;
            try {
                beginBatch(doomed, 0);
                send(doomed.length * 2 * Long.BYTES);
                deleted = true;
            } finally {
                rows.endDeleting(doomed, deleted, false);
            }
        }
    }

    private void beginBatch(int[] doomed, int from) throws RocksDBException, IOException {
        batch.clear();
        for (int i = from; i < doomed.length; i++) {
            byte[] row = Database.keyOf(doomed[i]);
            if (withBody.get(doomed[i])) {
                batch.delete(volume.current().bodies, row);
            }
            if (persistent) {
                batch.delete(volume.current().heads, row);
            }
        }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Under the lock.
    private void send(int bytes) throws RocksDBException, IOException {
        volume.current().rocks.write(shared.logged, batch);
        writtenBytes += bytes;
        if (bytes > KEPT_BATCH_BYTES) {
            WriteBatch fresh = new WriteBatch();
            batch.close();
            batch = fresh;
        }
    }

    private void write(Step step) {
        writing.lock();
        try {
            checkWritable();
            step.run();
        } catch (RocksDBException | IOException cause) {
            throw failed(cause);
        } finally {
            writing.unlock();
        }
        // Outside the lock, so that writers share a trip to the device.
        if (syncsAlways) {
            attempt(() -> volume.use(database -> {
                database.rocks.syncWal();
                return true;
            }));
        }
    }

    private void attempt(Step step) {
        try {
            step.run();
        } catch (RocksDBException | IOException cause) {
            throw failed(cause);
        }
    }

    public void checkWritable() {
        Exception cause = failure;
        if (cause != null) {
            throw unavailable("write", cause);
        }
    }

    private synchronized StoreException failed(Exception cause) {
        StoreException told = unavailable("write", cause);
        if (failure == null) {
            failure = cause;
            Log.warn("Cache \"" + cacheName + "\" " + told.getMessage());
        }
        return told;
    }

    /** RocksDB's messages name files and rows, and neither keys nor values. */
    private StoreException unavailable(String verb, Exception cause) {
        return StoreException.unavailable(
                "cannot " + verb + " its files in " + volume.directory.path + " (" + cause.getMessage()
                        + "). Free space on that disk or repair it, and the cache recovers by itself; or clear the cache.",
                cause);
    }

    public boolean isFailing() {
        return failure != null;
    }

    /** Whether only dropping every entry will let the cache write again, and it may do that. */
    public boolean isBeyondRepair() {
        Exception cause = failure;
        return expendable && cause != null && Volume.isDamage(cause);
    }

    /** Tries to end a failure, and tells whether writes work. */
    public boolean repair() {
        writing.lock();
        try {
            Exception cause = failure;
            if (cause == null || closed) {
                return cause == null;
            }
            if (rows.noneTaken()) {
                if (Volume.isDamage(cause)) {
                    volume.warnOfDamage(cacheName, cause);
                }
                volume.startAfresh();
                rows.endDeleting(rows.beginDeleting(Integer.MAX_VALUE), true, false);
            } else if (hasRoomToReopen()) {
                volume.reopen();
                deleteDoomed(0);
            } else {
                return false;
            }
            failure = null;
            Log.warn("Cache \"" + cacheName + "\" can write its files again.");
            return true;
        } catch (RocksDBException | IOException cause) {
            failure = cause;
            return false;
        } finally {
            writing.unlock();
        }
    }

    /** Opening turns the log into tables. */
    private boolean hasRoomToReopen() {
        return volume.directory.path.toFile().getUsableSpace() > 4 * Database.bufferBytes(volume.settings.maxBytes());
    }

    /** About how many bytes this run has written. */
    public long writtenBytes() {
        return writtenBytes;
    }

    /** Forces the writes so far to the device, and notes the time for the next run. */
    public void sync() {
        if (persistent) {
            attempt(volume::sync);
        }
    }

    /** Leaves the shared write buffers to other caches. False if RocksDB is too busy for that now. */
    public boolean flush() {
        try {
            volume.use(Database::flush);
            return true;
        } catch (RocksDBException | IOException toldToTheNextWriter) {
            return false;
        }
    }

    public long leastPageVersion() {
        return volume.checkpoint.leastPageVersion();
    }

    public void raiseLeastPageVersion(long version) {
        try {
            volume.checkpoint.raiseLeastPageVersion(version, persistent);
        } catch (IOException cause) {
            throw unavailable("write", cause);
        }
    }

    /** With {@code delete}, nothing of the cache is left. */
    public void close(boolean delete) {
        writing.lock();
        try {
            if (!delete && repair()) {
                attempt(() -> deleteDoomed(0));
                sync();
            }
        } finally {
            try {
                closed = true;
                failure = new IOException("the cache is closed");
                batch.close();
                volume.close(delete);
            } catch (IOException cause) {
                Log.warn("Cache \"" + cacheName + "\" could not clean up " + volume.directory.path + " (" + cause
                        + ").");
            } finally {
                writing.unlock();
            }
        }
    }
}
