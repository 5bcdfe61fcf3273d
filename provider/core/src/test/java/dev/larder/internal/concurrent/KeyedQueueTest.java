package dev.larder.internal.concurrent;

import static dev.larder.testing.Task.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.testing.Gate;
import dev.larder.testing.Race;
import dev.larder.testing.Task;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class KeyedQueueTest {
    private static final long MEGABYTE = 1 << 20;
    private static final long BRIEFLY = 20_000_000;

    private final Gate gate = new Gate();
    private final Queue<String> heard = new ConcurrentLinkedQueue<>();
    private final Queue<Throwable> failures = new ConcurrentLinkedQueue<>();
    private final KeyedQueue<String> queue = queueOf(item -> {
        if (item.startsWith("stuck")) {
            gate.pass();
        }
        heard.add(item);
    });

    private <T> KeyedQueue<T> queueOf(Consumer<T> consumer) {
        return new KeyedQueue<>(getClass().getClassLoader(), consumer, failures::add);
    }

    @AfterEach
    void openGate() {
        gate.open();
    }

    @Test
    void racingProducersItemsArriveOnceAndInOrderWhileOtherKeysAreStuck() {
        IntStream.range(0, 3).forEach(key -> queue.add(-1 - key, "stuck", 0));
        Race.run(4, key -> {
            for (int step = 0; step < 20_000; step++) {
                queue.add(key, key + ":" + step, 0);
                queue.awaitRoom(key);
            }
        });
        eventually().until(() -> heard.size() == 80_000);

        for (int key = 0; key < 4; key++) {
            String prefix = key + ":";
            assertThat(heard.stream().filter(item -> item.startsWith(prefix)).toList())
                    .isEqualTo(IntStream.range(0, 20_000)
                            .mapToObj(step -> prefix + step)
                            .toList());
        }
    }

    @Test
    void producerOfAStuckKeyWaitsForRoomAndOthersDoNot() {
        AtomicInteger added = new AtomicInteger();
        Task<Void> producer = Task.run(() -> {
            while (added.incrementAndGet() <= 1000) {
                queue.add("a", "stuck", MEGABYTE);
                queue.awaitRoom("a");
            }
        });
        producer.awaitBlocked();

        Task.run(() -> {
                    for (int step = 0; step < 1000; step++) {
                        queue.add("b", "other", MEGABYTE);
                        queue.awaitRoom("b");
                    }
                })
                .join();

        assertThat(added).hasValueLessThan(100);
        gate.open();
        producer.join();
        queue.awaitDelivered();
        assertThat(heard).hasSize(2000);
    }

    @Test
    void awaitDeliveredWaitsForABacklogButNotForLaterItems() {
        Gate later = new Gate();
        KeyedQueue<Runnable> actions = queueOf(Runnable::run);
        actions.add("a", gate::pass, 0);
        actions.add("a", () -> heard.add("backlog"), 0);
        actions.add("b", () -> heard.add("b"), 0);
        Task<Void> waiting = Task.run(actions::awaitDelivered).awaitBlocked();
        actions.add("c", later::pass, 0);
        later.awaitArrival();
        eventually().until(() -> heard.contains("b"));
        assertThat(waiting.isDone()).isFalse();

        gate.open();

        waiting.join();
        assertThat(heard).containsExactly("b", "backlog");
        later.open();
    }

    @Test
    void consumerMayWaitForItsOwnQueueAndCloseIt() {
        KeyedQueue<Runnable> actions = queueOf(Runnable::run);
        for (String key : List.of("a", "b", "a")) {
            actions.add(
                    key,
                    () -> {
                        actions.awaitDelivered();
                        actions.close(BRIEFLY);
                        heard.add(key);
                    },
                    0);
        }
        eventually().until(() -> heard.size() == 3);
    }

    @Test
    void whatCloseGaveUpOnAndWhatComesLaterIsStillDelivered() {
        queue.add("a", "stuck", 0);
        queue.add("a", "second", 0);

        assertThat(queue.close(BRIEFLY)).isFalse();
        queue.add("a", "third", 0);
        gate.open();

        assertThat(queue.close(Task.PATIENCE.toNanos())).isTrue();
        assertThat(heard).containsExactly("stuck", "second", "third");
    }

    @Test
    void discardDropsOnlyWhatHasNotBegun() {
        queue.add("a", "stuck", 0);
        queue.add("a", "second", 0);
        gate.awaitArrival();

        assertThat(queue.discard()).isTrue();
        gate.open();

        queue.awaitDelivered();
        assertThat(heard).containsExactly("stuck");
        assertThat(queue.discard()).isFalse();
    }

    @Test
    void errorsInTheConsumerItsHandlerAndAKeyLoseAndRepeatNothing() {
        Object incomparable = new Object() {
            @Override
            public boolean equals(Object other) {
                throw new StackOverflowError();
            }

            @Override
            public int hashCode() {
                return 0;
            }
        };
        KeyedQueue<String> failing = new KeyedQueue<>(
                getClass().getClassLoader(),
                item -> {
                    heard.add(item);
                    if (item.equals("stuck")) {
                        gate.pass();
                    }
                    throw new OutOfMemoryError();
                },
                failure -> {
                    failures.add(failure);
                    throw new OutOfMemoryError();
                });
        failing.add("a", "stuck", 0);
        gate.awaitArrival();
        failing.add(incomparable, "odd", 0);
        failing.add("b", "last", 0);
        eventually().until(() -> heard.contains("last"));
        gate.open();

        failing.awaitDelivered();

        assertThat(heard).containsExactly("stuck", "last", "odd");
        assertThat(failures).hasSize(3);
    }
}
