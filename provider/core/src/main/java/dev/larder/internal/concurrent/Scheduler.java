package dev.larder.internal.concurrent;

import org.jspecify.annotations.Nullable;

/** What runs the work given to {@link Background}, whose methods state the contract. Tests supply one without threads. */
public interface Scheduler {
    void startTicking(Background.Ticking ticking);

    void stopTicking(Background.Ticking ticking);

    void execute(@Nullable ClassLoader loader, Runnable work);

    void compute(Runnable work);
}
