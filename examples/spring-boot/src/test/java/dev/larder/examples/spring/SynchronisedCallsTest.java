package dev.larder.examples.spring;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.context.ConfigurableApplicationContext;

/** Without the starter, and with {@code sync = true}, Spring runs the user's method inside an entry processor. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SynchronisedCallsTest {
    private static final Callable<Object> CACHED = () -> fail("The method ran again");

    @AutoClose
    private static final ConfigurableApplicationContext context = Application.startWithoutStarter();

    private final Calls calls = context.getBean(Calls.class);

    @AutoClose("shutdownNow")
    private final ExecutorService threads = Executors.newCachedThreadPool();

    @Test
    void eightCallersRunTheMethodOnce() throws Exception {
        CountDownLatch arrived = new CountDownLatch(8);
        AtomicInteger runs = new AtomicInteger();
        List<Future<Object>> results = new ArrayList<>();
        for (int caller = 0; caller < 8; caller++) {
            results.add(threads.submit(() -> {
                arrived.countDown();
                return calls.synchronised("stampede", () -> {
                    arrived.await();
                    return runs.incrementAndGet();
                });
            }));
        }

        for (Future<Object> result : results) {
            assertThat(result.get()).isEqualTo(1);
        }
        assertThat(runs).hasValue(1);
    }

    @Test
    void aSlowCallHoldsUpNoOtherKeyEvenWithTheSameHash() throws Exception {
        assertThat("AaAa").hasSameHashCodeAs("AaBB").hasSameHashCodeAs("BBBB");
        calls.synchronised("AaBB", () -> "hit");
        CountDownLatch running = new CountDownLatch(1);
        CountDownLatch finish = new CountDownLatch(1);
        Future<Object> slow = threads.submit(() -> calls.synchronised("AaAa", () -> {
            running.countDown();
            finish.await();
            return "slow";
        }));
        running.await();

        assertThat(calls.synchronised("AaBB", CACHED)).isEqualTo("hit");
        assertThat(calls.synchronised("BBBB", () -> "miss")).isEqualTo("miss");

        finish.countDown();
        assertThat(slow.get(30, SECONDS)).isEqualTo("slow");
    }

    @Test
    void theCallerGetsTheMethodsOwnExceptionAndNothingIsCached() throws Exception {
        IOException failure = new IOException("The warehouse is closed");

        assertThatThrownBy(() -> calls.synchronised("failing", () -> {
                    throw failure;
                }))
                .isSameAs(failure);
        assertThat(calls.synchronised("failing", () -> "recovered")).isEqualTo("recovered");
    }

    @Test
    void aNullResultIsCached() throws Exception {
        assertThat(calls.synchronised("nothing", () -> null)).isNull();
        assertThat(calls.synchronised("nothing", CACHED)).isNull();
    }

    @Test
    void aResultThatCannotBeCopiedGetsAnErrorThatNamesTheCache() {
        assertThatThrownBy(() -> calls.synchronised("unserializable", Object::new))
                .hasStackTraceContaining("\"synchronised\"")
                .hasStackTraceContaining("Serializable");
    }
}
