package dev.larder.model.checking;

import static dev.larder.model.checking.Step.BACKGROUND;
import static dev.larder.model.checking.Step.CLEAR;
import static dev.larder.model.checking.Step.SIZE;
import static dev.larder.model.checking.Step.advance;
import static dev.larder.model.checking.Step.atSource;
import static dev.larder.model.checking.Step.call;
import static dev.larder.model.checking.Step.contains;
import static dev.larder.model.checking.Step.get;
import static dev.larder.model.checking.Step.increment;
import static dev.larder.model.checking.Step.lock;
import static dev.larder.model.checking.Step.put;
import static dev.larder.model.checking.Step.putAndUnlock;
import static dev.larder.model.checking.Step.putIfAbsent;
import static dev.larder.model.checking.Step.remove;
import static dev.larder.model.checking.Step.run;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.EntryLock;
import dev.larder.EvictionPolicy;
import dev.larder.Expiry;
import dev.larder.Page;
import dev.larder.Query;
import dev.larder.RequestOptions;
import dev.larder.model.TableSize;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The engine's races. They replace the JVM's scheduler for good, so they have a JVM of their own. */
class ModelCheckingIT {
    private static final Step LOADS =
            call("loads", rig -> rig.source.loadedKeys().size());
    private static final Step EVENTS =
            call("events", rig -> rig.listener.events().toString());

    private static Scenario plain() {
        return new Scenario((rig, configuration) -> {});
    }

    private static Scenario bounded(EvictionPolicy policy, int entries) {
        return new Scenario((rig, configuration) ->
                configuration.setEvictionPolicy(policy).setMaxEntries(entries).setStatisticsEnabled(true));
    }

    private static Scenario expiring(Expiry expiry) {
        return new Scenario((rig, configuration) ->
                configuration.setExpiry(expiry).addCacheEntryListenerConfiguration(rig.listener.synchronous()));
    }

    private static Scenario readThrough() {
        return new Scenario(
                (rig, configuration) -> rig.source.with(1, 10).with(2, 20).readThrough(configuration));
    }

    private static int keyThatGrowsTheTable() {
        return TableSize.keyThatGrows(new Rig((rig, configuration) -> {}).cache, 1);
    }

    private static Step fill(int keys) {
        return run("fill", rig -> IntStream.range(0, keys).forEach(key -> rig.cache.put(key, key)));
    }

    private static Step countOf(int keys) {
        return call("count", rig -> {
            int found = 0;
            for (int key = 0; key < keys; key++) {
                found += rig.cache.containsKey(key) ? 1 : 0;
            }
            return found;
        });
    }

    @Test
    void checkerFindsAPlantedRace() {
        Step unsafeIncrement = run("get, then put", rig -> rig.cache.put(1, rig.cache.get(1) + 1));
        Scenario planted = plain().given(put(1, 0)).thread(unsafeIncrement).thread(unsafeIncrement);

        assertThatThrownBy(() -> planted.checkThen(get(1))).hasMessageContaining("Invalid execution results");
    }

    @Test
    void noReadMissesWhileTheTableGrows() {
        int last = keyThatGrowsTheTable();
        plain().given(fill(last))
                .thread(put(last, 0))
                .thread(get(0), get(last - 1))
                .checkThen(get(last), SIZE);
    }

    @Test
    void noWriteIsLostWhileTheTableGrows() {
        int last = keyThatGrowsTheTable();
        plain().given(fill(last))
                .thread(put(last, 0))
                .thread(remove(1), put(last + 1, 0))
                .checkThen(get(1), get(last), get(last + 1), SIZE);
    }

    @Test
    void keyHasOneHolderAtATime() {
        plain().thread(increment(1)).thread(increment(1)).checkThen(get(1));
        plain().given(put(1, 0)).thread(increment(1)).thread(increment(1)).checkThen(get(1));
    }

    @Test
    void writersFollowAKeyWhoseNodeLeavesTheTable() {
        plain().given(put(1, 5))
                .thread(remove(1), putIfAbsent(1, 7))
                .thread(increment(1))
                .checkThen(get(1), SIZE);
    }

