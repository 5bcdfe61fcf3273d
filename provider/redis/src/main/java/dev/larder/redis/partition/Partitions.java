package dev.larder.redis.partition;

import dev.larder.internal.encoding.EntryId;
import dev.larder.internal.store.StoreException;
import dev.larder.redis.connection.Call;
import dev.larder.redis.connection.Reply;
import dev.larder.redis.connection.Request;
import dev.larder.redis.connection.Script;
import dev.larder.redis.connection.Server;
import dev.larder.redis.format.KeyNames;
import dev.larder.redis.format.StoredRecord;
import io.lettuce.core.protocol.CommandType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One cache's share of a server: it has one partition, or several in a cluster, and a script works on one. */
public final class Partitions {
    /** The most entries in one request, which keeps each script short. */
    public static final int BATCH = 256;

    public static final int IN_A_CLUSTER = 32;

    /** In the order in which {@code state.lua} reads them. */
    private static final List<String> OWN_KEYS = List.of("state", "deadlines", "events", "backlog", "claims");

    /** Entries of one partition. */
    public record Batch(int partition, List<EntryId> ids) {}

    /** What the server said about some entries. */
    public record Answer(Batch batch, Reply reply) {}

    /** What depends on whether the server is a cluster, which only its first answer tells. */
    private static final class Layout {
        final KeyNames names;
        final byte[][][] ownKeys;
        final int[] slots;

        Layout(KeyNames names) {
            this.names = names;
            ownKeys = new byte[names.partitions()][][];
            Arrays.setAll(
                    ownKeys,
                    partition -> OWN_KEYS.stream()
                            .map(suffix -> names.ofPartition(partition, suffix))
                            .toArray(byte[][]::new));
            slots = Arrays.stream(ownKeys)
                    .mapToInt(keys -> Server.slotOf(keys[0]))
                    .toArray();
        }
    }

    private final Server server;
    private final @Nullable String keyPrefix;
    private final String cacheName;
    private final boolean evictable;
    private final long atMost;
    private volatile @Nullable Layout layout;

    /** A bit for each partition on which this node has run a script that may leave work for a sweep. */
    private final AtomicInteger written = new AtomicInteger(-1);

    /** {@code atMost} is the age, in nanoseconds, past which reads cannot extend an entry's life. */
    public Partitions(Server server, @Nullable String keyPrefix, String cacheName, boolean evictable, long atMost) {
        this.server = server;
        this.keyPrefix = keyPrefix;
        this.cacheName = cacheName;
        this.evictable = evictable;
        this.atMost = Scripts.ttl(atMost);
    }

    /** Fails as unavailable until the server has answered once. */
    private Layout layout() {
        Layout known = layout;
        if (known == null) {
            known = new Layout(new KeyNames(keyPrefix, cacheName, server.isCluster() ? IN_A_CLUSTER : 1));
            layout = known;
        }
        return known;
    }

    public Server server() {
        return server;
    }

    public boolean isEvictable() {
        return evictable;
    }

    public KeyNames names() {
        return layout().names;
    }

    public int count() {
        return layout().slots.length;
    }

    public int of(EntryId id) {
        return names().partitionOf(id);
    }

    /** The server that is thought to have the partition. */
    public String addressOf(int partition) {
        return server.addressOf(layout().slots[partition]);
    }

    public boolean isStateKey(int partition, byte[] key) {
        return Arrays.equals(key, layout().ownKeys[partition][0]);
    }

    public boolean isIndexKey(int partition, byte[] key) {
        return Arrays.equals(key, layout().ownKeys[partition][1]);
    }

    /** Asks for a sweep of the partition soon. */
    public void noteWrite(int partition) {
        int bit = 1 << partition;
        if ((written.get() & bit) == 0) {
            written.accumulateAndGet(bit, (bits, more) -> bits | more);
        }
    }

    /** A bit for each partition that was given to {@link #noteWrite} since the last call. */
    public int takeWritten() {
        return written.get() == 0 ? 0 : written.getAndSet(0);
    }

    /** Keeps the order of the ids within each partition. */
    public List<Batch> batches(Collection<EntryId> ids, int most) {
        if (ids.isEmpty()) {
            return List.of();
        }
        List<Batch> batches = new ArrayList<>();
        Batch[] filling = new Batch[count()];
        for (EntryId id : ids) {
            int partition = of(id);
            if (filling[partition] == null || filling[partition].ids().size() == most) {
                filling[partition] = new Batch(partition, new ArrayList<>());
                batches.add(filling[partition]);
            }
            filling[partition].ids().add(id);
        }
        return batches;
    }

