package dev.larder.internal.footprint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.internal.copy.ValueCopier;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Vector;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

@SuppressWarnings({"JdkObsolete", "UnnecessaryStringBuilder", "serial"})
class SizesTest {
    private static final int BIG = 100_000;

    record Finals(int number, Object content) {}

    record Pair(Object second, int number, Object first) {}

    static final class Attributes extends HashMap<String, Object> {}

    static final class Link {
        Link next;
    }

    @Test
    void stringCountsOneOrTwoBytesForEachChar() {
        assertThat(Sizes.estimate("a".repeat(BIG))).isBetween((long) BIG, BIG + 100L);
        assertThat(Sizes.estimate("a".repeat(BIG - 1) + "\u20ac")).isBetween(2L * BIG, 2L * BIG + 100);
    }

    @Test
    void oneWideCharDoublesAStringOfAnyLength() {
        for (int length : new int[] {40, 1024, 1032}) {
            String start = "\u00ff".repeat(length - 1);
            assertThat(Sizes.estimate(start + "\u0100") - Sizes.estimate(start + "a"))
                    .isEqualTo(length);
        }
    }

    @Test
    void storedContainerOfImmutablesCountsItsElements() {
        var copier = new ValueCopier(getClass().getClassLoader());
        var map = new HashMap<Integer, String>();
        IntStream.range(0, 1000).forEach(i -> map.put(i, "a".repeat(200)));
        for (Object container :
                List.of(map, new ArrayList<>(map.values()), map.values().toArray())) {
            assertThat(Sizes.estimate(copier.freeze(container))).isBetween(180_000L, 350_000L);
        }
    }

    @Test
    void oneLargeMemberIsFoundWhateverHoldsIt() {
        byte[] big = new byte[BIG];
        var attributes = new Attributes();
        attributes.put("a", big);
        for (Object holder : List.of(
                new Finals(1, new Pair(1, 2, big)),
                new Object[] {1, big, big},
                Optional.of(big),
                new AtomicReference<>(big),
                CompletableFuture.completedFuture(big),
                Map.entry(1, big),
                Map.of(1, big),
                attributes,
                new LinkedList<>(List.of(1, big)),
                Collections.unmodifiableList(List.of(1, big)),
                Collections.synchronizedMap(new HashMap<>(Map.of(1, big))),
                new Vector<>(List.of(big)),
                Arrays.asList(1, big),
                Collections.singleton(big),
                new AtomicReferenceArray<>(new Object[] {big}),
                ByteBuffer.wrap(big).slice(0, 1),
                new StringBuilder(BIG / 2),
                new BitSet(BIG * 8),
                BigInteger.ONE.shiftLeft(BIG * 8))) {
            assertThat(Sizes.estimate(holder)).as(holder.getClass().getName()).isBetween((long) BIG, BIG + 1000L);
        }
    }

    @Test
    void storedFormCountsALargeMemberAmongManySmallOnes() {
        var copier = new ValueCopier(getClass().getClassLoader());
        var list = new ArrayList<Object>(Collections.nCopies(1000, true));
        list.set(777, new byte[BIG]);
        assertThat(Sizes.estimate(copier.freeze(list))).isBetween((long) BIG, BIG + 10_000L);
        assertThat(Sizes.estimate(copier.freeze(new AtomicReference<>(new byte[BIG]))))
                .isBetween((long) BIG, BIG + 1000L);
    }

    @Test
    void sampleOfALargeContainerStandsForAllOfIt() {
        List<byte[]> list =
                IntStream.range(0, 20_000).mapToObj(i -> new byte[300]).toList();
        var map = new HashMap<Integer, byte[]>();
        list.forEach(bytes -> map.put(map.size(), bytes));
        for (Object container : List.of(list, map, list.toArray())) {
            assertThat(Sizes.estimate(container)).isBetween(20_000 * 316L, 20_000 * 450L);
        }
    }

    @Test
    void objectThatAllElementsShareCountsOnce() {
        byte[] shared = new byte[BIG];
        List<Finals> list =
                IntStream.range(0, 1000).mapToObj(i -> new Finals(i, shared)).toList();
        assertThat(Sizes.estimate(list)).isBetween((long) BIG, 2L * BIG);
    }

    @Test
    void longChainsAndCyclesAreCountedInFull() {
        Link head = new Link();
        Link last = head;
        for (int i = 1; i < 50_000; i++) {
            last.next = new Link();
            last = last.next;
        }
        last.next = head;
        assertThat(Sizes.estimate(head)).isBetween(50_000 * 16L, 50_000 * 24L);
    }

    @Test
    void classesLoadersAndThreadsAreNotFollowed() {
        Object[] shared = {String.class, getClass().getClassLoader(), Thread.currentThread(), Thread.State.NEW};
        assertThat(Sizes.estimate(shared)).isLessThan(64);
    }

    @Test
    void containerThatFailsWhenReadStillHasASize() {
        var list = new ArrayList<>(List.of(1, 2));
        List<Integer> stale = list.subList(0, 1);
        list.add(3);
        assertThat(Sizes.estimate(stale)).isPositive();
    }
}
