package dev.larder.disk;

import dev.larder.disk.files.Records;
import dev.larder.internal.store.History;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** The index's history across restarts. Invalidations of all pages are kept; those of tags are lost, and so presumed. */
final class DiskHistory implements History {
    private final History ofThisRun;
    private final Records records;
    private final long start;

    DiskHistory(History ofThisRun, Records records) {
        this.ofThisRun = ofThisRun;
        this.records = records;
        start = ofThisRun.mark();
    }

    @Override
    public long mark() {
        return ofThisRun.mark();
    }

    @Override
    public void invalidate(@Nullable String tag) {
        if (tag == null) {
            records.raiseLeastPageVersion(mark());
        } else {
            ofThisRun.invalidate(tag);
        }
    }

    @Override
    public long leastVersion(Collection<String> tags) {
        long ofAll = records.leastPageVersion();
        return tags.isEmpty() ? ofAll : Math.max(ofAll, Math.max(start, ofThisRun.leastVersion(tags)));
    }
}
