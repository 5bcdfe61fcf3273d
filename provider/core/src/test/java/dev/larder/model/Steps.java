package dev.larder.model;

import dev.larder.model.ModelContract.Eviction;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** Draws random steps. It leaves out those whose result the rules leave open, such as a read in a jittered pause. */
record Steps(
        Random random,
        int bound,
        Duration unit,
        Model model,
        Eviction eviction,
        boolean refreshes,
        boolean hearsRemovals) {
    private static final int HOLDERS = 3;

    record Step(String text, Function<Subject, Object> action) {}

    /** Times grow with the bound, so that at every size some entries expire and some are evicted. */
    static Duration longestTime(int bound, Duration unit) {
        return unit.multipliedBy(8L + 4L * bound);
    }

    Step next() {
        int key = key();
        int value = random.nextInt(3);
        int expected = random.nextInt(3);
        int holder = random.nextInt(HOLDERS);
        Duration time =
                unit.multipliedBy(1 + random.nextLong(longestTime(bound, unit).dividedBy(unit)));
        Duration timeout = random.nextBoolean() ? time : null;
        Duration maxStaleness = time.minus(unit);
        Duration pause = unit.multipliedBy(random.nextInt(4));
        Set<Integer> keys = new LinkedHashSet<>(List.of(key, key(), key()));
        Map<Integer, Integer> entries = Map.of(key, value);
        if (random.nextInt(40 * bound) == 0) {
            return run(Subject::clear, "clear");
        }
        int choice = random.nextInt(42);
        boolean mayPause = refreshes && model.isLocked(key);
        if ((choice >= 16 && choice <= 17 && mayPause)
                || (choice >= 18 && choice <= 19 && eviction == Eviction.ANY_ONE)) {
            return next();
        }
        return switch (choice) {
            case 0 -> call(s -> s.getAll(keys), "getAll", keys);
            case 1 -> call(s -> s.containsKey(key), "containsKey", key);
            case 2 -> call(s -> s.putIfAbsent(key, value, timeout), "putIfAbsent", key, value, timeout);
            case 3 -> call(s -> s.getAndPut(key, value), "getAndPut", key, value);
            case 4 -> call(s -> s.replace(key, value), "replace", key, value);
            case 5 -> call(s -> s.replace(key, expected, value), "replace", key, expected, value);
            case 6 -> call(s -> s.getAndReplace(key, value), "getAndReplace", key, value);
            case 7 -> call(s -> s.remove(key, expected), "remove", key, expected);
            case 8 -> call(s -> s.invoke(key, value == 0), "invoke", key, value == 0);
            case 9 -> call(s -> s.resetTimeout(key, time), "resetTimeout", key, time);
            case 10 -> call(s -> s.replaceIfVersion(holder, value), "replaceIfVersion", holder, value);
            case 11 -> call(s -> s.getAndLock(holder, key, time), "getAndLock", holder, key, time);
            case 12 -> call(s -> s.lock(holder, key, time), "lock", holder, key, time);
            case 13 -> run(s -> s.putAndUnlock(holder, value, timeout), "putAndUnlock", holder, value, timeout);
            case 14 -> run(s -> s.unlock(holder, timeout), "unlock", holder, timeout);
            case 15 -> call(s -> s.get(key, maxStaleness, null), "get", key, maxStaleness);
            case 16, 17 -> call(s -> s.get(key, maxStaleness, value), "get", key, maxStaleness, value);
            case 18, 19 -> call(s -> s.page(key / 4, maxStaleness, value), "page", key / 4, maxStaleness, value);
            case 20, 21 -> call(s -> s.getEntry(holder, key), "getEntry", holder, key);
            case 22, 23 -> call(s -> s.get(key), "get", key);
            case 24, 25, 26 -> advance(pause);
            case 27 -> run(s -> s.putAll(entries), "putAll", entries);
            case 28 -> rare(key, value, holder, keys);
            case 29, 30 -> mayPause ? next() : getOrLoad(key, expected == 0 ? null : value);
            case 31 ->
                refreshes
                        ? next()
                        : call(s -> s.getWhileFailing(key, pause, time), "getWhileFailing", key, pause, time);
            case 32, 33 -> asynchronous(key, value, keys);
            case 34 -> wholeCache(value);
            default -> run(s -> s.put(key, value, timeout), "put", key, value, timeout);
        };
    }

    /** An expired entry that is cleared before anyone has noticed may be reported as either. */
    private Step advance(Duration pause) {
        return call(
                s -> {
                    s.advance(pause);
                    return hearsRemovals ? s.takeRemovals() : "done";
                },
                "advance",
                pause);
    }

    private static Step getOrLoad(int key, Integer atSource) {
        return call(s -> s.getOrLoad(key, atSource), "getOrLoad", key, atSource);
    }

    /** A stage's refresh ends in the background, at a moment that the model cannot know. */
    private Step asynchronous(int key, int value, Set<Integer> keys) {
        return switch (random.nextInt(5)) {
            case 0, 1 -> refreshes ? next() : call(s -> s.asyncGetOrLoad(key, value), "asyncGetOrLoad", key, value);
            case 2 -> call(s -> s.asyncGetAll(keys), "asyncGetAll", keys);
            case 3 -> run(s -> s.asyncPut(key, value), "asyncPut", key, value);
            default -> call(s -> s.asyncRemove(key), "asyncRemove", key);
        };
    }

    private Step wholeCache(int value) {
        String tag = value == 2 ? null : Subject.tagOf(value);
        int newBound = Math.max(bound - random.nextInt(3), Math.max(1, model.lockedKeys()));
        return random.nextBoolean() || eviction == Eviction.NONE
                ? run(s -> s.invalidateQueries(tag), "invalidateQueries", tag)
                : run(s -> s.setMaxEntries(newBound), "setMaxEntries", newBound);
    }

    private Step rare(int key, int value, int holder, Set<Integer> keys) {
        return switch (random.nextInt(7)) {
            case 0 -> call(s -> s.remove(key), "remove", key);
            case 1 -> call(s -> s.getAndRemove(key), "getAndRemove", key);
            case 2 -> call(s -> s.removeIfVersion(holder), "removeIfVersion", holder);
            case 3 -> run(s -> s.removeAll(keys), "removeAll", keys);
            case 4 -> run(s -> s.putBypassing(key, value), "putBypassing", key);
            case 5 -> call(Subject::evictions, "evictions");
            default -> call(Subject::iterate, "iterate");
        };
    }

    private int key() {
        return random.nextInt(2 * bound + 2);
    }

    private static Step call(Function<Subject, ?> action, String name, Object... arguments) {
        return new Step(name + Arrays.toString(arguments), s -> Subject.outcome(() -> action.apply(s)));
    }

    private static Step run(Consumer<Subject> action, String name, Object... arguments) {
        return new Step(name + Arrays.toString(arguments), s -> Subject.outcomeOf(() -> action.accept(s)));
    }
}
