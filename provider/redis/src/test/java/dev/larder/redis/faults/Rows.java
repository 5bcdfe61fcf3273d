package dev.larder.redis.faults;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import javax.cache.Cache;
import javax.cache.integration.CacheLoader;
import javax.cache.integration.CacheWriter;

/** The source behind one cache: a mapped file, so that all JVMs share it and it outlives each of them. */
final class Rows implements CacheLoader<Integer, Long>, CacheWriter<Integer, Long> {
    static final int COUNT = 256;
    static final Set<Integer> KEYS =
            Set.copyOf(IntStream.range(0, COUNT).boxed().toList());

    private static final VarHandle CELL = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());
    private static final long ABSENT = 0;
    private static final int ROW_BYTES = 2 * Long.BYTES;

    /** Widens the gap between the source and the cache, in which a fault does the most harm. */
    private static final long LATENCY = TimeUnit.MILLISECONDS.toNanos(5);

    private final ByteBuffer file;

    Rows(Path path) {
        try (FileChannel channel =
                FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            file = channel.map(FileChannel.MapMode.READ_WRITE, 0, (long) COUNT * ROW_BYTES);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The row, or null. */
    Long get(int key) {
        long value = (long) CELL.getVolatile(file, key * ROW_BYTES);
        return value == ABSENT ? null : value;
    }

    /** The wall-clock time of the row's last change, in milliseconds. */
    long changedAt(int key) {
        return (long) CELL.getVolatile(file, key * ROW_BYTES + Long.BYTES);
    }

    private void set(int key, long value) {
        CELL.setVolatile(file, key * ROW_BYTES + Long.BYTES, System.currentTimeMillis());
        CELL.setVolatile(file, key * ROW_BYTES, value);
        LockSupport.parkNanos(LATENCY);
    }

    @Override
    public Long load(Integer key) {
        return loadAll(List.of(key)).get(key);
    }

    @Override
    public Map<Integer, Long> loadAll(Iterable<? extends Integer> keys) {
        Map<Integer, Long> found = new HashMap<>();
        keys.forEach(key -> found.compute(key, (unused, before) -> get(key)));
        LockSupport.parkNanos(LATENCY);
        return found;
    }

    @Override
    public void write(Cache.Entry<? extends Integer, ? extends Long> entry) {
        set(entry.getKey(), entry.getValue());
    }

    @Override
    public void writeAll(Collection<Cache.Entry<? extends Integer, ? extends Long>> entries) {
        entries.forEach(this::write);
        entries.clear();
    }

    @Override
    public void delete(Object key) {
        set((Integer) key, ABSENT);
    }

    @Override
    public void deleteAll(Collection<?> keys) {
        keys.forEach(this::delete);
        keys.clear();
    }
}
