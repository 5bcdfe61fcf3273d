package dev.larder.benchmarks.caches;

import dev.larder.benchmarks.harness.Operation;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import javax.cache.Cache;
import javax.cache.integration.CompletionListenerFuture;
import javax.cache.processor.EntryProcessor;

/** Calls with {@link Inputs#BATCH} keys each. */
public final class BulkWork {
    private BulkWork() {}

    public static Operation getAll(Fixture fixture) {
        return getAll(fixture.cache()::getAll, fixture.inputs());
    }

    /** Reads the values too, because some providers return a view, which does its work when it is read. */
    public static Operation getAll(Function<Set<Object>, Map<Object, Object>> getAll, Inputs in) {
        List<Set<Object>> batches = in.batches();
        return step -> {
            Object last = null;
            for (Object value : getAll.apply(Inputs.pick(batches, step)).values()) {
                last = value;
            }
            return last;
        };
    }

    public static Operation putAll(Fixture fixture) {
        List<Map<Object, Object>> batches = fixture.inputs().entryBatches();
        return step -> {
            fixture.cache().putAll(Inputs.pick(batches, step));
            return null;
        };
    }

    public static Operation invokeAll(Fixture fixture) {
        List<Set<Object>> batches = fixture.inputs().batches();
        EntryProcessor<Object, Object, Object> toggle = Work.toggle(fixture.inputs());
        return step -> fixture.cache().invokeAll(Inputs.pick(batches, step), toggle);
    }

    public static Operation loadAll(Fixture fixture) {
        List<Set<Object>> batches = fixture.inputs().batches();
        return step -> {
            CompletionListenerFuture loaded = new CompletionListenerFuture();
            fixture.cache().loadAll(Inputs.pick(batches, step), true, loaded);
            return loaded.get();
        };
    }

    public static Operation removeAll(Fixture fixture) {
        Cache<Object, Object> cache = fixture.cache();
        Map<Object, Object> batch = fixture.inputs().entryBatches().get(0);
        return new Operation.AfterReset(() -> cache.putAll(batch), step -> {
            cache.removeAll(batch.keySet());
            return null;
        });
    }
}
