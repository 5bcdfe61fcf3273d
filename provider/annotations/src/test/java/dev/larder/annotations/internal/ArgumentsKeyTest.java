package dev.larder.annotations.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.LarderCachingProvider;
import dev.larder.LarderConfiguration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.cache.Cache;
import javax.cache.CacheManager;
import javax.cache.annotation.GeneratedCacheKey;
import org.junit.jupiter.api.Test;

class ArgumentsKeyTest {
    private final Random random = new Random(107);

    @Test
    void equalityAndHashCodeAreThoseOfTheArgumentsArray() {
        int equalPairs = 0;
        for (int i = 0; i < 20_000; i++) {
            Object[] first = randomArray(2);
            Object[] second = randomArray(2);
            boolean equal = Arrays.deepEquals(first, second);
            assertThat(keyOf(first).equals(keyOf(second))).isEqualTo(equal);
            assertThat(keyOf(first).hashCode()).isEqualTo(Arrays.deepHashCode(first));
            equalPairs += equal && first.length > 0 ? 1 : 0;
        }
        assertThat(equalPairs).isGreaterThan(100);
    }

    @Test
    void orderIsTotalAndAgreesWithEquality() {
        for (int i = 0; i < 20_000; i++) {
            ArgumentsKey a = randomKey();
            ArgumentsKey b = randomKey();
            ArgumentsKey c = randomKey();
            assertThat(a.compareTo(b) == 0).isEqualTo(a.equals(b));
            assertThat(Integer.signum(a.compareTo(b))).isEqualTo(-Integer.signum(b.compareTo(a)));
            if (a.compareTo(b) <= 0 && b.compareTo(c) <= 0) {
                assertThat(a.compareTo(c)).isNotPositive();
            }
        }
    }

    @Test
    void equalListsOfDifferentClassesTie() {
        assertThat(ArgumentOrder.compare(List.of("a"), Arrays.asList("a"))).isZero();
        assertThat(ArgumentOrder.compare(List.of("Aa"), Arrays.asList("BB"))).isNegative();
    }

    @Test
    void keysWithOneHashCodeAreFoundInFewSteps() {
        int count = 100_000;
        AtomicLong steps = new AtomicLong();
        IntFunction<GeneratedCacheKey> key = index -> keyOf(new Object[] {colliding(index), new Witness(steps)});
        try (CacheManager manager = new LarderCachingProvider().getCacheManager()) {
            Cache<Object, Integer> cache =
                    manager.createCache("colliding", new LarderConfiguration<Object, Integer>().setStoreByValue(false));
            for (int i = 0; i < count; i++) {
                cache.put(key.apply(i), i);
                assertThat(cache.get(key.apply(i / 2))).isEqualTo(i / 2);
                assertThat(steps).hasValueLessThan(500L * (i + 1));
            }
        }
    }

    /** A last argument that counts the comparisons of its key. */
    private record Witness(AtomicLong steps) {
        @Override
        public boolean equals(Object other) {
            steps.incrementAndGet();
            return other instanceof Witness;
        }

        @Override
        public int hashCode() {
            return 0;
        }
    }

    private static String colliding(int index) {
        return Integer.toBinaryString(index | 1 << 17).replace("0", "Aa").replace("1", "BB");
    }

    private ArgumentsKey randomKey() {
        return (ArgumentsKey) keyOf(Stream.generate(() -> randomValue(1))
                .limit(1 + random.nextInt(2))
                .toArray());
    }

    @Test
    void changingANestedArrayDoesNotChangeTheKey() {
        int[][] nested = {{1}};
        GeneratedCacheKey key = keyOf(new Object[] {nested});
        nested[0][0] = 2;
        assertThat(key).isEqualTo(keyOf(new Object[] {new int[][] {{1}}}));
    }

    @Test
    void textShowsTheArguments() {
        assertThat(keyOf(new Object[] {"a", null, new int[] {1, 2}})).hasToString("[a][null][[1, 2]]");
    }

    private static GeneratedCacheKey keyOf(Object[] all) {
        return ArgumentsKey.of(all, IntStream.range(0, all.length).toArray());
    }

    private Object[] randomArray(int depth) {
        return Stream.generate(() -> randomValue(depth))
                .limit(random.nextInt(4))
                .toArray();
    }

    private Object randomValue(int depth) {
        return switch (random.nextInt(depth == 0 ? 5 : 6)) {
            case 0 -> null;
            case 1 -> random.nextBoolean() ? "Aa" : "BB";
            case 2 -> random.nextInt(2);
            case 3 -> new long[random.nextInt(2)];
            case 4 -> new String[random.nextInt(2)];
            default -> randomArray(depth - 1);
        };
    }
}
