package dev.larder.internal.copy.plan;

import dev.larder.internal.copy.tape.Plan;
import dev.larder.internal.copy.tape.PrototypePlan;
import dev.larder.internal.copy.tape.StreamPlan;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Date;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.Stack;
import java.util.TreeSet;
import java.util.Vector;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The plans for JDK classes, whose fields are closed. They go by name, which loads nothing that is not used, and the
 * names of private classes are fixed by their serial forms. A class that is not listed is serialized.
 */
@SuppressWarnings({"JavaUtilDate", "JdkObsolete", "UnnecessaryStringBuilder"})
final class JdkPlans {
    private static final Set<String> IMMUTABLE = Set.of(
            "java.io.File",
            "java.lang.Boolean",
            "java.lang.Byte",
            "java.lang.Character",
            "java.lang.Class",
            "java.lang.Double",
            "java.lang.Float",
            "java.lang.Integer",
            "java.lang.Long",
            "java.lang.Short",
            "java.lang.StackTraceElement",
            "java.lang.String",
            "java.lang.String$CaseInsensitiveComparator",
            "java.math.BigDecimal",
            "java.math.BigInteger",
            "java.math.MathContext",
            "java.net.Inet4Address",
            "java.net.URI",
            "java.time.Duration",
            "java.time.Instant",
            "java.time.LocalDate",
            "java.time.LocalDateTime",
            "java.time.LocalTime",
            "java.time.MonthDay",
            "java.time.OffsetDateTime",
            "java.time.OffsetTime",
            "java.time.Period",
            "java.time.Year",
            "java.time.YearMonth",
            "java.time.ZoneOffset",
            "java.time.ZoneRegion",
            "java.time.ZonedDateTime",
            "java.util.Collections$EmptyList",
            "java.util.Collections$EmptyMap",
            "java.util.Collections$EmptySet",
            "java.util.Collections$ReverseComparator",
            "java.util.Currency",
            "java.util.Locale",
            "java.util.UUID",
            "java.util.regex.Pattern");

    private JdkPlans() {}

    static Plan of(Class<?> type) {
        String name = type.getName();
        if (IMMUTABLE.contains(name)) {
            return StreamPlan.SHARED;
        }
        return switch (name) {
            case "java.lang.StringBuilder" -> new PrototypePlan(text -> new StringBuilder((StringBuilder) text));
            case "java.util.Date" -> new PrototypePlan(date -> new Date(((Date) date).getTime()));
            case "java.sql.Date", "java.sql.Time", "java.sql.Timestamp" ->
                new PrototypePlan(date -> ((Date) date).clone());
            case "java.util.BitSet" -> new PrototypePlan(bits -> ((BitSet) bits).clone());
            case "java.util.concurrent.atomic.AtomicBoolean" ->
                new PrototypePlan(flag -> new AtomicBoolean(((AtomicBoolean) flag).get()));
            case "java.util.concurrent.atomic.AtomicInteger" ->
                new PrototypePlan(number -> new AtomicInteger(((AtomicInteger) number).get()));
            case "java.util.concurrent.atomic.AtomicLong" ->
                new PrototypePlan(number -> new AtomicLong(((AtomicLong) number).get()));
            default -> mutableContainer(name);
        };
    }

