package dev.larder.faults;

/** A kind of call from the cache into the application's code, any one of which can be made to throw an Error. */
@SuppressWarnings("ImmutableEnumChecker") // Copies of keys and values have to find the same switch.
enum Site {
    TICKER,
    KEY_HASH_CODE,
    KEY_EQUALS,
    WRITE_OBJECT,
    READ_OBJECT,
    VALUE_EQUALS,
    WEIGHER,
    POLICY,
    ENTRY_TIMEOUT,
    LOADER,
    WRITER,
    PROCESSOR,
    SYNCHRONOUS_FILTER,
    SYNCHRONOUS_LISTENER,
    ASYNCHRONOUS_FILTER,
    ASYNCHRONOUS_LISTENER,
    REMOVAL_LISTENER;

    static final class Injected extends Error {
        private static final long serialVersionUID = 1L;

        Injected(Site site) {
            super(site.name());
        }
    }

    private volatile int callsLeft;

    /** Makes the call with this number from now on fail, on whichever thread. */
    synchronized void failCall(int number) {
        callsLeft = number;
    }

    boolean hasFailed() {
        return callsLeft == 0;
    }

    /** Tells whether the call has failed. If not, it no longer will. */
    synchronized boolean disarm() {
        boolean failed = callsLeft == 0;
        callsLeft = 0;
        return failed;
    }

    void called() {
        if (callsLeft > 0 && isDue()) {
            throw new Injected(this);
        }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Every write is synchronized.
    private synchronized boolean isDue() {
        return callsLeft > 0 && --callsLeft == 0;
    }
}
