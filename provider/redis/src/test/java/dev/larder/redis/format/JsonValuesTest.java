package dev.larder.redis.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.shop.model.Price;
import com.shop.model.Product;
import com.shop.other.Stranger;
import dev.larder.Page;
import dev.larder.internal.encoding.AllowedClasses;
import dev.larder.internal.encoding.Encoding;
import dev.larder.internal.encoding.EntryId;
import dev.larder.internal.encoding.Payload;
import dev.larder.internal.store.StoreException;
import dev.larder.internal.store.TaggedPage;
import java.math.BigDecimal;
import java.sql.Timestamp;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Date;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.cache.support.NullValue;

@SuppressWarnings({"JavaUtilDate", "UnusedVariable", "ArrayRecordComponent", "DoNotCallSuggester"})
class JsonValuesTest {
    private static final ClassLoader LOADER = JsonValuesTest.class.getClassLoader();
    private static final AllowedClasses ALLOWED = new AllowedClasses(List.of(Product.class, Order.class), List.of());
    private static final Encoding JSON = Encoding.withJsonValues(ALLOWED, LOADER, JsonValues.of(ALLOWED, LOADER));
    private static final Encoding BUILT_IN = new Encoding(ALLOWED, LOADER, null);

    sealed interface Payment {}

    record Card(String number) implements Payment {}

    record Order(long id, Payment payment, Map<Long, Price> lines, Instant placed, DayOfWeek day, int[] sizes) {}

    static final class Bean {
        private String name;
        private final List<Object> things = new ArrayList<>();

        @JsonIgnore
        Object scratch;

        public String getGreeting() {
            throw new IllegalStateException("Getters are not state");
        }
    }

    static final class WithoutConstructor {
        final int sum;

        WithoutConstructor(int a, int b) {
            sum = a + b;
        }
    }

    private static Object roundTrip(Object value) {
        return JSON.decodeValue(JSON.encodeValue(value));
    }

    private static Object decode(String json) {
        return JSON.decodeValue(new Payload(new EntryId(new byte[] {'s'}), ("o" + json).getBytes(UTF_8), 0));
    }

    static List<Object> carried() {
        return List.of(
                "text",
                1L,
                (short) 1,
                1.5f,
                Double.NaN,
                true,
                'c',
                new BigDecimal("1.10"),
                DayOfWeek.MONDAY,
                LocalDate.of(2020, 1, 2),
                ZonedDateTime.of(2020, 1, 2, 3, 4, 5, 6, ZoneId.of("Europe/Paris")),
                OffsetDateTime.parse("2020-01-02T03:04:05+02:00"),
                new Date(5),
                new long[] {1},
                new byte[] {1},
                new ArrayList<>(Arrays.asList(1, 2L, null, UUID.randomUUID(), new Price(1))),
                new TreeMap<>(Map.of("a", 1L)),
                new HashSet<>(Set.of(new Price(1), new Price(2))),
                EnumSet.of(DayOfWeek.MONDAY),
                new Product("p", new Product("q", 1L)),
                new Page<>(List.of(new Price(1), 2L), "next"),
                new TaggedPage(new Page<>(List.of(new Price(1)), null), List.of("tag")),
                NullValue.INSTANCE);
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("carried")
    void valueComesBackAsItWas(Object value) {
        assertThat(roundTrip(value)).isEqualTo(value).hasSameClassAs(value);
    }

    @Test
    void unmodifiableCollectionsComeBackEqual() {
        for (Object value : List.of(
                List.of(),
                List.of(1L),
                Set.of(1L, 2L),
                Map.of("a", new Price(1)),
                Stream.of(1L, 2L, 3L).toList(),
                Arrays.asList(1L),
                Collections.emptyList(),
                Collections.unmodifiableList(new ArrayList<>(List.of(1L))))) {
            assertThat(roundTrip(value)).isEqualTo(value);
        }
    }

    @Test
    void classesNeedBeNeitherSerializableNorBeans() {
        Order order =
                new Order(1, new Card("4"), Map.of(1L, new Price(2)), Instant.EPOCH, DayOfWeek.MONDAY, new int[1]);
        Bean bean = new Bean();
        bean.name = "name";
        bean.things.add(1L);
        bean.scratch = new Object();

        assertThat(roundTrip(order)).usingRecursiveComparison().isEqualTo(order);
        assertThat(roundTrip(bean))
                .usingRecursiveComparison()
                .ignoringFields("scratch")
                .isEqualTo(bean);
        assertThat(new String(JSON.encodeValue(new Price(7)).bytes(), UTF_8))
                .isEqualTo("o{\"@class\":\"com.shop.model.Price\",\"cents\":7}");
    }

    static List<Object> changedByJson() {
        Set<String> reversed = new TreeSet<>(Comparator.reverseOrder());
        reversed.add("s3cret");
        List<Object> cycle = new ArrayList<>();
        cycle.add(cycle);
        return List.of(
                new HashMap<>(Map.of(1L, "s3cret")),
                reversed,
                Timestamp.from(Instant.ofEpochSecond(0, 1)),
                new WithoutConstructor(1, 2),
                new Product("cycle", cycle),
                new Product("s3cret", new Stranger()),
                new Product("s3cret", Optional.of(1)),
                new Product("large", Collections.nCopies(40, "x".repeat(1 << 20))));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("changedByJson")
    void valueThatWouldComeBackOtherwiseIsRefused(Object value) {
        assertThatThrownBy(() -> JSON.encodeValue(value))
                .hasMessageNotContaining("s3cret")
                .hasNoCause()
                .matches(e -> !((StoreException) e).isUndecodable());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"@class\":\"com.shop.other.Stranger\"}",
                "{\"@class\":\"com.shop.model.Product\",\"detail\":{\"@class\":\"com.shop.other.Stranger\"}}",
                "[\"java.util.ArrayList<com.shop.other.Stranger>\",[{}]]",
                "[\"[Lcom.shop.other.Stranger;\",[{}]]",
                "{\"@class\":\"com.shop.model.Gone\"}",
                "{\"@class\":\"com.shop.model.Price\",\"cents\":\"s3cret\"}",
                "null",
                "{"
            })
    void otherClassesAndDamageAreUndecodable(String json) {
        assertThatThrownBy(() -> decode(json))
                .hasMessageNotContaining("s3cret")
                .hasNoCause()
                .matches(e -> ((StoreException) e).isUndecodable());
    }

    @Test
    void fieldsMayComeAndGo() {
        assertThat(decode("{\"@class\":\"com.shop.model.Price\",\"currency\":\"EUR\"}"))
                .isEqualTo(new Price(0));
    }

    @Test
    void keysAndEarlierValuesKeepTheBuiltInFormat() {
        Price price = new Price(1);

        assertThat(JSON.idOf(price)).isEqualTo(BUILT_IN.idOf(price));
        assertThat(JSON.decodeValue(BUILT_IN.encodeValue(price))).isEqualTo(price);
    }
}
