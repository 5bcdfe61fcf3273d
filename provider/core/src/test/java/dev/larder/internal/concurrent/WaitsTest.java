package dev.larder.internal.concurrent;

import static dev.larder.testing.Task.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.testing.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class WaitsTest {
    private final Object subject = new Object();
    private final AtomicBoolean open = new AtomicBoolean();

    private void await(BooleanSupplier done) {
        Waits.awaitUnlessNeeded(subject, () -> Waits.NOBODY, done);
    }

    private List<Task<Void>> lineOf(int length) {
        return IntStream.range(0, length)
                .mapToObj(place -> Task.run(() -> await(open::get)).awaitBlocked())
                .toList();
    }

    @AfterEach
    void letEveryoneGo() {
        open.set(true);
    }

    @Test
    void wholeLineGoesOnAlthoughNobodyWokeIt() {
        List<Task<Void>> line = lineOf(50);
        open.set(true);
        line.forEach(Task::join);
    }

    @Test
    void waitersThatTimeOutAnywhereInLineLeaveTheOthersInIt() {
        List<Task<Boolean>> waiters = IntStream.range(0, 30)
                .mapToObj(place -> Task.call(
                        () -> Waits.awaitAtMost(subject, open::get, place % 3 == 1 ? Waits.UNLIMITED : 20_000_000)))
                .toList();
        IntStream.range(0, 30)
                .filter(place -> place % 3 != 1)
                .forEach(place -> assertThat(waiters.get(place).join()).isFalse());

        open.set(true);
        Waits.wakeAll(subject);

        assertThat(waiters.stream().filter(Task::join)).hasSize(10);
    }

    @Test
    void cycleIsEndedAtTheWaitThatGivesWayWhereverItStands() {
        lineOf(20);
        CompletableFuture<Integer> yielding = new CompletableFuture<>();
        AtomicInteger insisting = new AtomicInteger();
        Task<Void> first = Task.run(() -> {
                    yielding.complete(Waits.currentThread());
                    Waits.awaitUnlessNeeded(subject, insisting::get, open::get);
                })
                .awaitBlocked();

        Task.run(() -> {
                    insisting.set(Waits.currentThread());
                    Waits.await(new Object(), yielding::join, first::isDone);
                })
                .join();
    }

    @Test
    void forkJoinPoolReplacesWorkersThatWait() {
        ForkJoinPool pool = new ForkJoinPool(3);
        AtomicInteger waiting = new AtomicInteger();
        Queue<Future<?>> tasks = new ConcurrentLinkedQueue<>();
        for (int task = 0; task < 12; task++) {
            tasks.add(pool.submit(() -> {
                waiting.incrementAndGet();
                await(() -> waiting.get() == 12);
            }));
        }
        eventually().until(() -> tasks.stream().allMatch(Future::isDone));
        pool.shutdown();
    }

    @Test
    void forkJoinPoolThatCannotGrowFailsNoWait() throws Exception {
        ForkJoinPool pool = new ForkJoinPool(
                1, ForkJoinPool.defaultForkJoinWorkerThreadFactory, null, false, 1, 1, 1, null, 1, TimeUnit.MINUTES);
        List<Object> looks = new ArrayList<>();

        pool.submit(() -> await(() -> looks.add(subject) && looks.size() == 4)).get();

        assertThat(looks).hasSize(4);
        pool.shutdown();
    }
}
