package dev.larder.faults;

import static dev.larder.faults.Rig.KEYS;
import static dev.larder.faults.Rig.LIFE;

import dev.larder.EntryLock;
import dev.larder.RequestOptions;
import dev.larder.faults.Rig.Row;
import dev.larder.faults.Rig.RowKey;
import dev.larder.testing.Task;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.cache.integration.CompletionListenerFuture;
import javax.cache.processor.MutableEntry;

/** The operations that errors are injected into. Each begins with the state of {@link Rig#reset}. */
@SuppressWarnings("ImmutableEnumChecker")
enum Step {
    CREATE(rig -> rig.cache.put(key(2), value())),
    UPDATE(rig -> rig.cache.getAndPut(key(0), value())),
    PUT_WITH_TIMEOUT(rig -> rig.cache.put(key(0), value(), LIFE)),
    PUT_IF_ABSENT(rig -> rig.cache.putIfAbsent(key(4), value())),
    REPLACE(rig -> rig.cache.replace(key(0), new Row(0), value())),
    REMOVE(rig -> rig.cache.remove(key(1))),
    PUT_ALL(rig -> rig.cache.putAll(entries(1, 4))),
    REMOVE_ALL(rig -> rig.cache.removeAll()),
    CLEAR(rig -> rig.cache.clear()),
    OVERFLOW(rig -> entries(2, 7).forEach(rig.cache::put)),
    HIT(rig -> rig.cache.get(key(0))),
    ITERATE(rig -> rig.cache.forEach(entry -> entry.getValue())),
    LOAD(rig -> rig.cache.get(key(2))),
    LOAD_NOTHING(rig -> rig.cache.get(key(4))),
    GET_ALL(rig -> rig.cache.getAll(keys(1, 5))),
    LOAD_ALL(rig -> {
        CompletionListenerFuture done = new CompletionListenerFuture();
        rig.cache.loadAll(keys(1, 4), true, done);
        awaitOutcome(done);
    }),
    LOAD_ASYNCHRONOUSLY(rig -> awaitOutcome(rig.cache.async().get(key(2)))),
    REFRESH(rig -> {
        rig.advance(LIFE.minusSeconds(1));
        rig.cache.get(key(0), key -> {
            Site.LOADER.called();
            return new Row(0);
        });
    }),
    CLEAN_UP(rig -> {
        rig.advance(LIFE.multipliedBy(2));
        rig.cache.cleanUp();
    }),
    RELOAD(rig -> rig.cache
            .with(RequestOptions.defaults().withMaxStaleness(Duration.ZERO))
            .get(key(0), key -> {
                Site.LOADER.called();
                return new Row(0);
            })),
    INVOKE(rig -> rig.cache.invoke(key(2), Step::process)),
    INVOKE_ALL(rig -> rig.cache.invokeAll(keys(1, 3), Step::process)),
    RESET_TIMEOUT(rig -> rig.cache.resetTimeout(key(0), LIFE)),
    LOCK(rig -> {
        // A lock that an earlier attempt could not release ends with its lease.
        rig.advance(Duration.ofSeconds(2));
        try (EntryLock<Row> lock = rig.cache.lock(key(0), Duration.ofSeconds(1), Duration.ZERO)) {
            lock.putAndUnlock(value());
        }
    }),
    EXPIRE_ON_READ(rig -> {
        rig.advance(LIFE.multipliedBy(2));
        rig.cache.get(key(0));
    }),
    EXPIRE_ON_WRITE(rig -> {
        rig.advance(LIFE.multipliedBy(2));
        rig.cache.put(key(0), value());
    });

    interface Action {
        void run(Rig rig) throws Exception;
    }

    final Action action;

    Step(Action action) {
        this.action = action;
    }

    private static void awaitOutcome(Future<?> future) throws InterruptedException, TimeoutException {
        try {
            future.get(Task.PATIENCE.toSeconds() / 2, TimeUnit.SECONDS);
        } catch (ExecutionException told) {
            // Either way the caller has heard.
        }
    }

    private static RowKey key(int index) {
        return KEYS.get(index);
    }

    private static Row value() {
        return new Row(7);
    }

    private static Set<RowKey> keys(int from, int to) {
        return new LinkedHashSet<>(KEYS.subList(from, to));
    }

    private static Map<RowKey, Row> entries(int from, int to) {
        Map<RowKey, Row> entries = new LinkedHashMap<>();
        KEYS.subList(from, to).forEach(key -> entries.put(key, value()));
        return entries;
    }

    private static Object process(MutableEntry<RowKey, Row> entry, Object... arguments) {
        Site.PROCESSOR.called();
        Row before = entry.getValue();
        Site.PROCESSOR.called();
        entry.setValue(value());
        return before;
    }
}
