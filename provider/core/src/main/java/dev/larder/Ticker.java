package dev.larder;

import java.io.Serializable;

/** The source of time for deadlines, leases and ages. Tests supply one that they move by hand. */
@FunctionalInterface
public interface Ticker extends Serializable {
    /** {@return nanoseconds since any fixed moment; never less than an earlier answer} */
    long nanos();

    /** {@return the default ticker, which reads {@link System#nanoTime} on each read of an entry with a deadline} */
    static Ticker system() {
        return BuiltInTicker.SYSTEM;
    }

    /**
     * A ticker that skips reading the clock while an entry's deadline is more than a second away, judged by a time that
     * a background thread keeps.
     *
     * <p>The cost: after the process was paused for more than a second, reads may return entries that expired during
     * the pause, until that thread has run again, usually within milliseconds. A deadline is also set from that time,
     * so an entry may expire early, by as much as that thread lagged when the entry was written.
     *
     * @return the ticker
     */
    static Ticker coarse() {
        return BuiltInTicker.COARSE;
    }
}
