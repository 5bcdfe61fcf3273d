package dev.larder.disk.files;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.rocksdb.AbstractNativeReference;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.ColumnFamilyDescriptor;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.CompressionType;
import org.rocksdb.DBOptions;
import org.rocksdb.FlushOptions;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.WALRecoveryMode;

/** One opening of a cache's RocksDB, sized by the cache's bound. Any use after {@link #close} would crash the JVM. */
final class Database {
    private static final long SMALLEST_BUFFER = 64 << 10;
    private static final long LARGEST_BUFFER = 32 << 20;
    private static final int MOST_OPEN_FILES = 512;

    /** Named, so that a later RocksDB does not change the files unnoticed. */
    private static final int TABLE_FORMAT = 6;

    final RocksDB rocks;
    final ColumnFamilyHandle bodies;
    final ColumnFamilyHandle heads;
    private final List<AbstractNativeReference> options = new ArrayList<>();

    Database(Path path, long maxBytes, boolean writable) throws RocksDBException {
        Rocks shared = Rocks.get();
        DBOptions ofAll = databaseOptions(shared, maxBytes);
        ColumnFamilyOptions ofEach = familyOptions(shared, maxBytes);
        options.addAll(List.of(ofAll, ofEach));
        List<ColumnFamilyDescriptor> families = List.of(
                new ColumnFamilyDescriptor(RocksDB.DEFAULT_COLUMN_FAMILY, ofEach),
                new ColumnFamilyDescriptor("heads".getBytes(US_ASCII), ofEach));
        List<ColumnFamilyHandle> handles = new ArrayList<>();
        try {
            rocks = writable
                    ? RocksDB.open(ofAll, path.toString(), families, handles)
                    : RocksDB.openReadOnly(ofAll, path.toString(), families, handles);
        } catch (RocksDBException failure) {
            options.forEach(AbstractNativeReference::close);
            throw failure;
        }
        bodies = handles.get(0);
        heads = handles.get(1);
    }

    /** Logs, fresh tables and the output of a compaction all take room beside the data, in multiples of this. */
    static long bufferBytes(long maxBytes) {
        return Math.max(SMALLEST_BUFFER, Math.min(LARGEST_BUFFER, maxBytes / 64));
    }

    private static DBOptions databaseOptions(Rocks shared, long maxBytes) {
        long buffer = bufferBytes(maxBytes);
        return new DBOptions()
                .setCreateIfMissing(true)
                .setCreateMissingColumnFamilies(true)
                .setWalRecoveryMode(WALRecoveryMode.PointInTimeRecovery)
                .setWriteBufferManager(shared.writeBuffers)
                .setMaxTotalWalSize(3 * buffer)
                .setMaxManifestFileSize(buffer)
                .setAllowFAllocate(false)
                .setAllowConcurrentMemtableWrite(false)
                .setMaxOpenFiles(MOST_OPEN_FILES)
                .setTableCacheNumshardbits(2)
                .setMaxFileOpeningThreads(1)
                .setStatsDumpPeriodSec(0)
                .setStatsPersistPeriodSec(0)
                .setInfoLogLevel(InfoLogLevel.ERROR_LEVEL)
                .setMaxLogFileSize(SMALLEST_BUFFER)
                .setKeepLogFileNum(1);
    }

    private static ColumnFamilyOptions familyOptions(Rocks shared, long maxBytes) {
        long buffer = bufferBytes(maxBytes);
        // Writers wait for compaction when fresh tables take a fifth of the bound, and are not slowed down before.
        int mostFreshTables = (int) Math.max(12, Math.min(36, maxBytes / 5 / buffer));
        return new ColumnFamilyOptions()
                .setCompressionType(CompressionType.NO_COMPRESSION)
                .setWriteBufferSize(buffer)
                .setTargetFileSizeBase(buffer)
                .setMaxBytesForLevelBase(Math.max(4 * buffer, Math.min(16 * buffer, maxBytes / 16)))
                .setMaxCompactionBytes(Math.max(6 * buffer, Math.min(25 * buffer, maxBytes / 12)))
                .setLevelCompactionDynamicLevelBytes(true)
                .setLevel0FileNumCompactionTrigger(mostFreshTables / 3)
                .setLevel0SlowdownWritesTrigger(mostFreshTables)
                .setLevel0StopWritesTrigger(mostFreshTables)
                .setOptimizeFiltersForHits(true)
                .setTableFormatConfig(new BlockBasedTableConfig()
                        .setFormatVersion(TABLE_FORMAT)
                        .setBlockCache(shared.memory)
                        .setFilterPolicy(shared.filter)
                        .setCacheIndexAndFilterBlocks(true)
                        .setCacheIndexAndFilterBlocksWithHighPriority(true)
                        .setPinL0FilterAndIndexBlocksInCache(true));
    }

    static byte[] keyOf(int row) {
        return ByteBuffer.allocate(Integer.BYTES).putInt(row).array();
    }

    /** Starts to move the write buffers to files, which frees their memory. */
    boolean flush() throws RocksDBException {
        try (FlushOptions soon = new FlushOptions().setWaitForFlush(false).setAllowWriteStall(true)) {
            rocks.flush(soon, List.of(bodies, heads));
            return true;
        }
    }

    void close() {
        bodies.close();
        heads.close();
        rocks.close();
        options.forEach(AbstractNativeReference::close);
    }
}
