package dev.larder.testing;

import static dev.larder.testing.Task.eventually;

import java.io.ObjectStreamClass;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;

/** Checks that nothing holds an object any more. */
public final class Garbage {
    /** The JDK's serialization keeps classes softly, which is no leak but would hide the lack of one. */
    public static final List<String> WITHOUT_SOFT_REFERENCES = List.of("-XX:SoftRefLRUPolicyMSPerMB=0");

    private Garbage() {}

    public static void assertCollected(WeakReference<?> reference) {
        eventually().pollInterval(Duration.ofMillis(150)).until(() -> {
            // JDK serialization keeps a class whose soft reference was cleared, until it next describes one.
            ObjectStreamClass.lookup(BitSet.class);
            System.gc();
            // Only a second collection clears that description, so that the next round makes a new one.
            System.gc();
            return reference.refersTo(null);
        });
    }
}
