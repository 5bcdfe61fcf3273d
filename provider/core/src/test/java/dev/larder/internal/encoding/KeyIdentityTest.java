package dev.larder.internal.encoding;

import static dev.larder.internal.encoding.Encodings.DEFAULT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.shop.model.Price;
import com.shop.model.Product;
import dev.larder.internal.store.PageKey;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Date;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

@SuppressWarnings({"JavaUtilDate", "JdkObsolete"})
class KeyIdentityTest {
    static Stream<Arguments> equalParts() {
        Price shared = new Price(1);
        Map<String, Integer> roomy = new HashMap<>(4096, 0.5f);
        roomy.putAll(Map.of("a", 1, "b", 2));
        return Stream.of(
                arguments(List.of(1, 2), new LinkedList<>(List.of(1, 2))),
                arguments(List.of(1, 2, 3), Stream.of(1, 2, 3).toList()),
                arguments(Arrays.asList("a", null), new ArrayList<>(Arrays.asList("a", null))),
                arguments(new LinkedHashSet<>(List.of("b", "a")), new TreeSet<>(List.of("a", "b"))),
                arguments(Set.of(DayOfWeek.MONDAY), EnumSet.of(DayOfWeek.MONDAY)),
                arguments(roomy, new TreeMap<>(roomy)),
                arguments(roomy, Map.copyOf(roomy)),
                arguments(List.of(shared, shared), List.of(new Price(1), new Price(1))),
                arguments(new Product("a", "a"), new Product("a", String.valueOf(new char[] {'a'}))),
                arguments(new BitSet(1024), new BitSet()),
                arguments(new Date(5), new java.sql.Date(5)));
    }

    @ParameterizedTest
    @MethodSource("equalParts")
    void equalKeysHaveOneIdAloneAndInsideOthers(Object one, Object other) {
        assertThat(one).isEqualTo(other);
        assertThat(DEFAULT.idOf(one)).isEqualTo(DEFAULT.idOf(other));
        assertThat(DEFAULT.idOf(new Product("p", one))).isEqualTo(DEFAULT.idOf(new Product("p", other)));
        assertThat(DEFAULT.idOf(page(one))).isEqualTo(DEFAULT.idOf(page(other)));
    }

    static List<Object> differentKeys() {
        return List.of(
                "",
                "1",
                "l1",
                1,
                1L,
                (short) 1,
                '1',
                1.0,
                1.0f,
                true,
                "?",
                "\ud800",
                "\ud801",
                "\ud83d\ude00",
                "x".repeat(2000),
                "x".repeat(2001),
                new UUID(0, 1),
                new UUID(0, 1).toString(),
                new BigDecimal("1.0"),
                new BigDecimal("1.00"),
                List.of(),
                Set.of(),
                Map.of(),
                List.of(1),
                Set.of(1),
                List.of(1L),
                List.of(1, 2),
                List.of(2, 1),
                List.of(List.of(1), 2),
                Map.of(1, 2),
                Map.of(2, 1),
                new Price(1),
                new Price(2),
                new Product("a", null),
                new Product(null, "a"),
                DayOfWeek.MONDAY,
                DayOfWeek.FRIDAY,
                LocalDate.of(2000, 1, 1),
                LocalDate.of(2000, 1, 2),
                String.class,
                Long.class,
                page(1),
                page(2));
    }

    @Test
    void differentKeysHaveDifferentIds() {
        assertThat(differentKeys().stream().map(DEFAULT::idOf)).doesNotHaveDuplicates();
        assertThat(differentKeys().stream().map(key -> DEFAULT.idOf(new Product("p", key))))
                .doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @MethodSource("differentKeys")
    void keyAndValueComeBackFromTheEntry(Object key) {
        EntryId id = DEFAULT.idOf(key);
        Payload payload = new Payload(id, Encoding.join(DEFAULT.carriedKey(id, key), DEFAULT.encodeValue("v")), 0);

        assertThat(DEFAULT.decodeKey(id, payload)).isEqualTo(key);
        assertThat(DEFAULT.decodeValue(payload)).isEqualTo("v");
    }

    @Test
    void keyThatRefersToItselfHasAnId() {
        assertThat(DEFAULT.idOf(cycle())).isEqualTo(DEFAULT.idOf(cycle()));
    }

    private static Object cycle() {
        Object[] holder = new Object[1];
        holder[0] = new Product("p", holder);
        return holder[0];
    }

    private static PageKey page(Object parameter) {
        return new PageKey("type", "text", new Object[] {parameter}, 10, null);
    }
}
