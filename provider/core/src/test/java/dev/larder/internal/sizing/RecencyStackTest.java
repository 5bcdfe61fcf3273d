package dev.larder.internal.sizing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecencyStackTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 70, 3000})
    void depthsAndOrderAreThoseOfAPlainList(int keys) {
        Random random = new Random(keys);
        RecencyStack stack = new RecencyStack(new int[0]);
        List<Integer> oldestFirst = new ArrayList<>();
        for (int use = 0; use < 20_000; use++) {
            Integer key = random.nextInt(keys) << 16;
            int index = oldestFirst.lastIndexOf(key);
            int depth = index < 0 ? RecencyStack.ABSENT : oldestFirst.size() - 1 - index;
            oldestFirst.remove(key);
            oldestFirst.add(key);

            assertThat(stack.use(key)).isEqualTo(depth);
            if (stack.isFull()) {
                stack = new RecencyStack(stack.keys());
            }
        }
        assertThat(stack.keys()).containsExactly(oldestFirst.toArray(Integer[]::new));
    }
}
