package dev.larder.internal.footprint;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the collector says of the heap. Making one loads the JDK's management classes, which takes a while. */
final class HeapGauge {
    static final long MAX = Runtime.getRuntime().maxMemory();

    /** The old generation, or the whole heap if it has no generations. */
    private final List<MemoryPoolMXBean> old = new ArrayList<>();

    private final List<MemoryPoolMXBean> young = new ArrayList<>();

    /** ZGC and Shenandoah, whose beans count cycles apart from pauses. */
    private final List<GarbageCollectorMXBean> concurrent = ManagementFactory.getGarbageCollectorMXBeans().stream()
            .filter(collector -> collector.getName().endsWith("Cycles"))
            .toList();

    HeapGauge() {
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            if (pool.getType() == MemoryType.HEAP) {
                (pool.getName().contains("Young") || !pool.isUsageThresholdSupported() ? young : old).add(pool);
            }
        }
    }

    /** With all garbage. */
    static long used() {
        Runtime runtime = Runtime.getRuntime();
        return runtime.totalMemory() - runtime.freeMemory();
    }

    /** What has survived a collection, with the old generation's garbage. */
    long survived() {
        long bytes = afterCollection(young);
        for (MemoryPoolMXBean pool : old) {
            bytes += usedOf(pool.getUsage());
        }
        return bytes;
    }

    /** The live heap, as of the last collection of the old generation. */
    long live() {
        // The young generation of a concurrent collector fills again before a cycle ends.
        return Math.min(used(), oldAfterCollection() + (isConcurrent() ? 0 : afterCollection(young)));
    }

    /**
     * Has a concurrent collector run a cycle, which stops no other thread, so that {@link #live} is exact. Its own cycles
     * say little, since the application fills the heap again before they end.
     *
     * @return false if the collector is of another kind, or explicit collections are switched off
     */
    boolean collectConcurrently() {
        if (!isConcurrent()) {
            return false;
        }
        long before = cycles();
        System.gc();
        return cycles() != before;
    }

    boolean isConcurrent() {
        return !concurrent.isEmpty();
    }

    private long cycles() {
        return concurrent.stream()
                .mapToLong(GarbageCollectorMXBean::getCollectionCount)
                .sum();
    }

    /** It changes only when the old generation is collected. */
    long oldAfterCollection() {
        return afterCollection(old);
    }

    /** Whether its last collection left the old generation fuller than this part of its own maximum. */
    boolean isOldFullerThan(double fraction) {
        long most = 0;
        for (MemoryPoolMXBean pool : old) {
            MemoryUsage usage = pool.getUsage();
            most += usage == null || usage.getMax() < 0 ? MAX : usage.getMax();
        }
        return (double) oldAfterCollection() > fraction * (double) Math.min(most, MAX);
    }

    private static long afterCollection(List<MemoryPoolMXBean> pools) {
        long bytes = 0;
        for (MemoryPoolMXBean pool : pools) {
            bytes += usedOf(pool.getCollectionUsage());
        }
        return bytes;
    }

    private static long usedOf(@Nullable MemoryUsage usage) {
        return usage == null ? 0 : usage.getUsed();
    }
}
