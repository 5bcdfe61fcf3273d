package dev.larder.disk.files;

import dev.larder.internal.store.StoreException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import org.jspecify.annotations.Nullable;
import org.rocksdb.BloomFilter;
import org.rocksdb.LRUCache;
import org.rocksdb.NativeLibraryLoader;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.WriteBufferManager;
import org.rocksdb.WriteOptions;

/** RocksDB's native library, and the native memory that all caches of this JVM share. */
final class Rocks {
    static final long NATIVE_BYTES = 128 << 20;

    /** The write buffers' part of that. Blocks and indexes of files get whatever these leave. */
    private static final long WRITE_BUFFER_BYTES = 96 << 20;

    private static @Nullable Rocks loaded;

    final LRUCache memory = new LRUCache(NATIVE_BYTES, 4, false, 0.5);
    final WriteBufferManager writeBuffers = new WriteBufferManager(WRITE_BUFFER_BYTES, memory);
    final BloomFilter filter = new BloomFilter(10);
    final ReadOptions readOnce = new ReadOptions().setFillCache(false);
    final WriteOptions logged = new WriteOptions();

    private Rocks() {}

    static synchronized Rocks get() {
        if (loaded == null) {
            try {
                loadLibrary();
            } catch (IOException | RuntimeException | LinkageError e) {
                throw StoreException.failure(
                        "cannot load RocksDB's native library. Let java.io.tmpdir name a directory that has room and"
                                + " allows execution, or put the library on java.library.path.",
                        e);
            }
            loaded = new Rocks();
        }
        return loaded;
    }

    /** RocksDB deletes its copy of the library only at a clean exit, so each kill would leave 15 MB behind. */
    private static void loadLibrary() throws IOException {
        File unpacked = Files.createTempDirectory("larder-rocksdb").toFile();
        unpacked.deleteOnExit();
        try {
            NativeLibraryLoader.getInstance().loadLibrary(unpacked.getPath());
            RocksDB.loadLibrary();
        } finally {
            try {
                CacheDirectory.deleteTree(unpacked.toPath());
            } catch (IOException inUse) {
                // Windows keeps a loaded library.
            }
        }
    }
}
