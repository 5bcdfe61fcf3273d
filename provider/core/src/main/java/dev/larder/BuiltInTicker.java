package dev.larder;

/** Both tell the same time; the engine recognises them to know how often it has to ask. */
enum BuiltInTicker implements Ticker {
    SYSTEM,
    COARSE;

    @Override
    public long nanos() {
        return System.nanoTime();
    }
}
