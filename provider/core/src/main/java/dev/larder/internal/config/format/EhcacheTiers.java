package dev.larder.internal.config.format;

import dev.larder.internal.config.model.DiskModule;
import dev.larder.internal.config.model.Layer;
import dev.larder.internal.config.model.Setting;
import dev.larder.internal.config.source.ConfigNode;
import dev.larder.internal.config.source.Warnings;
import org.jspecify.annotations.Nullable;

/** Translates the heap, off-heap and disk tiers of Ehcache's caches. */
final class EhcacheTiers {
    private static final String ADD_MODULE = "Add the dependency " + DiskModule.ARTIFACT;

    private final ConfigNode root;
    private final Warnings warnings;
    private final boolean hasDiskModule;

    EhcacheTiers(ConfigNode root, Warnings warnings, boolean hasDiskModule) {
        this.root = root;
        this.warnings = warnings;
        this.hasDiskModule = hasDiskModule;
    }

    /** Reads a {@code heap} or {@code resources} element, and returns whether it has a tier outside the heap. */
    boolean read(ConfigNode resources, Layer settings) {
        if (resources.name().equals("heap")) {
            readBound(resources, settings);
            return false;
        }
        Unsupported.CLUSTERING.check(resources, "clustered", "clustered-dedicated", "clustered-shared");
        ConfigNode heap = tier(resources, "heap", "sharedHeap");
        ConfigNode offheap = tier(resources, "offheap", "sharedOffheap");
        ConfigNode disk = tier(resources, "disk", "sharedDisk");
        ConfigNode lowest = disk != null ? disk : offheap;
        if (lowest != null && (disk == null || !hasDiskModule)) {
            readAsHeap(lowest, settings);
            resources.all("heap").forEach(ConfigNode::skip);
            resources.all("offheap").forEach(ConfigNode::skip);
            return true;
        }
        if (heap != null) {
            readBound(heap, settings);
        }
        if (disk != null) {
            readDisk(disk, settings);
            if (offheap != null) {
                warnings.withoutEffect(offheap);
            }
        }
        return disk != null;
    }

    private void readDisk(ConfigNode disk, Layer settings) {
        ConfigNode persistence = root.child("persistence");
        if (persistence == null) {
            throw disk.error("needs a directory. Add <persistence directory=\"...\"/> to the file.");
        }
        ConfigNode directory = EhcacheFormat.withProperties(persistence.required("@directory"));
        settings.set(Setting.DISK, true, disk);
        settings.set(Setting.DISK_DIRECTORY, Scalars.path(directory), directory);
        settings.set(Setting.DISK_MAX_BYTES, bytes(disk), disk);
        settings.set(Setting.DISK_PERSISTENT, isPersistent(disk), disk);
    }

    /** Ehcache keeps every entry in its lowest tier, and the tiers above only cache that one. So it is the bound. */
    private void readAsHeap(ConfigNode lowest, Layer settings) {
        if (isPersistent(lowest)) {
            throw lowest.error("keeps entries across restarts, which needs Larder's disk tier. " + ADD_MODULE + ".");
        }
        settings.set(Setting.MAX_BYTES, bytes(lowest), lowest);
        settings.set(Setting.CAPPED_BY_BUDGET, true, lowest);
        warnings.about(
                lowest,
                "becomes a bound on bytes in the heap, within the memory budget. "
                        + (lowest.name().equals("disk")
                                ? ADD_MODULE + " to keep the entries on disk."
                                : "Check that the heap is large enough, or set larder.memory-budget."));
    }

    private static boolean isPersistent(ConfigNode tier) {
        ConfigNode persistent = tier.child("@persistent");
        return persistent != null && Scalars.flag(persistent);
    }

    private static void readBound(ConfigNode heap, Layer settings) {
        ConfigNode unit = heap.child("@unit");
        if (unit == null || Scalars.word(unit).equals("entries")) {
            settings.set(Setting.MAX_ENTRIES, EhcacheFormat.number(heap, 1), heap);
        } else {
            settings.set(Setting.MAX_BYTES, bytes(heap), heap);
        }
    }

    /** The cache's own tier of that kind, or the manager's if the cache shares it. */
    private @Nullable ConfigNode tier(ConfigNode resources, String name, String sharedName) {
        ConfigNode share = resources.child(sharedName);
        if (share == null) {
            return resources.child(name);
        }
        warnings.about(share, "gives this cache a bound of its own, as large as the whole shared tier.");
        return root.required("shared-resources").required(name);
    }

    private static long bytes(ConfigNode tier) {
        ConfigNode unit = tier.child("@unit");
        String name = unit == null ? "b" : Scalars.word(unit);
        if (unit != null && !name.matches("[kmgtp]?b")) {
            throw unit.badValue("B, kB, MB, GB, TB or PB, or entries for the heap");
        }
        return EhcacheFormat.number(tier, name.length() == 1 ? 1 : Scalars.multiple(name.charAt(0), 1024));
    }
}
