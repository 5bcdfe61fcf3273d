package dev.larder.internal.concurrent;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Names each live thread by a number of its own, small enough to share a word with a lock's flags.
 *
 * <p>The lower half of the range comes straight from thread ids, which the JVM never reuses. A thread whose id is too
 * large for that, or whose class may override {@link Thread#getId}, borrows a number from the upper half. The number is
 * lent again once the collector has found that thread's locals unreachable.
 */
final class ThreadTokens {
    static final int BITS = (1 << 27) - 1;

    private static final int RESERVED = 3;
    private static final int FIRST_LENT = 1 << 26;
    private static final Module JDK = Thread.class.getModule();

    static {
        Handles.initialize(Loan.class);
    }

    private ThreadTokens() {}

    static int current() {
        Thread thread = Thread.currentThread();
        if (thread.getClass() == Thread.class || thread.getClass().getModule() == JDK) {
            long id = thread.getId();
            if (id < FIRST_LENT - RESERVED) {
                return (int) id + RESERVED;
            }
        }
        return Loan.TOKEN.get()[0];
    }

    private static final class Loan extends WeakReference<int[]> {
        /** Holds only the JDK's classes, so a pooled thread does not keep Larder's class loader. */
        static final ThreadLocal<int[]> TOKEN = ThreadLocal.withInitial(Loan::borrow);

        /** A reference that is itself unreachable would never be queued. */
        private static final Set<Loan> OPEN = ConcurrentHashMap.newKeySet();

        private static final ReferenceQueue<int[]> ENDED = new ReferenceQueue<>();
        private static final AtomicInteger NEXT = new AtomicInteger(FIRST_LENT);

        private final int token;

        private Loan(int[] holder) {
            super(holder, ENDED);
            token = holder[0];
        }

        private static int[] borrow() {
            Reference<? extends int[]> ended = ENDED.poll();
            int[] holder = {ended instanceof Loan loan && OPEN.remove(loan) ? loan.token : unusedToken()};
            OPEN.add(new Loan(holder));
            return holder;
        }

        private static int unusedToken() {
            int token = NEXT.getAndUpdate(next -> Math.min(next, BITS) + 1);
            if (token > BITS) {
                throw new IllegalStateException("Larder serves at most " + FIRST_LENT + " threads at a time.");
            }
            return token;
        }
    }
}
