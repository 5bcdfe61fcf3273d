package dev.larder.model.checking;

import dev.larder.internal.concurrent.Background;
import dev.larder.internal.concurrent.Scheduler;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Keeps background work until a step of a race runs it, which puts that work under the model checker's control. */
final class ManualScheduler implements Scheduler {
    private final Queue<Background.Ticking> ticking = new ConcurrentLinkedQueue<>();
    private final Queue<Runnable> waiting = new ConcurrentLinkedQueue<>();

    @Override
    public void startTicking(Background.Ticking added) {
        if (!ticking.contains(added)) {
            ticking.add(added);
        }
    }

    @Override
    public void stopTicking(Background.Ticking removed) {
        ticking.remove(removed);
    }

    @Override
    public void execute(ClassLoader loader, Runnable work) {
        waiting.add(work);
    }

    @Override
    public void compute(Runnable work) {
        waiting.add(work);
    }

    void tick() {
        for (Background.Ticking each : ticking) {
            each.tick();
        }
    }

    void runWaiting() {
        for (Runnable work; (work = waiting.poll()) != null; ) {
            work.run();
        }
    }
}
