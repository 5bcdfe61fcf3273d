package dev.larder.internal.footprint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.LarderCache;
import dev.larder.testing.Race;
import dev.larder.testing.TestCaches;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.io.StringWriter;
import java.lang.reflect.Proxy;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.Stack;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.Vector;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** No estimate takes a monitor that the application can hold, or runs its code. */
@SuppressWarnings({"JdkObsolete", "serial", "UnusedMethod"})
class EstimateSafetyTest {
    @RegisterExtension
    final TestCaches caches = new TestCaches();

    private final AtomicInteger calls = new AtomicInteger();

    private final class Lazy extends AbstractList<Object> implements Serializable, Comparable<Lazy> {
        @Override
        public Object get(int index) {
            return calls.incrementAndGet();
        }

        @Override
        public int size() {
            return calls.incrementAndGet() > 0 ? 1 : 0;
        }

        @Override
        public int compareTo(Lazy other) {
            return calls.incrementAndGet() > 0 ? 0 : 1;
        }

        private Object writeReplace() {
            return calls.incrementAndGet();
        }

        private void writeObject(ObjectOutputStream out) {
            calls.incrementAndGet();
        }
    }

    @Test
    void estimateEndsWhileTheApplicationHoldsTheMonitor() throws Exception {
        Properties properties = new Properties();
        properties.setProperty("a", "b");
        for (Object guarded : List.of(
                Collections.synchronizedSet(new HashSet<>(Set.of(1))),
                Collections.synchronizedList(new ArrayList<>(List.of(1))),
                Collections.synchronizedMap(new HashMap<>(Map.of(1, 2))),
                new Vector<>(List.of(1)),
                new Stack<>(),
                new Hashtable<>(Map.of(1, 2)),
                properties,
                new StringBuffer("text"),
                new StringWriter().getBuffer(),
                new ByteArrayOutputStream(),
                new ByteArrayInputStream(new byte[1]),
                new IllegalStateException(new Error()))) {
            synchronized (guarded) {
                assertThat(CompletableFuture.supplyAsync(() -> Sizes.estimate(List.of(guarded)))
                                .get(1, TimeUnit.MINUTES))
                        .isPositive();
            }
        }
    }

    @Test
    void threadsThatEachHoldAMonitorCanPutValuesThatReachTheOthers() {
        LarderCache<Object, Object> cache =
                caches.create(caches.configuration().setMaxBytes(1_000_000).setStoreByValue(false));
        List<Set<Integer>> sets =
                List.of(Collections.synchronizedSet(new HashSet<>()), Collections.synchronizedSet(new HashSet<>()));
        CyclicBarrier bothHold = new CyclicBarrier(2);

        Race.run(2, thread -> {
            synchronized (sets.get(thread)) {
                bothHold.await();
                cache.put(thread, List.of(sets.get(1 - thread)));
                bothHold.await();
            }
        });

        assertThat(cache.metrics().entries()).isEqualTo(2);
    }

    @Test
    void noMethodOfTheApplicationIsCalled() {
        Lazy lazy = new Lazy();
        List<Object> values = List.of(
                lazy,
                lazy.subList(0, 1),
                Collections.unmodifiableList(lazy),
                Collections.synchronizedList(lazy),
                Collections.checkedList(lazy, Object.class),
                Collections.singletonList(lazy),
                new TreeSet<>(List.of(lazy)).headSet(lazy, true),
                new TreeMap<>(Map.of(lazy, 1)).tailMap(lazy),
                new ConcurrentSkipListMap<>(Map.of(lazy, 1)).tailMap(lazy),
                new HashSet<>(List.of(lazy)) {
                    @Override
                    public Iterator<Lazy> iterator() {
                        calls.incrementAndGet();
                        return super.iterator();
                    }
                },
                CompletableFuture.failedFuture(new IllegalStateException() {
                    @Override
                    public String getMessage() {
                        return "call " + calls.incrementAndGet();
                    }
                }),
                Proxy.newProxyInstance(
                        getClass().getClassLoader(),
                        new Class<?>[] {List.class},
                        (proxy, method, arguments) -> calls.incrementAndGet()));
        LarderCache<Object, Object> cache = caches.create(caches.configuration().setStoreByValue(false));
        calls.set(0);

        for (int i = 0; i < values.size(); i++) {
            assertThat(Sizes.estimate(values.get(i))).isPositive();
            cache.put(i, values.get(i));
        }

        assertThat(cache.metrics().bytes()).isPositive();
        assertThat(calls).hasValue(0);
    }
}
