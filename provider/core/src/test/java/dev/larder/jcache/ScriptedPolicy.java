package dev.larder.jcache;

import java.io.Closeable;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import javax.cache.expiry.Duration;
import javax.cache.expiry.ExpiryPolicy;

/** A user's own policy, with given answers. It records its calls as "creation", "access" and "update". */
final class ScriptedPolicy implements ExpiryPolicy, Closeable {
    final List<String> calls = new CopyOnWriteArrayList<>();
    final AtomicInteger closes = new AtomicInteger();

    private final Duration creation;
    private final Duration access;
    private final Duration update;
    private volatile Consumer<String> hook = call -> {};

    ScriptedPolicy(Duration creation, Duration access, Duration update) {
        this.creation = creation;
        this.access = access;
        this.update = update;
    }

    static Duration millis(long amount) {
        return new Duration(TimeUnit.MILLISECONDS, amount);
    }

    ScriptedPolicy onCall(Consumer<String> hook) {
        this.hook = hook;
        return this;
    }

    @Override
    public Duration getExpiryForCreation() {
        return answer("creation", creation);
    }

    @Override
    public Duration getExpiryForAccess() {
        return answer("access", access);
    }

    @Override
    public Duration getExpiryForUpdate() {
        return answer("update", update);
    }

    @Override
    public void close() {
        closes.incrementAndGet();
    }

    private Duration answer(String call, Duration duration) {
        calls.add(call);
        hook.accept(call);
        return duration;
    }
}
