package dev.larder.internal.concurrent;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CounterTest {
    private final Counter counter = new Counter();

    @Test
    void countersShareNothingBeforeTheirFirstUse() {
        Counter other = new Counter();
        other.reset();
        counter.add(5);
        counter.increment();

        assertThat(counter.sum()).isEqualTo(6);
        assertThat(other.sum()).isZero();
    }

    @Test
    void countIsExactWithMoreThreadsThanCellsAndThreadsThatComeAndGo() throws InterruptedException {
        for (int generation = 0; generation < 3; generation++) {
            List<Thread> threads = Stream.generate(() -> new Thread(this::addThreeThousand))
                    .limit(40)
                    .toList();
            threads.forEach(Thread::start);
            for (Thread thread : threads) {
                thread.join();
            }
        }
        assertThat(counter.sum()).isEqualTo(3 * 40 * 3000);

        counter.reset();
        counter.add(-2);
        assertThat(counter.sum()).isEqualTo(-2);
    }

    private void addThreeThousand() {
        for (int i = 0; i < 1000; i++) {
            counter.increment();
            counter.add(2);
        }
    }
}
