package dev.larder.internal.concurrent;

import static dev.larder.testing.Task.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.testing.Gate;
import dev.larder.testing.LogRecorder;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ThreadSchedulerTest {
    @RegisterExtension
    final LogRecorder log = new LogRecorder();

    private final List<Thread> started = new CopyOnWriteArrayList<>();
    private final ThreadScheduler scheduler = new ThreadScheduler(this::newThread);
    private final Gate gate = new Gate();
    private final AtomicInteger runs = new AtomicInteger();
    private final AtomicInteger ticks = new AtomicInteger();
    private final Background.Ticking counting = ticks::incrementAndGet;
    private volatile boolean threadsRunOut;

    private Thread newThread(Runnable work) {
        Thread thread = new Thread(work) {
            @Override
            public synchronized void start() {
                if (threadsRunOut) {
                    throw new OutOfMemoryError("unable to create native thread");
                }
                super.start();
                started.add(this);
            }
        };
        thread.setDaemon(true);
        return thread;
    }

    @AfterEach
    void everyThreadEndsOnceIdle() {
        gate.open();
        scheduler.stopTicking(counting);
        eventually().until(() -> started.stream().noneMatch(Thread::isAlive));
    }

    @Test
    void errorInOneTickStopsNeitherTheTimerNorOtherTicks() {
        Background.Ticking failing = () -> {
            Thread.currentThread().interrupt();
            throw new StackOverflowError();
        };
        scheduler.startTicking(failing);
        scheduler.startTicking(counting);

        eventually().until(() -> ticks.get() >= 3);

        scheduler.stopTicking(failing);
        assertThat(log.entries()).anyMatch(entry -> entry.contains("StackOverflowError"));
    }

    @Test
    void timerThatCouldNotStartIsStartedByTheNextCaller() {
        threadsRunOut = true;
        assertThatThrownBy(() -> scheduler.startTicking(counting)).isInstanceOf(OutOfMemoryError.class);
        assertThat(scheduler.isInUse()).isFalse();

        threadsRunOut = false;
        scheduler.startTicking(counting);

        eventually().until(() -> ticks.get() > 0);
    }

    @Test
    void workWithoutAThreadWaitsForOneAndRunsOnce() {
        scheduler.startTicking(counting);
        threadsRunOut = true;
        for (int task = 0; task < 3000; task++) {
            scheduler.execute(null, runs::incrementAndGet);
            scheduler.compute(runs::incrementAndGet);
        }
        eventually().until(() -> ticks.get() >= 2 && !log.entries().isEmpty());
        assertThat(runs).hasValue(0);

        threadsRunOut = false;

        eventually().until(() -> runs.get() == 6000);
    }

    @Test
    void blockedWorkHoldsUpNoOtherWork() {
        for (int task = 0; task < 100; task++) {
            scheduler.execute(null, () -> {
                runs.incrementAndGet();
                gate.pass();
            });
        }
        eventually().until(() -> runs.get() == 100);
    }

    @Test
    void computingUsesNoMoreThreadsThanProcessors() {
        for (int task = 0; task < 1000; task++) {
            scheduler.compute(() -> {
                gate.pass();
                runs.incrementAndGet();
            });
        }
        gate.awaitArrival();
        gate.open();

        eventually().until(() -> runs.get() == 1000);
        assertThat(started).hasSizeLessThanOrEqualTo(WorkerPool.PROCESSORS);
    }

    @Test
    void burstOfShortWorkDoesNotStartAThreadForEach() {
        for (int task = 0; task < 10_000; task++) {
            scheduler.execute(null, runs::incrementAndGet);
        }
        eventually().until(() -> runs.get() == 10_000);
        assertThat(started).hasSizeLessThan(WorkerPool.PROCESSORS + 200);
    }

    @Test
    void errorInterruptAndClassLoaderOfOneTaskDoNotReachTheNext() {
        ClassLoader loader = getClass().getClassLoader();
        LimitedExecutor oneAtATime = new LimitedExecutor(loader, 1);
        CompletableFuture<List<Object>> seen = new CompletableFuture<>();
        oneAtATime.execute(() -> {
            gate.pass();
            Thread.currentThread().interrupt();
            Thread.currentThread().setContextClassLoader(null);
            throw new OutOfMemoryError();
        });
        oneAtATime.execute(() -> seen.complete(
                List.of(Thread.interrupted(), Thread.currentThread().getContextClassLoader())));
        gate.awaitArrival();
        assertThat(seen).isNotDone();

        gate.open();

        eventually().until(seen::isDone);
        assertThat(seen.join()).containsExactly(false, loader);
    }
}
