package dev.larder.model.checking;

import dev.larder.EntryLockedException;
import dev.larder.LockLostException;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Function;

/** One call in a race, whose result is compared. The text names it in the checker's report. */
public final class Step {
    static final Step CLEAR = run("clear", rig -> rig.cache.clear());
    static final Step BACKGROUND = run("background", Rig::runBackground);
    static final Step SIZE = call("size", rig -> rig.cache.metrics().entries());

    private final String text;
    private final Function<Rig, Object> action;

    private Step(String text, Function<Rig, Object> action) {
        this.text = text;
        this.action = action;
    }

    static Step call(String text, Function<Rig, Object> action) {
        return new Step(text, action);
    }

    static Step run(String text, Consumer<Rig> action) {
        return call(text, rig -> {
            action.accept(rig);
            return "done";
        });
    }

    static Step get(int key) {
        return call("get " + key, rig -> rig.cache.get(key));
    }

    static Step contains(int key) {
        return call("containsKey " + key, rig -> rig.cache.containsKey(key));
    }

    static Step put(int key, int value) {
        return run("put " + key + "=" + value, rig -> rig.cache.put(key, value));
    }

    static Step put(int key, int value, int seconds) {
        Duration timeout = Duration.ofSeconds(seconds);
        return run("put " + key + "=" + value + " for " + timeout, rig -> rig.cache.put(key, value, timeout));
    }

    static Step putIfAbsent(int key, int value) {
        return call("putIfAbsent " + key + "=" + value, rig -> rig.cache.putIfAbsent(key, value));
    }

    static Step remove(int key) {
        return call("remove " + key, rig -> rig.cache.remove(key));
    }

    /** Counts from zero if the key is absent. */
    static Step increment(int key) {
        return call(
                "increment " + key,
                rig -> rig.cache.invoke(key, (entry, none) -> {
                    int next = entry.exists() ? entry.getValue() + 1 : 1;
                    entry.setValue(next);
                    return next;
                }));
    }

    static Step lock(int key, int seconds) {
        return call("lock " + key, rig -> {
            rig.lock = rig.cache.lock(key, Duration.ofSeconds(seconds), Duration.ZERO);
            return rig.lock.value();
        });
    }

    static Step putAndUnlock(int value) {
        return run("putAndUnlock " + value, rig -> rig.lock.putAndUnlock(value));
    }

    static Step advance(int seconds) {
        return run("advance " + seconds + " s", rig -> rig.advanceSeconds(seconds));
    }

    static Step atSource(int key, int value) {
        return run("at the source " + key + "=" + value, rig -> rig.source.with(key, value));
    }

    Object applyTo(Rig rig) {
        try {
            return action.apply(rig);
        } catch (EntryLockedException | LockLostException refused) {
            return refused.getClass().getSimpleName();
        }
    }

    @Override
    public String toString() {
        return text;
    }
}
