package dev.larder.disk;

import dev.larder.disk.files.Place;
import org.jspecify.annotations.Nullable;

/** What the index has in place of a value. Each write makes a new one. */
final class Handle extends Place {
    /** With compressed references. */
    static final int BYTES = 48;

    /** The value while the {@link HeapPart} keeps it: {@link Encoded}, or in the heap's own stored form. */
    volatile @Nullable Object cached;

    /** When the heap part last heard of a use, by its count of admissions. A race costs one more notice, or one less. */
    int noticedAt;

    /** While the value is being set. Only the key's holder uses it. */
    @Nullable
    Write write;

    /** A write on its way through the index. */
    static final class Write {
        final Encoded value;

        /** The value that it replaces, read before its row was overwritten, if anyone will want it. */
        @Nullable
        Object replaced;

        boolean reported;

        Write(Encoded value) {
            this.value = value;
        }
    }

    Handle(long serial) {
        super(serial);
    }

    /** Identity. The row outlasts an overwrite, so the heap part's policy knows a key again by it. */
    @Override
    public int hashCode() {
        return row();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other;
    }
}