    @Test
    void writersAndClearFollowANodeThatGetsItsFirstDeadline() {
        plain().given(put(1, 5))
                .thread(put(1, 8, 3))
                .thread(increment(1), get(1))
                .checkThen(get(1), SIZE);
        plain().given(put(1, 5)).thread(put(1, 8, 3)).thread(CLEAR, get(1)).checkThen(get(1), SIZE);
    }

    @Test
    void bulkWritesInOppositeOrdersBothEnd() {
        new Scenario((rig, configuration) -> rig.source.writeThrough(configuration))
                .thread(run("putAll", rig -> rig.cache.putAll(Map.of(1, 1, 2, 1))))
                .thread(run("putAll", rig -> rig.cache.putAll(Map.of(2, 2, 1, 2))))
                .checkThen(call(
                        "agrees with the source",
                        rig -> rig.cache.getAll(Set.of(1, 2)).equals(rig.source.data())));
    }

    @Test
    void plainWriteBreaksALockOrComesAfterIt() {
        plain().given(put(1, 5))
                .thread(lock(1, 9), putAndUnlock(6))
                .thread(increment(1))
                .checkThen(get(1));
    }

    @Test
    void waiterForALockSeesWhatItsHolderWrote() {
        Step addOne = call("lock and add one", rig -> {
            EntryLock<Integer> lock = rig.cache.lock(1, ofHours(1), ofHours(1));
            lock.putAndUnlock(lock.value() + 1);
            return lock.value();
        });
        plain().given(put(1, 0)).thread(addOne).thread(addOne).checkThen(get(1));
    }

    /** Racing uses may tie, so these look at how many entries are left and not at which. */
    @ParameterizedTest
    @EnumSource
    void racingInsertsEvictNoMoreAndNoLessThanNeeded(EvictionPolicy policy) {
        bounded(policy, 2)
                .given(put(0, 0), put(1, 1))
                .thread(put(2, 2))
                .thread(put(3, 3))
                .checkThen(
                        SIZE,
                        countOf(4),
                        call("evicted", rig -> rig.cache.metrics().evictedEntries()));
    }

    @ParameterizedTest
    @EnumSource
    void victimThatIsRemovedOrLockedMeanwhileLeavesTheCountRight(EvictionPolicy policy) {
        Step counted = call(
                "counted right",
                rig -> countOf(3).applyTo(rig).equals((int) rig.cache.metrics().entries()));
        bounded(policy, 2)
                .given(put(0, 0), put(1, 1))
                .thread(put(2, 2))
                .thread(run("remove 0", rig -> rig.cache.remove(0)))
                .checkThen(counted);
        bounded(policy, 2)
                .given(put(0, 0), put(1, 1))
                .thread(put(2, 2))
                .thread(run("lock 0", rig -> rig.lock = rig.cache.lock(0, ofHours(1), ofHours(1))))
                .checkThen(SIZE, counted, call("kept", rig -> rig.cache.containsKey(0) == (rig.lock.value() != null)));
    }

    @Test
    void expiredValueIsNeverJudgedByItsSuccessorsDeadline() {
        expiring(Expiry.absolute(ofSeconds(3)))
                .given(put(1, 5), advance(3))
                .thread(put(1, 6))
                .thread(get(1), get(1))
                .checkThen(get(1), EVENTS);
    }

    @Test
    void sweeperAndWriterAnnounceAnExpiryOnce() {
        expiring(Expiry.absolute(ofSeconds(3)))
                .given(put(1, 5), advance(3))
                .thread(BACKGROUND)
                .thread(putIfAbsent(1, 6))
                .checkThen(get(1), EVENTS, advance(3), BACKGROUND, SIZE);
    }

    @Test
    void readThatSlidesADeadlineAndTheSweeperAgreeWhoWasFirst() {
        // The read may have looked at the clock before it moved, so only a value that comes back from expiry is wrong.
        expiring(Expiry.sliding(ofSeconds(3)))
                .given(put(1, 5), advance(2))
                .thread(advance(1), BACKGROUND)
                .thread(run("get 1", rig -> rig.cache.get(1)))
                .checkThen(
                        BACKGROUND,
                        call(
                                "present or announced",
                                rig -> rig.cache.containsKey(1)
                                        == (rig.listener.events().size() == 1)),
                        advance(3),
                        BACKGROUND,
                        SIZE,
                        EVENTS);
    }

    @Test
    void missesShareOneLoad() {
        readThrough().thread(get(1)).thread(get(1)).checkThen(LOADS, contains(1));
    }

