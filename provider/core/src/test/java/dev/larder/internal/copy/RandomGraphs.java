package dev.larder.internal.copy;

import dev.larder.internal.copy.Specimens.Colour;
import dev.larder.internal.copy.Specimens.Node;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Date;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Set;
import java.util.Stack;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.Vector;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;

/** Seeded graphs of every kind of object that the copier tells apart, with shared references and cycles. */
@SuppressWarnings({"JavaUtilDate", "JdkObsolete", "UnnecessaryStringBuilder"})
final class RandomGraphs {
    private final Random random;

    /** What a later reference may point to. An object that is added before its contents are made can form a cycle. */
    private final List<Object> made = new ArrayList<>();

    private int nextId = 1;

    private RandomGraphs(long seed) {
        random = new Random(seed);
    }

    static Object graph(long seed) {
        var graphs = new RandomGraphs(seed * 0x9E3779B97F4A7C15L);
        return graphs.composite(1 + graphs.random.nextInt(4));
    }

    private Object orNull(int depth) {
        return random.nextInt(8) == 0 ? null : any(depth);
    }

    private Object any(int depth) {
        if (!made.isEmpty() && random.nextInt(6) == 0) {
            return made.get(random.nextInt(made.size()));
        }
        return depth <= 0 || random.nextInt(4) == 0 ? leaf() : composite(depth);
    }

    private Object leaf() {
        int number = random.nextInt(1000);
        return keep(
                switch (random.nextInt(18)) {
                    case 0 -> number;
                    case 1 -> number / 3d;
                    case 2 -> new UUID(number, 1);
                    case 3 -> BigDecimal.valueOf(number, 2);
                    case 4 -> LocalDate.ofEpochDay(number);
                    case 5 -> ZonedDateTime.of(2020, 1, 1, 0, 0, 0, number, ZoneId.of("Europe/Paris"));
                    case 6 -> number % 2 == 0 ? Colour.RED : Colour.GREEN;
                    case 7 -> new Date(number * 1000L);
                    case 8 -> new byte[] {(byte) number};
                    case 9 -> new long[] {number, 1};
                    case 10 -> new StringBuilder("b").append(number);
                    case 11 -> new AtomicLong(number);
                    case 12 -> BitSet.valueOf(new long[] {number});
                    case 13 -> Specimens.Singleton.INSTANCE;
                    case 14 -> number % 2 == 0 ? Node.class : int[].class;
                    case 15 -> number % 2 == 0 ? EnumSet.of(Colour.GREEN) : EnumSet.noneOf(Colour.class);
                    default -> "s" + number;
                });
    }

    private Object composite(int depth) {
        return keep(
                switch (random.nextInt(8)) {
                    case 0, 1 -> node(depth - 1);
                    case 2 -> userClass(depth - 1);
                    case 3, 4 -> collection(depth - 1);
                    case 5 -> map(depth - 1);
                    case 6 -> unmodifiable(depth - 1);
                    default -> array(depth - 1);
                });
    }

    private Node node(int depth) {
        Node node = switch (random.nextInt(5)) {
            case 0 -> new Specimens.Primitives(random.nextLong(), orNull(depth));
            case 1 -> new Specimens.Hooked();
            default -> new Node();
        };
        node.id = nextId++;
        node.fromConstructor = -1;
        keep(node);
        node.left = orNull(depth);
        node.right = orNull(depth);
        if (node instanceof Specimens.Hooked hooked) {
            hooked.extra = orNull(depth);
        }
        return node;
    }