    public Request script(Script script, int partition, long... arguments) {
        return script(script, new Batch(partition, List.of()), arguments);
    }

    public Request script(Script script, Batch batch, long... arguments) {
        if (Scripts.leavesWork(script)) {
            noteWrite(batch.partition());
        }
        Request request = Request.of(script, OWN_KEYS.size() + batch.ids().size());
        addEntries(addOwnKeys(request, batch.partition()), batch);
        ByteBuffer packed = ByteBuffer.allocate(1 + (1 + arguments.length) * Long.BYTES)
                .put((byte) (evictable ? 0 : 1))
                .putLong(atMost);
        for (long argument : arguments) {
            packed.putLong(argument);
        }
        return request.add(packed.array());
    }

    public Request addOwnKeys(Request request, int partition) {
        for (byte[] key : layout().ownKeys[partition]) {
            request.add(key);
        }
        return request;
    }

    public Request addEntries(Request request, Batch batch) {
        KeyNames names = names();
        for (EntryId id : batch.ids()) {
            request.add(names.ofEntry(id));
        }
        return request;
    }

    /**
     * A request that changes nothing, and shows that the partition's server answers. One of its keys never exists, so
     * a cluster refuses it while the partition is moving.
     */
    public Request probe(int partition) {
        return Request.of(CommandType.EXISTS).add(names().ofPartition(partition, "probe"));
    }

    /** Gives the reply, unless it is an error. */
    public Reply call(int partition, Request request) {
        return checked(server.call(layout().slots[partition], request));
    }

    public Call send(int partition, Request request) {
        return server.send(layout().slots[partition], request);
    }

    /** For a request whose loss does no harm. This neither waits nor throws. */
    public void sendAndForget(int partition, Request request) {
        server.sendAndForget(layout().slots[partition], request);
    }

    /** Sends a request for each batch before it waits for any. The replies may be errors. */
    public List<Answer> ask(List<Batch> batches, Function<Batch, Request> request) {
        if (batches.size() == 1) {
            Batch only = batches.get(0);
            return List.of(new Answer(only, server.call(layout().slots[only.partition()], request.apply(only))));
        }
        List<Call> calls = new ArrayList<>(batches.size());
        batches.forEach(batch -> calls.add(send(batch.partition(), request.apply(batch))));
        List<Answer> answers = new ArrayList<>(batches.size());
        for (int i = 0; i < batches.size(); i++) {
            answers.add(new Answer(batches.get(i), calls.get(i).await()));
        }
        return answers;
    }

    /** Runs a script that gives a number on the entries, and adds the numbers up. */
    public long runOn(Collection<EntryId> ids, Script script, long... arguments) {
        return ask(batches(ids, BATCH), batch -> script(script, batch, arguments)).stream()
                .mapToLong(answer -> checked(answer.reply()).number(0))
                .sum();
    }

    /** Gives the replies of all partitions, unless one is an error. */
    public List<Reply> callAll(IntFunction<Request> request) {
        List<Batch> all = IntStream.range(0, count())
                .mapToObj(partition -> new Batch(partition, List.of()))
                .toList();
        return ask(all, batch -> request.apply(batch.partition())).stream()
                .map(answer -> checked(answer.reply()))
                .toList();
    }

    /** Asks the partitions together, and gives the replies of those that answer without an error. */
    public Map<Integer, Reply> askEach(Collection<Integer> some, IntFunction<Request> request) {
        Map<Integer, Call> calls = new HashMap<>();
        Map<Integer, Reply> replies = new HashMap<>();
        some.forEach(partition -> unlessFailing(() -> calls.put(partition, send(partition, request.apply(partition)))));
        calls.forEach((partition, call) -> unlessFailing(() -> replies.put(partition, checked(call.await()))));
        return replies;
    }

    private static void unlessFailing(Runnable step) {
        try {
            step.run();
        } catch (StoreException leftOut) {
            // The partition's missing reply tells the caller.
        }
    }

    public static Reply checked(Reply reply) {
        if (reply.isError() && reply.errorCode().equals("LARDERFORMAT")) {
            throw StoredRecord.unknownFormat(reply.errorWord(1));
        }
        return reply.orThrow();
    }
}
