package dev.larder.annotations.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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