    @Test
    void bulkReadsThatOverlapShareLoadsAndBothEnd() {
        readThrough()
                .thread(call("getAll", rig -> rig.cache.getAll(Set.of(1, 2))))
                .thread(get(2), get(1))
                .checkThen(LOADS);
    }

    @Test
    void loadNeverUndoesAWrite() {
        readThrough().thread(get(1)).thread(put(1, 11)).checkThen(get(1));
    }

    @Test
    void loadNeverOutlivesAnInvalidation() {
        Step read = run("get 1", rig -> rig.cache.get(1));
        Step invalidate = run("remove 1", rig -> rig.cache.remove(1));
        readThrough().thread(read).thread(atSource(1, 11), invalidate, get(1)).checkThen(get(1));
        readThrough().thread(read).thread(atSource(1, 11), CLEAR, get(1)).checkThen(get(1));
    }

    private static Scenario removing(int entries) {
        return new Scenario((rig, configuration) -> rig.source
                .with(1, 10)
                .readThrough(configuration)
                .setMaxEntries(entries)
                .setRemovalListener((key, value, cause) -> rig.removals.add(value + " " + cause)));
    }

    @Test
    void removalsOfOneKeyAreHeardOnceAndInOrder() {
        Step heard = call("removals", rig -> rig.removals.toString());
        removing(9).given(put(1, 5)).thread(put(1, 6)).thread(CLEAR).checkThen(BACKGROUND, heard, contains(1));
        removing(9)
                .given(put(1, 5), put(1, 6))
                .thread(BACKGROUND)
                .thread(put(1, 7))
                .checkThen(BACKGROUND, heard);
    }

    @Test
    void valueThatIsEvictedOrKeptOutIsHeardOnce() {
        Step accounted = call(
                "values written",
                rig -> rig.removals.size()
                        + rig.cache.metrics().entries()
                        - rig.source.loadedKeys().size());
        removing(1).given(put(1, 5)).thread(put(2, 2)).thread(put(1, 6)).checkThen(BACKGROUND, accounted);
        removing(9).thread(get(1)).thread(put(1, 6)).checkThen(BACKGROUND, accounted);
    }

    private static Scenario dueForRefresh() {
        return new Scenario((rig, configuration) ->
                        rig.source.with(1, 10).readThrough(configuration).setRefreshAfter(ofSeconds(2)))
                .given(get(1), advance(2), atSource(1, 11));
    }

    @Test
    void readersStartOneRefresh() {
        dueForRefresh().thread(get(1)).thread(get(1)).checkThen(BACKGROUND, LOADS, get(1));
    }

    @Test
    void writeDuringARefreshWins() {
        dueForRefresh().given(get(1)).thread(BACKGROUND).thread(put(1, 12)).checkThen(get(1));
    }

    @Test
    void notFoundMarkNeverOutlivesAnInvalidation() {
        new Scenario((rig, configuration) ->
                        rig.source.readThrough(configuration).setNotFoundTimeout(ofHours(1)))
                .thread(run("get 1", rig -> rig.cache.get(1)))
                .thread(atSource(1, 11), run("remove 1", rig -> rig.cache.remove(1)))
                .checkThen(get(1));
    }

    @Test
    void asynchronousAndBlockingMissesShareOneLoad() {
        Step asyncGet = run(
                "async get 1",
                rig -> rig.future =
                        rig.cache.async().get(1, key -> CompletableFuture.completedFuture(rig.source.load(key))));
        readThrough()
                .thread(asyncGet)
                .thread(get(1))
                .checkThen(BACKGROUND, LOADS, call("result", rig -> rig.future.getNow(-1)));
    }

    @Test
    void pageThatWasBeingFetchedIsNotServedAfterItsTagIsInvalidated() {
        Query<Integer> query = Query.of(Integer.class, "q").withTags("t");
        Step page = call(
                "page",
                rig -> rig.cache
                        .with(RequestOptions.defaults())
                        .page(query, null, (same, from) -> new Page<>(List.of(rig.source.load(1)), null))
                        .items());
        readThrough()
                .thread(run("page", page::applyTo))
                .thread(atSource(1, 11), run("invalidate", rig -> rig.cache.invalidateQueries("t")))
                .checkThen(page);
    }
}
