package dev.larder.internal.concurrent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.lang.reflect.Field;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Phaser;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class ThreadTokensTest {
    @Test
    void liveThreadsWhoseIdsDifferOnlyInHighBitsHaveTheirOwnTokens() throws Exception {
        long base = new Thread(() -> {}).getId();
        List<Function<Runnable, Thread>> kinds = new ArrayList<>();
        kinds.add(work -> withId(new Thread(work), base));
        for (int bit : new int[] {26, 27, 28, 29, 32, 62}) {
            kinds.add(work -> withId(new Thread(work), base + (1L << bit)));
        }
        for (long id = (1 << 26) - 5; id < 1 << 26; id++) {
            long nearTheEdge = id;
            kinds.add(work -> withId(new Thread(work), nearTheEdge));
        }
        assertDistinctAndStable(kinds);
    }

    @Test
    void liveThreadsThatClaimTheSameIdHaveTheirOwnTokens() throws Exception {
        assertDistinctAndStable(List.of(ClaimsIdOne::new, ClaimsIdOne::new, ClaimsIdOne::new));
    }

    @Test
    void tokensOfEndedThreadsAreLentAgain() {
        Set<Integer> seen = new HashSet<>();
        await().atMost(Duration.ofMinutes(1)).until(() -> {
            System.gc();
            CompletableFuture<Integer> token = new CompletableFuture<>();
            new ClaimsIdOne(() -> token.complete(ThreadTokens.current())).start();
            return !seen.add(token.join());
        });
    }

    private static void assertDistinctAndStable(List<Function<Runnable, Thread>> kinds) throws InterruptedException {
        List<Integer> tokens = new CopyOnWriteArrayList<>();
        Phaser allAlive = new Phaser(kinds.size()) {
            @Override
            protected boolean onAdvance(int phase, int parties) {
                System.gc();
                return false;
            }
        };
        Runnable work = () -> {
            int first = ThreadTokens.current();
            allAlive.arriveAndAwaitAdvance();
            tokens.add(ThreadTokens.current() == first ? first : -1);
        };
        List<Thread> threads = kinds.stream().map(kind -> kind.apply(work)).toList();
        threads.forEach(Thread::start);
        for (Thread thread : threads) {
            thread.join();
        }
        assertThat(tokens)
                .hasSameSizeAs(kinds)
                .doesNotHaveDuplicates()
                .allMatch(token -> token >= 3 && token <= Waits.TOKEN_BITS);
    }

    /** Spares the test making 2^26 threads. */
    private static Thread withId(Thread thread, long id) {
        try {
            Class<?> type = Class.forName("sun.misc.Unsafe");
            Field instance = type.getDeclaredField("theUnsafe");
            instance.setAccessible(true);
            Object unsafe = instance.get(null);
            Object offset = type.getMethod("objectFieldOffset", Field.class)
                    .invoke(unsafe, Thread.class.getDeclaredField("tid"));
            type.getMethod("putLong", Object.class, long.class, long.class).invoke(unsafe, thread, offset, id);
            return thread;
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    private static final class ClaimsIdOne extends Thread {
        ClaimsIdOne(Runnable work) {
            super(work);
        }

        @Override
        public long getId() {
            return 1;
        }
    }
}
