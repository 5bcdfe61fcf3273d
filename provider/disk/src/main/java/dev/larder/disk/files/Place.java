package dev.larder.disk.files;

/**
 * Where one write of an entry is on disk. A key keeps its row when it is overwritten, and a row passes to another key
 * when its entry goes, so the serial tells a reader whether the row still has what it came for.
 */
public class Place {
    final long serial;

    // Set before the place is stored, and then changed under the lock for writing.
    int row;
    boolean valueInHead;
    volatile long deadline;
    boolean hidden;

    volatile boolean stored;

    protected Place(long serial) {
        this.serial = serial;
    }

    /** Whether the row has this write. It turns false before the row gets another. */
    public final boolean isStored() {
        return stored;
    }

    /** The deadline that a restart would find. */
    public final long deadline() {
        return deadline;
    }

    public final int row() {
        return row;
    }
}
