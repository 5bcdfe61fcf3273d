package dev.larder.internal.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.internal.copy.Specimens.Finals;
import dev.larder.internal.copy.Specimens.Node;
import dev.larder.internal.copy.Specimens.Pair;
import dev.larder.internal.copy.tape.Freezer;
import dev.larder.internal.store.StoreException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InvalidClassException;
import java.io.NotSerializableException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OptionalDataException;
import java.io.Serializable;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Date;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@SuppressWarnings({"serial", "JavaUtilDate", "JdkObsolete", "UnusedVariable", "UnusedMethod"})
class ValueCopierTest {
    private final ValueCopier copier = new ValueCopier(getClass().getClassLoader());

    @Test
    void deeplyImmutableValuesAreShared() {
        Object deep = "end";
        for (int i = 0; i < 100; i++) {
            // Without a record of what was seen, this would take 2^100 steps.
            deep = new Pair(deep, i, deep);
        }
        for (Object value : List.of(
                "text",
                new UUID(1, 2),
                BigDecimal.TEN,
                Instant.EPOCH,
                Specimens.Colour.GREEN,
                new Finals(1, 2L),
                new Pair(List.of(1, 2, 3), 0, Map.of("a", new Finals(1, null))),
                deep)) {
            assertThat(copier.freeze(value) == value && RoundTrip.by(copier, value) == value)
                    .as(value.getClass().getName())
                    .isTrue();
        }
    }

    @Test
    void laterChangesReachNeitherTheStoredFormNorOtherCopies() {
        var date = new Date(1);
        int[] numbers = {1};
        Object stored = copier.freeze(new Pair(date, 0, numbers));
        date.setTime(2);
        numbers[0] = 2;
        ((int[]) ((Pair) copier.thaw(stored)).first())[0] = 3;

        var copy = (Pair) copier.thaw(stored);
        assertThat(copy.second()).isEqualTo(new Date(1));
        assertThat(copy.first()).isEqualTo(new int[] {1});
    }

    @Test
    void keyThatRestoresItsHashInReadObjectStaysEqual() {
        var key = new Specimens.ArgumentsKey("a", 1, new Date(5));
        assertThat(copier.copy(key)).isNotSameAs(key).isEqualTo(key).hasSameHashCodeAs(key);
        assertThat(RoundTrip.by(copier, Specimens.Singleton.INSTANCE)).isSameAs(Specimens.Singleton.INSTANCE);
    }

    @Test
    void timestampKeepsItsNanoseconds() throws Exception {
        // This module does not read java.sql.
        Object stamp = Class.forName("java.sql.Timestamp")
                .getMethod("from", Instant.class)
                .invoke(null, Instant.ofEpochSecond(5, 123_456_789));
        assertThat(RoundTrip.by(copier, stamp)).isNotSameAs(stamp).isEqualTo(stamp);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void linkedHashMapKeepsItsKindOfOrder(boolean accessOrder) {
        var map = new LinkedHashMap<String, Integer>(4, 0.75f, accessOrder);
        map.put("a", 1);
        map.put("b", 2);
        var copy = (Map<?, ?>) RoundTrip.by(copier, map);

        assertThat(copy.get("a")).isEqualTo(1);
        assertThat(copy.keySet().iterator().next()).isEqualTo(accessOrder ? "b" : "a");
    }

    @Test
    void immutableListsKeepTheirAttitudeToNull() {
        var lenient = (List<?>) RoundTrip.by(copier, Stream.of(new Date(), 2, 3).toList());
        var strict = (List<?>) RoundTrip.by(copier, List.of(new Date(), 2, 3));

        assertThat(lenient.indexOf(null)).isEqualTo(-1);
        assertThatThrownBy(() -> assertThat(strict.indexOf(null)).isEqualTo(-1))
                .isInstanceOf(NullPointerException.class);
    }

    @Test
    void viewStaysAViewOfTheCopiedList() {
        var list = new ArrayList<>(List.of(1));
        var copy = (Pair) RoundTrip.by(copier, new Pair(list, 0, Collections.unmodifiableList(list)));
        ((List<?>) copy.second()).clear();
        assertThat((List<?>) copy.first()).isEmpty();
    }

    @Test
    void cycleIsEnteredWhereAStreamEntersIt() throws Exception {
        var node = new Node();
        node.id = 1;
        Object[] array = {new HashSet<>(List.of(node))};
        node.left = array;
        for (Map<String, Object> map :
                List.of(Map.<String, Object>of("a", array, "b", node), Map.<String, Object>of("a", node, "b", array))) {
            for (Object value : List.of(map, new Hashtable<>(map))) {
                assertThat(RoundTrip.describe(RoundTrip.by(copier, value)))
                        .isEqualTo(RoundTrip.describe(RoundTrip.of(value)));
            }
        }
    }

    @Test
    void identityMapStillFindsKeysThatTheRestOfTheValueHolds() {
        for (Object key : List.of("short", "long".repeat(100), new Finals(1, 2), new Date())) {
            var map = new IdentityHashMap<Object, Integer>();
            map.put(key, 1);
            var copy = (Pair) RoundTrip.by(copier, new Pair(map, 0, key));
            assertThat(((Map<?, ?>) copy.second()).get(copy.first())).isEqualTo(1);
        }
    }

    @Test
    void lambdasAndProxiesAreCopiedWithWhatTheyCapture() {
        var date = new Date(1);
        Supplier<Object> lambda = (Supplier<Object> & Serializable) () -> date;
        Object proxy = Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Supplier.class}, (InvocationHandler & Serializable)
                        (self, method, arguments) -> date);
        var copies = (Object[]) RoundTrip.by(copier, new Object[] {date, lambda, proxy});