    private static Plan mutableContainer(String name) {
        return switch (name) {
            case "java.util.ArrayList" -> new ArrayListPlan();
            case "java.util.LinkedList" -> ContainerPlan.collection(size -> new LinkedList<>());
            case "java.util.ArrayDeque" -> ContainerPlan.collection(ArrayDeque::new);
            case "java.util.Vector" -> ContainerPlan.collection(false, parts -> new Vector<>(Arrays.asList(parts)));
            case "java.util.Stack" -> ContainerPlan.collection(size -> new Stack<>());
            case "java.util.concurrent.ConcurrentLinkedQueue" ->
                ContainerPlan.collection(false, parts -> new ConcurrentLinkedQueue<>(Arrays.asList(parts)));
            case "java.util.concurrent.ConcurrentLinkedDeque" ->
                ContainerPlan.collection(false, parts -> new ConcurrentLinkedDeque<>(Arrays.asList(parts)));
            case "java.util.PriorityQueue" ->
                new OrderedPlans.Keys(queue -> new PriorityQueue<>((PriorityQueue<?>) queue));
            case "java.util.HashSet" -> ContainerPlan.collection(size -> new HashSet<>(ContainerPlan.capacity(size)));
            case "java.util.LinkedHashSet" ->
                ContainerPlan.collection(size -> new LinkedHashSet<>(ContainerPlan.capacity(size)));
            case "java.util.concurrent.CopyOnWriteArrayList" ->
                ContainerPlan.collection(false, parts -> new CopyOnWriteArrayList<>(parts));
            case "java.util.TreeSet" -> new OrderedPlans.Keys(set -> ((TreeSet<?>) set).clone());
            case "java.util.RegularEnumSet", "java.util.JumboEnumSet" ->
                new OrderedPlans.Keys(set -> ((EnumSet<?>) set).clone());
            case "java.util.HashMap" -> ContainerPlan.map(size -> new HashMap<>(ContainerPlan.capacity(size)));
            case "java.util.Hashtable" ->
                ContainerPlan.map(size -> new Hashtable<>(ContainerPlan.capacity(size)))
                        .inOwnOrder();
            case "java.util.LinkedHashMap" -> ContainerPlan.linkedHashMap();
            case "java.util.concurrent.ConcurrentHashMap" -> ContainerPlan.map(ConcurrentHashMap::new);
            case "java.util.TreeMap", "java.util.EnumMap" -> new OrderedPlans.KeysAndValues();
            default -> immutableContainer(name);
        };
    }

    private static Plan immutableContainer(String name) {
        return switch (name) {
            case "java.util.ImmutableCollections$List12", "java.util.ImmutableCollections$ListN" ->
                new ContainerPlan.ImmutableList();
            case "java.util.ImmutableCollections$Set12", "java.util.ImmutableCollections$SetN" ->
                ContainerPlan.collection(true, parts -> Set.of(ContainerPlan.nonNull(parts)))
                        .inOwnOrder();
            case "java.util.ImmutableCollections$Map1", "java.util.ImmutableCollections$MapN" ->
                ContainerPlan.immutableMap(parts -> mapOf(ContainerPlan.nonNull(parts)))
                        .inOwnOrder();
            case "java.util.Collections$SingletonList" ->
                ContainerPlan.collection(true, parts -> Collections.singletonList(parts[0]));
            case "java.util.Collections$SingletonSet" ->
                ContainerPlan.collection(true, parts -> Collections.singleton(parts[0]));
            case "java.util.Collections$SingletonMap" ->
                ContainerPlan.immutableMap(parts -> Collections.singletonMap(parts[0], parts[1]));
            default -> view(name);
        };
    }

    private static Plan view(String name) {
        return switch (name) {
            case "java.util.Arrays$ArrayList" -> new ViewPlan(array -> Arrays.asList((Object[]) array));
            case "java.util.Collections$UnmodifiableCollection" ->
                new ViewPlan(collection -> Collections.unmodifiableCollection((Collection<?>) collection));
            case "java.util.Collections$UnmodifiableList", "java.util.Collections$UnmodifiableRandomAccessList" ->
                new ViewPlan(list -> Collections.unmodifiableList((List<?>) list));
            case "java.util.Collections$UnmodifiableSet" ->
                new ViewPlan(set -> Collections.unmodifiableSet((Set<?>) set));
            case "java.util.Collections$UnmodifiableSortedSet" ->
                new ViewPlan(set -> Collections.unmodifiableSortedSet((SortedSet<?>) set));
            case "java.util.Collections$UnmodifiableNavigableSet" ->
                new ViewPlan(set -> Collections.unmodifiableNavigableSet((NavigableSet<?>) set));
            case "java.util.Collections$UnmodifiableMap" ->
                new ViewPlan(map -> Collections.unmodifiableMap((Map<?, ?>) map));
            case "java.util.Collections$UnmodifiableSortedMap" ->
                new ViewPlan(map -> Collections.unmodifiableSortedMap((SortedMap<?, ?>) map));
            case "java.util.Collections$UnmodifiableNavigableMap" ->
                new ViewPlan(map -> Collections.unmodifiableNavigableMap((NavigableMap<?, ?>) map));
            default -> StreamPlan.SERIALIZED;
        };
    }

    private static Object mapOf(Object[] parts) {
        var entries = new Map.Entry<?, ?>[parts.length / 2];
        Arrays.setAll(entries, i -> Map.entry(parts[2 * i], parts[2 * i + 1]));
        return Map.ofEntries(entries);
    }
}
