package dev.larder.internal.jcache;

import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongSupplier;

/** The groups of operations of one cache, all on one commit path. */
final class Operations<K, V> {
    final Parts<K, V> parts;
    final Loading<K, V> loading;
    final BulkLoading<K, V> bulkLoading;
    final Reads<K, V> reads;
    final Writes<K, V> writes;
    final BulkWrites<K, V> bulkWrites;
    final Processing<K, V> processing;
    final Preloading<K, V> preloading;
    final Locks<K, V> locks;

    /** What sessions know this cache by. Caches in other JVMs must differ, and JVMs may start in the same instant. */
    final long node = ThreadLocalRandom.current().nextLong() ^ System.nanoTime() * 0x9E3779B97F4A7C15L;

    /** The present point in this cache's history. */
    final LongSupplier mark;

    Operations(Parts<K, V> parts, boolean evicts, ClassLoader classes) {
        this.parts = parts;
        Commit<K, V> commit = new Commit<>(parts);
        loading = new Loading<>(parts, commit);
        bulkLoading = new BulkLoading<>(parts, loading);
        reads = new Reads<>(parts, commit, loading, bulkLoading);
        writes = new Writes<>(parts, commit);
        bulkWrites = new BulkWrites<>(parts, commit, evicts);
        processing = new Processing<>(parts, commit, loading);
        preloading = new Preloading<>(parts, bulkLoading, classes);
        locks = new Locks<>(parts, commit);
        mark = () -> parts.guard.translating(parts.store::mark);
    }
}
