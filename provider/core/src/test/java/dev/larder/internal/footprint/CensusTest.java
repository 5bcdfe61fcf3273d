package dev.larder.internal.footprint;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CensusTest {
    private static final int OBJECTS = 8192;
    private static final int ENTRIES = 50_000;

    /** The overhead, and a key of 16 bytes. */
    private static final long BARE_ENTRY = Sizes.ENTRY_OVERHEAD_BYTES + 16;

    private final Random random = new Random(1);

    private record Store(List<Map.Entry<Object, Object>> shuffled) implements Sampled {
        @Override
        public long entries() {
            return shuffled.size();
        }

        @Override
        public List<Map.Entry<Object, Object>> sample(int wanted) {
            return shuffled.subList(0, Math.min(wanted, shuffled.size()));
        }
    }

    static final class Link {
        Link next;
    }

    @Test
    void entriesThatShareNothingAreExtrapolated() {
        assertAbout(measure(store(ENTRIES, key -> new byte[184])).bytes(), ENTRIES * (BARE_ENTRY + 200), 0.02);
    }

    @Test
    void objectThatAllEntriesShareCountsOnceWithAllBehindIt() {
        List<byte[]> catalogue = new ArrayList<>(rows(10_000));

        Footprint footprint = measure(store(ENTRIES, key -> new Object[] {catalogue}));

        assertAbout(footprint.sharedBytes(), 10_000 * 205, 0.02);
        assertAbout((long) footprint.bytesPerEntry(), BARE_ENTRY + 24, 0.02);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 10, 100})
    void sharingThatTheSampleRarelySeesIsInferred(int entriesForEachRow) {
        List<byte[]> rows = rows(ENTRIES / entriesForEachRow);

        Footprint footprint = measure(store(ENTRIES, key -> rows.get(key % rows.size())));

        assertAbout(footprint.bytes() - ENTRIES * BARE_ENTRY, rows.size() * 200L, 0.15);
    }

    @Test
    void rowsThatLargeListsShareCountOnce() {
        List<byte[]> rows = rows(20_000);

        Footprint footprint = measure(store(
                100,
                key -> random.ints(2000, 0, rows.size()).mapToObj(rows::get).toArray()));

        assertAbout(footprint.bytes(), 20_000 * 200 + 100 * 8000, 0.25);
    }

    @Test
    void hugeEntryThatHappensToBeSampledStandsForNoOthers() {
        Store store = store(ENTRIES, key -> new byte[184]);
        store.shuffled().set(0, Map.entry(-1, new byte[200_000]));

        assertThat(measure(store).bytes()).isLessThan(ENTRIES * (BARE_ENTRY + 200) + 200_000);
    }

    @Test
    void whatTwoStoresShareIsInNeitherFootprint() {
        byte[] shared = new byte[200_000];

        Census.Result result = Census.of(List.of(store(10, key -> shared), store(10, key -> shared)), OBJECTS);

        assertAbout(result.commonBytes(), 200_000, 0.01);
        assertThat(result.footprints()).allMatch(footprint -> footprint.bytes() < 2000);
    }

    @Test
    void entryWithMoreObjectsThanItsAllowanceCountsInFull() {
        Footprint footprint = measure(store(20, key -> chain(5000).get(0)));

        assertAbout(footprint.bytes(), 20 * 5000 * 16, 0.05);
    }

    @Test
    void entriesThatPointIntoOneLargeGraphDoNotEachCountIt() {
        List<Link> ring = chain(50_000);
        ring.get(ring.size() - 1).next = ring.get(0);

        assertAbout(measure(store(20, key -> ring.get(key * 2500))).bytes(), 50_000 * 16, 0.3);
    }

    @Test
    void valuesThatCannotBeLookedIntoAreReported() {
        assertThat(measure(store(10, key -> new ArrayList<>(List.of("text")))).opaque())
                .isFalse();
        assertThat(measure(store(10, key -> new Thread("holder"))).opaque()).isTrue();
    }

    private static List<Link> chain(int length) {
        List<Link> links = IntStream.range(0, length).mapToObj(i -> new Link()).toList();
        IntStream.range(1, length).forEach(i -> links.get(i - 1).next = links.get(i));
        return links;
    }

    private static List<byte[]> rows(int count) {
        return IntStream.range(0, count).mapToObj(row -> new byte[184]).toList();
    }

    private Store store(int entries, IntFunction<Object> value) {
        List<Map.Entry<Object, Object>> all = new ArrayList<>();
        for (int key = 0; key < entries; key++) {
            all.add(Map.entry(1000 + key, value.apply(key)));
        }
        Collections.shuffle(all, random);
        return new Store(all);
    }

    private static Footprint measure(Store store) {
        return Census.of(List.of(store), OBJECTS).footprints().get(0);
    }

    private static void assertAbout(long actual, long expected, double tolerance) {
        assertThat((double) actual / (double) expected).isBetween(1 - tolerance, 1 + tolerance);
    }
}
