package dev.larder.internal.concurrent;

import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The threads that wait for one subject, in order of arrival. A line exists only while somebody is in it, and its
 * monitor guards its links.
 */
final class WaitLine {
    private static final ConcurrentMap<Object, WaitLine> BY_SUBJECT = new ConcurrentHashMap<>();

    private final Object subject;
    private @Nullable Place first;
    private @Nullable Place last;
    private int length;
    private boolean dissolved;

    /** One thread's place in a line. */
    static class Place {
        final Thread thread = Thread.currentThread();

        /** Set before leaving, which a full stack can prevent. The others then clear the place away. */
        volatile boolean over;

        private @Nullable WaitLine line;
        private @Nullable Place ahead;
        private @Nullable Place behind;
        private int aheadOnArrival;

        final void join(Object subject) {
            while (line == null) {
                WaitLine found = BY_SUBJECT.computeIfAbsent(subject, WaitLine::new);
                if (!found.append(this)) {
                    BY_SUBJECT.remove(subject, found);
                }
            }
        }

        /** Zero for the first in line, and otherwise the number that were ahead when it arrived. */
        final int distance() {
            return line == null || equals(line.firstWaiting()) ? 0 : aheadOnArrival;
        }

        /** Wakes the next in line if this one was first, since it may have taken a wake-up that it did not use. */
        final void leave() {
            if (line != null) {
                line.remove(this);
            }
        }
    }

    private WaitLine(Object subject) {
        this.subject = subject;
    }

    static void wake(Object subject, boolean all) {
        WaitLine line = BY_SUBJECT.get(subject);
        if (line != null) {
            for (Place place = line.firstWaiting(); place != null; place = all ? line.behind(place) : null) {
                LockSupport.unpark(place.thread);
            }
        }
    }

    private synchronized boolean append(Place place) {
        if (dissolved) {
            return false;
        }
        place.line = this;
        place.aheadOnArrival = length++;
        place.ahead = last;
        if (last == null) {
            first = place;
        } else {
            last.behind = place;
        }
        last = place;
        return true;
    }

    private synchronized @Nullable Place firstWaiting() {
        while (first != null && first.over) {
            unlink(first);
        }
        return first;
    }

    /** A place that has left still points to the one that was behind it, so a walk down the line misses nobody. */
    private synchronized @Nullable Place behind(Place place) {
        return place.behind;
    }

    private void remove(Place place) {
        Place next;
        synchronized (this) {
            boolean wasFirst = place.ahead == null;
            if (!wasFirst || place.equals(first)) {
                unlink(place);
            }
            next = firstWaiting();
            if (next != null && !wasFirst) {
                return;
            }
            dissolved = next == null;
        }
        if (next == null) {
            BY_SUBJECT.remove(subject, this);
        } else {
            LockSupport.unpark(next.thread);
        }
    }

    private void unlink(Place place) {
        if (place.ahead == null) {
            first = place.behind;
        } else {
            place.ahead.behind = place.behind;
        }
        if (place.behind == null) {
            last = place.ahead;
        } else {
            place.behind.ahead = place.ahead;
        }
        length--;
    }
}