    private Object userClass(int depth) {
        Object content = orNull(depth);
        switch (random.nextInt(10)) {
            case 0 -> {
                var value = new Specimens.ReadsFields();
                value.content = content;
                return value;
            }
            case 1 -> {
                var value = new Specimens.Renamed();
                value.content = content;
                return value;
            }
            case 2 -> {
                var value = new Specimens.External();
                value.number = random.nextLong();
                value.content = content;
                return value;
            }
            case 3 -> {
                var value = new Specimens.Replaced();
                value.content = content;
                return value;
            }
            case 4 -> {
                var value = new Specimens.Unshared();
                value.content = content;
                return value;
            }
            case 5 -> {
                return new AtomicReference<>(content);
            }
            case 6, 7 -> {
                return new Specimens.Finals(random.nextInt(), content);
            }
            default -> {
                return new Specimens.Pair(content, random.nextInt(), orNull(depth));
            }
        }
    }

    private Object array(int depth) {
        Object[] array = keep(new Object[random.nextInt(4)]);
        Arrays.setAll(array, i -> orNull(depth));
        return random.nextInt(4) == 0 ? Arrays.asList(array) : array;
    }

    private Collection<Object> collection(int depth) {
        Collection<Object> collection = keep(
                switch (random.nextInt(14)) {
                    case 0 -> new LinkedList<>();
                    case 1 -> new ArrayDeque<>();
                    case 2 -> new HashSet<>();
                    case 3 -> new LinkedHashSet<>();
                    case 4 -> new CopyOnWriteArrayList<>();
                    case 5 -> random.nextBoolean() ? new TreeSet<>() : new TreeSet<>(Collections.reverseOrder());
                    case 6 -> random.nextBoolean() ? new Vector<>() : new Specimens.Lines();
                    case 7 -> new Stack<>();
                    case 8 -> random.nextBoolean() ? new ConcurrentLinkedQueue<>() : new ConcurrentLinkedDeque<>();
                    case 9 -> new PriorityQueue<>(Collections.reverseOrder());
                    default -> new ArrayList<>();
                });
        for (int i = random.nextInt(4); i > 0; i--) {
            collection.add(
                    collection instanceof Set || collection instanceof PriorityQueue
                            ? key(collection, depth)
                            : any(depth));
        }
        return collection;
    }

    private Map<?, Object> map(int depth) {
        if (random.nextInt(8) == 0) {
            Map<Colour, Object> map = new EnumMap<>(Colour.class);
            map.put(Colour.GREEN, orNull(depth));
            return map;
        }
        Map<Object, Object> map = keep(
                switch (random.nextInt(6)) {
                    case 0 -> new LinkedHashMap<>(4, 0.75f, random.nextBoolean());
                    case 1 -> new ConcurrentHashMap<>();
                    case 2 -> random.nextBoolean() ? new TreeMap<>() : new TreeMap<>(Collections.reverseOrder());
                    case 3 -> new Hashtable<>();
                    default -> new HashMap<>();
                });
        for (int i = random.nextInt(4); i > 0; i--) {
            map.put(key(map, depth), any(depth));
        }
        return map;
    }

    private Object key(Object container, int depth) {
        if (container instanceof TreeSet
                || container instanceof TreeMap
                || container instanceof PriorityQueue
                || random.nextBoolean()) {
            return "k" + random.nextInt(100);
        }
        return made.get(random.nextInt(made.size())) instanceof Node node ? node : node(depth);
    }

    private Object unmodifiable(int depth) {
        return switch (random.nextInt(9)) {
            case 0 -> List.of(any(depth));
            case 1 -> List.of(any(depth), any(depth), any(depth));
            case 2 -> Stream.of(orNull(depth), orNull(depth)).toList();
            case 3 -> Set.of("only", node(depth));
            case 4 -> Map.of("a", any(depth), "b", any(depth));
            case 5 -> Collections.singletonList(orNull(depth));
            case 6 -> Collections.singletonMap("a", orNull(depth));
            case 7 -> Collections.unmodifiableMap(map(depth));
            default -> {
                Collection<Object> collection = collection(depth);
                yield collection instanceof List<Object> list
                        ? Collections.unmodifiableList(list)
                        : collection instanceof Set<Object> set ? Collections.unmodifiableSet(set) : collection;
            }
        };
    }

    private <T> T keep(T object) {
        made.add(object);
        return object;
    }
}
