package dev.larder.internal.encoding;

import static dev.larder.internal.encoding.Encodings.DEFAULT;
import static dev.larder.internal.encoding.Encodings.roundTrip;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.shop.model.Price;
import com.shop.model.Product;
import com.shop.other.Stranger;
import dev.larder.Codec;
import dev.larder.Page;
import dev.larder.internal.store.Copier;
import dev.larder.internal.store.NotFoundKey;
import dev.larder.internal.store.PageKey;
import dev.larder.internal.store.StoreException;
import dev.larder.internal.store.TaggedPage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.ByteBuffer;
import java.sql.Timestamp;
import java.time.DayOfWeek;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.GregorianCalendar;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class EncodingTest {
    private static final Encoding BY_TEXT_CODEC =
            new Encoding(new AllowedClasses(List.of(), List.of()), EncodingTest.class.getClassLoader(), new Codec() {
                @Override
                public byte[] encode(Object object) {
                    return object.toString().getBytes(UTF_8);
                }

                @Override
                public Object decode(byte[] bytes) {
                    return new String(bytes, UTF_8);
                }
            });

    static List<Object> allowedByDefault() {
        Set<String> reversed = new TreeSet<>(Comparator.reverseOrder());
        reversed.add("a");
        ZonedDateTime time = ZonedDateTime.of(2020, 1, 2, 3, 4, 5, 6, ZoneId.of("Europe/Paris"));
        return List.of(
                "text \ud83d\ude00 \ud800",
                Long.MIN_VALUE,
                1.5,
                new byte[0],
                new byte[] {1},
                new long[] {1},
                new BigDecimal("1e400"),
                time,
                GregorianCalendar.from(time),
                new Timestamp(5),
                Locale.FRANCE,
                URI.create("a:b"),
                reversed,
                new ConcurrentHashMap<>(Map.of(1, 2)),
                new CopyOnWriteArrayList<>(List.of(1)),
                new EnumMap<>(Map.of(DayOfWeek.MONDAY, 1)),
                Collections.unmodifiableList(new ArrayList<>(List.of(1))),
                Collections.nCopies(3, "a"),
                new Product("p", new Price(1)),
                new Page<>(List.of(1), "next"),
                List.of(List.of("a")),
                IntStream.range(0, 5000).mapToObj(Price::new).toList());
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("allowedByDefault")
    void valueTypesCollectionsAndTheDeclaredPackageRoundTrip(Object value) {
        assertThat(roundTrip(value)).isEqualTo(value);
    }

    @Test
    void arrayOfAnInterfaceRoundTrips() {
        assertThat(roundTrip(new Serializable[] {1, "a"})).isEqualTo(new Serializable[] {1, "a"});
    }

    @Test
    void otherClassIsRefusedWhenWrittenWithItsNameAndTheSetting() {
        Object holder = new Product("p", List.of(new Stranger()));
        assertThatThrownBy(() -> DEFAULT.encodeValue(holder))
                .hasMessageContainingAll("com.shop.other.Stranger", "redis.allowed-packages");
        assertThatThrownBy(() -> DEFAULT.idOf(holder)).hasMessageContaining("com.shop.other.Stranger");
    }

    @Test
    void declaringObjectDoesNotAllowTheRestOfItsPackage() {
        assertThatThrownBy(() -> DEFAULT.encodeValue(new Error())).hasMessageContaining("java.lang.Error");
    }

    @Test
    void otherClassFromTheServerRunsNoCode() {
        Payload written = Encodings.allowing("com.shop").encodeValue(List.of(new Stranger()));
        int before = Stranger.DECODED.get();

        assertThatThrownBy(() -> DEFAULT.decodeValue(written)).hasMessageContaining("com.shop.other.Stranger");
        assertThatThrownBy(() -> Encodings.allowing("com.shop.oth").decodeValue(written))
                .isInstanceOf(StoreException.class);
        assertThat(Stranger.DECODED).hasValue(before);

        Encodings.allowing("com.shop.other").decodeValue(written);
        assertThat(Stranger.DECODED).hasValue(before + 1);
    }

    private record Handler() implements InvocationHandler, Serializable {
        @Override
        public Object invoke(Object proxy, Method method, Object[] arguments) {
            return 0;
        }
    }

    @Test
    void proxyIsRefusedBothWays() throws IOException {
        Object proxy =
                Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {Comparable.class}, new Handler());
        Payload foreign = unchecked(proxy);

        assertThatThrownBy(() -> DEFAULT.encodeValue(proxy)).hasMessageContaining("proxy");
        assertThatThrownBy(() -> DEFAULT.decodeValue(foreign)).hasMessageContaining("proxy");
    }

    @Test
    void blockingQueueWhoseLockCouldArriveHeldIsRefusedBothWays() throws IOException {
        for (Object queue : List.of(new LinkedBlockingDeque<>(List.of(1)), new ArrayBlockingQueue<>(1))) {
            Payload foreign = unchecked(queue);

            assertThatThrownBy(() -> DEFAULT.encodeValue(queue))
                    .hasMessageContaining(queue.getClass().getName());
            assertThatThrownBy(() -> DEFAULT.decodeValue(foreign))
                    .hasMessageContaining(queue.getClass().getName());
        }
    }

    @Test
    void valueThatIsNotSerializableIsNamed() {
        assertThatThrownBy(() -> DEFAULT.encodeValue(List.of(new Object())))
                .hasMessageContaining("java.lang.Object is not Serializable");
    }

    @Test
    void whateverDepthIsWrittenCanBeRead() {
        int refused = 0;
        for (int depth = Limits.DEEPEST_NESTING - 10; depth < Limits.DEEPEST_NESTING + 10; depth++) {
            Payload written;
            try {
                written = DEFAULT.encodeValue(nested(depth));
            } catch (StoreException e) {
                assertThat(e).hasMessageContaining("levels deep");
                refused++;
                continue;
            }
            assertThat(DEFAULT.decodeValue(written)).isEqualTo(nested(depth));
        }
        assertThat(refused).isBetween(8, 12);
    }

    @Test
    void deepNestingIsRefusedBothWays() throws IOException {
        Payload foreign = unchecked(nested(300));

        assertThatThrownBy(() -> DEFAULT.decodeValue(foreign)).hasMessageContaining("levels deep");
        assertThatThrownBy(() -> DEFAULT.encodeValue(nested(100_000))).hasMessageContaining("levels deep");
        assertThatThrownBy(() -> DEFAULT.idOf(nested(100_000))).hasMessageContaining("levels deep");
    }

    @Test
    void oversizedValueIsRefused() {
        byte[] large = new byte[Limits.MOST_BYTES];

        assertThatThrownBy(() -> DEFAULT.encodeValue(large)).hasMessageContaining("32 MiB");
        assertThatThrownBy(() -> DEFAULT.encodeValue(List.of(large))).hasMessageContaining("32 MiB");
    }

    @Test
    void arrayThatClaimsMoreThanItsBytesIsRefusedUnallocated() throws IOException {
        byte[] bytes = unchecked(new long[0]).bytes();
        ByteBuffer.wrap(bytes).putInt(bytes.length - Integer.BYTES, Integer.MAX_VALUE - 8);

        assertThatThrownBy(() -> DEFAULT.decodeValue(new Payload(bytes))).hasMessageContaining("more elements");
    }

    @Test
    void sharedNestedSetsAreRefusedBeforeTheyAreHashed() throws IOException {
        Set<Object> root = new HashSet<>();
        Set<Object> left = root;
        Set<Object> right = new HashSet<>();
        for (int level = 0; level < 90; level++) {
            List<Set<Object>> next = List.of(new HashSet<>(Set.of("a")), new HashSet<>());
            left.addAll(next);
            right.addAll(next);
            left = next.get(0);
            right = next.get(1);
        }
        Payload foreign = unchecked(root);

        assertThatThrownBy(() -> DEFAULT.decodeValue(foreign)).hasMessageContaining("nested collections");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void damagedBytesGiveAValueOrAStoreException(int seed) {
        Random random = new Random(seed);
        int refused = 0;
        for (Object value : allowedByDefault()) {
            byte[] whole = DEFAULT.encodeValue(value).bytes();
            for (int i = 0; i < 20; i++) {
                byte[] bytes = whole.clone();
                bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
                try {
                    assertThat(DEFAULT.decodeValue(new Payload(bytes))).isNotNull();
                } catch (StoreException e) {
                    refused++;
                }
            }
        }
        assertThat(refused).isPositive();
    }

    @Test
    void codecGetsUsersObjectsAloneAndNothingIsDeserialisedBesideIt() {
        Codec text = new Codec() {
            @Override
            public byte[] encode(Object object) {
                return ((String) object).getBytes(UTF_8);
            }

            @Override
            public Object decode(byte[] bytes) {
                return new String(bytes, UTF_8);
            }
        };
        Encoding encoding = new Encoding(
                new AllowedClasses(List.of(), List.of()), getClass().getClassLoader(), text);

        for (Object value : List.of("", "a", new Page<>(List.of("a", ""), ""), new Page<>(List.of(), null))) {
            assertThat(encoding.decodeValue(encoding.encodeValue(value))).isEqualTo(value);
        }
        assertThatThrownBy(() -> encoding.decodeValue(DEFAULT.encodeValue(List.of())))
                .hasMessageContaining("same codec");
        assertThatThrownBy(() -> DEFAULT.decodeValue(encoding.encodeValue("a"))).hasMessageContaining("same codec");
        assertThatThrownBy(() -> encoding.encodeValue(1)).hasCauseInstanceOf(ClassCastException.class);
        assertThatThrownBy(() -> encoding.encodeValue(new Page<>(List.of(), "\uD800")))
                .hasMessageContaining("half a surrogate pair");
    }

    @Test
    void withoutAListEverySerializableClassAndProxiesAreStored() {
        Encoding any = new Encoding(AllowedClasses.ANY, getClass().getClassLoader(), null);
        Object proxy =
                Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {Comparable.class}, new Handler());

        assertThat(any.decodeValue(any.encodeValue(new Error()))).isInstanceOf(Error.class);
        assertThat(any.decodeValue(any.encodeValue(proxy)) instanceof Comparable)
                .isTrue();
    }

    @Test
    void everyFailureToDecodeIsUndecodableAndNoFailureToEncodeIs() throws IOException {
        List<Payload> bad = List.of(
                unchecked(new Stranger()),
                unchecked(nested(300)),
                BY_TEXT_CODEC.encodeValue("a"),
                new Payload(new byte[0]),
                new Payload("ix".getBytes(UTF_8)),
                new Payload("n".getBytes(UTF_8)),
                new Payload("o{}".getBytes(UTF_8)));
        for (Payload payload : bad) {
            assertThatThrownBy(() -> DEFAULT.decodeValue(payload)).matches(e -> ((StoreException) e).isUndecodable());
        }
        assertThatThrownBy(() -> DEFAULT.encodeValue(nested(300))).matches(e -> !((StoreException) e).isUndecodable());
    }

    @Test
    void valueOfAnotherTypeThanTheDeclaredOneIsUndecodable() {
        Copier copier = new EncodingCopier(DEFAULT, Copier.BY_REFERENCE, Product.class);

        assertThatThrownBy(() -> copier.thaw(copier.freeze(new Price(1))))
                .hasMessageContainingAll(Price.class.getName(), Product.class.getName())
                .matches(e -> ((StoreException) e).isUndecodable());
    }

    @Test
    void keyThatTheCodecDoesNotGiveBackIsRefused() {
        assertThat(BY_TEXT_CODEC.idOf("1")).isNotEqualTo(BY_TEXT_CODEC.idOf("2"));
        for (Object key : List.of(1, new NotFoundKey(1))) {
            assertThatThrownBy(() -> BY_TEXT_CODEC.idOf(key)).hasMessageContainingAll("java.lang.Integer", "equal key");
        }
    }

    private static final class TenantKey implements Serializable {
        private static final long serialVersionUID = 1L;

        private final transient String tenant;

        TenantKey(String tenant) {
            this.tenant = tenant;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof TenantKey that && Objects.equals(tenant, that.tenant);
        }

        @Override
        public int hashCode() {
            return Objects.hashCode(tenant);
        }
    }

    @Test
    void keyWhoseEqualsUsesAFieldThatIsNotStoredIsRefused() {
        Encoding encoding = Encodings.allowing("dev.larder");

        assertThat(encoding.idOf(new TenantKey(null))).isNotNull();
        assertThatThrownBy(() -> encoding.idOf(List.of(new TenantKey("a")))).hasMessageContaining("TenantKey");
    }

    @Test
    void marksAndTaggedPagesRoundTripWithACodecAndWithout() {
        for (Encoding encoding : List.of(DEFAULT, BY_TEXT_CODEC)) {
            TaggedPage page = new TaggedPage(new Page<>(List.of("a"), "next"), List.of("", "tag\uD800"));
            NotFoundKey key = new NotFoundKey("a");
            EntryId id = encoding.idOf(key);
            byte[] stored =
                    Encoding.join(encoding.carriedKey(id, key), encoding.encodeValue(NotFoundKey.Mark.BY_FUNCTION));

            assertThat(id.isInternal()).isTrue();
            assertThat(encoding.decodeKey(id, new Payload(id, stored, 0))).isEqualTo(key);
            assertThat(encoding.decodeValue(new Payload(id, stored, 0))).isEqualTo(NotFoundKey.Mark.BY_FUNCTION);
            assertThat(encoding.decodeValue(encoding.encodeValue(page))).isEqualTo(page);
        }
    }

    @Test
    void releaseThatKnowsNeitherMarksNorTagsFindsAPageKeyAndABarePage() throws Exception {
        Page<?> page = new Page<>(List.of(1), null);
        NotFoundKey mark = new NotFoundKey("a");

        assertThat(firstObjectIn(DEFAULT.carriedKey(DEFAULT.idOf(mark), mark))).isInstanceOf(PageKey.class);
        assertThat(firstObjectIn(DEFAULT.encodeValue(new TaggedPage(page, List.of("tag")))
                        .bytes()))
                .isEqualTo(page);
    }

    private static Object firstObjectIn(byte[] encoded) throws Exception {
        assertThat(encoded[0]).isEqualTo((byte) 'j');
        return new ObjectInputStream(new ByteArrayInputStream(encoded, 1, encoded.length - 1)).readObject();
    }

    private static Object nested(int depth) {
        Object value = "core";
        for (int i = 0; i < depth; i++) {
            value = new Product("p", value);
        }
        return value;
    }

    /** What a writer without Larder's checks could leave on the server. */
    private static Payload unchecked(Object value) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.write('j');
        try (ObjectOutputStream output = new ObjectOutputStream(bytes)) {
            output.writeObject(value);
        }
        return new Payload(bytes.toByteArray());
    }
}
