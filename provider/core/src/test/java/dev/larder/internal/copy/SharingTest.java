package dev.larder.internal.copy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.internal.copy.Specimens.Colour;
import dev.larder.internal.copy.Specimens.Finals;
import dev.larder.internal.copy.plan.Planner;
import dev.larder.internal.copy.tape.Plan;
import dev.larder.internal.copy.tape.Plans;
import java.io.Serializable;
import java.lang.reflect.Array;
import java.util.AbstractList;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** What is shared on the word of a class, and what only after a look at the instance. */
@SuppressWarnings({"serial", "ArrayRecordComponent"})
class SharingTest {
    private final ValueCopier copier = new ValueCopier(getClass().getClassLoader());
    private final Plans plans = new Plans(getClass().getClassLoader(), all -> new Planner(all, 17));

    record Price(long cents, Colour colour) implements Serializable {}

    record Offer(String sku, Price price) implements Serializable {}

    record Link(Link next, Price price) implements Serializable {}

    record Digits(int[] digits) implements Serializable {}

    record Code(Digits digits) implements Serializable {}

    record Resolved(int number) implements Serializable {
        private Object readResolve() {
            return new Resolved(number + 1);
        }
    }

    record HoldsResolved(Resolved resolved) implements Serializable {}

    static class Base implements Serializable {}

    static final class Derived extends Base {
        int number;
    }

    record HoldsBase(Base base) implements Serializable {}

    @Test
    void classIsImmutableOnlyIfTheTypesOfItsFieldsAllowNothingElse() {
        assertThat(List.of(Offer.class, Price.class, Base.class, Double.class))
                .allMatch(type -> plans.of(type).sharesAll);
        assertThat(List.of(Link.class, Code.class, HoldsResolved.class, HoldsBase.class, Finals.class))
                .noneMatch(type -> plans.of(type).sharesAll);
    }

    @Test
    void typeThatHoldsItselfIsStillShared() {
        var chain = new Link(new Link(null, null), new Price(1, Colour.RED));
        assertThat(RoundTrip.by(copier, chain)).isSameAs(chain);
    }

    /** A mutable list whose serial form is an immutable one. */
    static final class Snapshotting extends AbstractList<String> implements Serializable {
        String only = "before";

        @Override
        public String get(int index) {
            return only;
        }

        @Override
        public int size() {
            return 1;
        }

        private Object writeReplace() {
            return Collections.singletonList(only);
        }
    }

    record HoldsView(Collection<String> view) implements Serializable {}

    @Test
    void viewOfAMutableListWithAnImmutableSerialFormIsNotShared() {
        var list = new Snapshotting();
        Object view = copier.freeze(Collections.unmodifiableList(list));
        Object holder = copier.freeze(new HoldsView(Collections.unmodifiableCollection(list)));
        list.only = "after";

        assertThat(copier.thaw(view)).isEqualTo(List.of("before"));
        assertThat(((HoldsView) copier.thaw(holder)).view()).containsExactly("before");
    }

    @Test
    void everyClassKeepsItsPlanAsMoreAreMade() {
        Map<Class<?>, Plan> made = new HashMap<>();
        for (int dimensions = 1; dimensions < 200; dimensions++) {
            Class<?> type = Array.newInstance(Object.class, new int[dimensions]).getClass();
            made.put(type, plans.of(type));
        }
        made.forEach((type, plan) -> assertThat(plans.of(type)).isSameAs(plan));
    }

    @Test
    void oneMutableElementAmongImmutableOnesIsCopiedWhereverItIs() throws Exception {
        Object[][] pairs = {
            {new Offer("a", new Price(1, Colour.GREEN)), new int[1]},
            {new Finals(1, "a"), new Finals(1, new int[1])},
            {new Base(), new Derived()}
        };
        for (Object[] pair : pairs) {
            for (int place : new int[] {0, 1, 19}) {
                Object[] elements = new Object[20];
                Arrays.fill(elements, pair[0]);
                elements[place] = pair[1];
                for (Object container : containersOf(elements)) {
                    Object copy = RoundTrip.by(copier, container);
                    assertThat(RoundTrip.describe(copy)).isEqualTo(RoundTrip.describe(RoundTrip.of(container)));
                    assertThat(RoundTrip.mutablesIn(copy).stream().filter(RoundTrip.mutablesIn(container)::contains))
                            .allMatch(shared -> shared.getClass() == Base.class);
                }
            }
        }
    }

    @Test
    void containerOfImmutablesIsApartFromTheOriginalAndFromOtherCopies() {
        for (Object container : containersOf(new Object[] {new Price(1, Colour.RED), "a", 2d, 3})) {
            String expected = RoundTrip.describe(container);
            Object stored = copier.freeze(container);
            spoil(container);
            spoil(copier.thaw(stored));
            assertThat(RoundTrip.describe(copier.thaw(stored))).isEqualTo(expected);
        }
    }

    private static void spoil(Object container) {
        if (container instanceof Object[] array) {
            array[0] = null;
        } else if (container instanceof Map<?, ?> map) {
            map.clear();
        } else if (container instanceof List<?> list) {
            list.set(0, null);
        } else {
            ((Collection<?>) container).clear();
        }
    }

    private static List<Object> containersOf(Object[] elements) {
        List<Object> list = List.of(elements);
        Map<Integer, Object> map = new HashMap<>();
        list.forEach(element -> map.put(map.size(), element));
        return List.of(
                elements.clone(),
                Arrays.asList(elements.clone()),
                new ArrayList<>(list),
                new ArrayDeque<>(list),
                new CopyOnWriteArrayList<>(list),
                new LinkedHashSet<>(list),
                new LinkedHashMap<>(map),
                new TreeMap<>(map),
                new ConcurrentHashMap<>(map),
                map);
    }
}