        assertThat(copies[0]).isEqualTo(date).isNotSameAs(date);
        assertThat(((Supplier<?>) copies[1]).get()).isSameAs(copies[0]);
        assertThat(((Supplier<?>) copies[2]).get()).isSameAs(copies[0]);
    }

    static final class Probing implements Serializable {
        transient List<Object> seen;

        private void writeObject(ObjectOutputStream out) throws IOException {
            out.writeShort(0x0102);
            try {
                out.writeObject(new Object());
            } catch (NotSerializableException e) {
                out.writeObject("instead");
            }
        }

        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            seen = new ArrayList<>(List.of(in.readByte(), in.readByte(), in.readObject()));
        }
    }

    static final class Overreading implements Serializable {
        transient List<Object> seen;

        private void writeObject(ObjectOutputStream out) throws IOException {
            out.writeShort(0x0102);
        }

        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            seen = new ArrayList<>();
            in.registerValidation(() -> seen.add("low"), 0);
            in.registerValidation(() -> seen.add("high"), 1);
            for (int i = 0; i < 3; i++) {
                try {
                    seen.add(in.readObject());
                } catch (OptionalDataException e) {
                    seen.addAll(List.of(e.eof, e.length, in.read()));
                }
            }
        }
    }

    static final class Numbers implements Serializable {
        transient List<Object> seen;

        private void writeObject(ObjectOutputStream out) throws IOException {
            for (int i = 0; i < 36; i++) {
                out.write(0xf0 - i);
            }
        }

        private void readObject(ObjectInputStream in) throws IOException {
            seen = new ArrayList<>(List.of(in.readBoolean(), in.readByte(), in.readUnsignedByte(), in.readChar()));
            seen.addAll(List.of(in.readShort(), in.readUnsignedShort(), in.readInt(), in.readLong()));
            seen.addAll(List.of(in.readFloat(), in.readDouble()));
            try {
                seen.add(in.readInt());
            } catch (EOFException e) {
                seen.add(in.read());
            }
        }
    }

    @Test
    void hooksSeeWhatARealStreamShowsThem() throws Exception {
        for (Object value : List.of(new Probing(), new Overreading(), new Numbers())) {
            assertThat(RoundTrip.describe(RoundTrip.by(copier, value)))
                    .isEqualTo(RoundTrip.describe(RoundTrip.of(value)));
        }
    }

    static final class Basket {}

    @Test
    void partThatIsNotSerializableIsNamed() {
        for (Object value : List.of(new Basket(), new Finals(1, new Basket()), new AtomicReference<>(new Basket()))) {
            assertThatThrownBy(() -> copier.freeze(value))
                    .isInstanceOf(StoreException.class)
                    .hasMessage(
                            "stores by value, but " + Basket.class.getName()
                                    + " is not Serializable. Make it Serializable, or store by reference: setStoreByValue(false) in code, store-by-value = false in a configuration file.")
                    .hasCauseExactlyInstanceOf(NotSerializableException.class);
        }
    }

    @Test
    void nobodyIsToldToMakeAJdkClassSerializable() {
        assertThatThrownBy(() -> copier.freeze(new Finals(1, Optional.of(1))))
                .hasMessageContainingAll("java.util.Optional", "in its place")
                .hasMessageNotContaining("Make it");
    }

    static final class Failing implements Serializable {
        private void writeObject(ObjectOutputStream out) throws IOException {
            throw new NotSerializableException("secret");
        }
    }

    @Test
    void messageLeavesOutTheTextOfAUsersException() {
        assertThatThrownBy(() -> copier.freeze(new Failing()))
                .isInstanceOf(StoreException.class)
                .hasMessageContaining(Failing.class.getName())
                .hasMessageNotContaining("secret")
                .hasRootCauseMessage("secret");
    }

    static class NeedsArgument {
        NeedsArgument(int argument) {}
    }

    static final class Unreadable extends NeedsArgument implements Serializable {
        Unreadable() {
            super(1);
        }
    }

    @Test
    void valueThatCouldNeverBeReadIsRefusedWhenStored() {
        assertThatThrownBy(() -> copier.freeze(new Unreadable())).hasCauseInstanceOf(InvalidClassException.class);
    }

    @Test
    void nestingIsCopiedUpToTheLimitAndRefusedBeyond() {
        assertThat(RoundTrip.by(copier, chain(Freezer.MAX_DEPTH))).isInstanceOf(Node.class);
        Object serialized = "end";
        for (int i = 0; i < 100_000; i++) {
            serialized = new AtomicReference<>(serialized);
        }
        for (Object value : List.of(chain(Freezer.MAX_DEPTH + 1), serialized)) {
            assertThatThrownBy(() -> copier.freeze(value))
                    .isInstanceOf(StoreException.class)
                    .hasMessageContaining("nested too deeply");
            assertThatThrownBy(() -> RoundTrip.by(copier, value)).isInstanceOf(StoreException.class);
        }
    }

    static final class Bottomless implements Serializable {
        private Object readResolve() {
            return descend(0);
        }

        private static int descend(int depth) {
            return depth < 0 ? 0 : descend(depth + 1) + 1;
        }
    }

    @Test
    void stackThatRunsOutWhileThawingIsAStoreException() {
        Object stored = copier.freeze(new Bottomless());
        assertThatThrownBy(() -> copier.thaw(stored))
                .isInstanceOf(StoreException.class)
                .hasMessageContaining("nested too deeply");
    }

    static Node chain(int length) {
        Node head = null;
        for (int i = 0; i < length; i++) {
            var node = new Node();
            node.left = head;
            head = node;
        }
        return head;
    }
}
