package dev.larder.redis;

import dev.larder.internal.encoding.EntryId;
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
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One cache's share of a server: it has one partition, or several in a cluster, and a script works on one. */
final class Partitions {
    /** The most entries in one request, which keeps each script short. */
    static final int BATCH = 256;

    private static final int IN_A_CLUSTER = 32;

    final Server server;
    final KeyNames names;
    private final byte[][][] commonKeys;
    private final int[] slots;
    private final byte options;
    boolean tracksReads;

    /** Entries of one partition. */
    record Batch(int partition, List<EntryId> ids) {}

    /** What the server said about some entries. */
    record Answer(List<EntryId> ids, Reply reply) {}

    Partitions(Server server, @Nullable String keyPrefix, String cacheName, boolean evictable) {
        this.server = server;
        names = new KeyNames(keyPrefix, cacheName, server.isCluster() ? IN_A_CLUSTER : 1);
        commonKeys = new byte[names.partitions()][][];
        Arrays.setAll(commonKeys, names::ofPartition);
        slots = Arrays.stream(commonKeys)
                .mapToInt(keys -> Server.slotOf(keys[0]))
                .toArray();
        options = (byte) (evictable ? 0 : 1);
    }

    int count() {
        return slots.length;
    }

    int of(EntryId id) {
        return names.partitionOf(id);
    }

    /** Keeps the order of the ids within each partition. */
    List<Batch> batches(Collection<EntryId> ids, int most) {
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

    Request script(Script script, int partition, List<EntryId> ids, long... arguments) {
        Request request = Request.of(script, commonKeys[partition].length + ids.size());
        for (byte[] key : commonKeys[partition]) {
            request.add(key);
        }
        addEntries(request, ids);
        ByteBuffer packed =
                ByteBuffer.allocate(1 + arguments.length * Long.BYTES).put(options);
        for (long argument : arguments) {
            packed.putLong(argument);
        }
        return request.add(packed.array());
    }

    private Request addEntries(Request request, List<EntryId> ids) {
        for (EntryId id : ids) {
            request.add(names.ofEntry(id));
        }
        return request;
    }

    Reply call(int partition, Request request) {
        return checked(server.call(slots[partition], request));
    }

    Call send(int partition, Request request) {
        return server.send(slots[partition], request);
    }

    void sendAndForget(int partition, Request request) {
        server.sendAndForget(slots[partition], request);
    }

    /** Sends a request for each batch before it waits for any, and gives the replies in the same order. */
    private List<Reply> callEach(List<Batch> batches, Function<Batch, Request> request) {
        if (batches.size() == 1) {
            return List.of(call(batches.get(0).partition(), request.apply(batches.get(0))));
        }
        List<Call> calls = batches.stream()
                .map(batch -> send(batch.partition(), request.apply(batch)))
                .toList();
        return calls.stream().map(call -> checked(call.await())).toList();
    }

    /** Asks about the entries, a batch to a request. Once all have answered, it gives each batch with its reply. */
    private List<Answer> ask(Collection<EntryId> ids, Function<Batch, Request> request) {
        List<Batch> batches = batches(ids, BATCH);
        List<Reply> replies = callEach(batches, request);
        List<Answer> answers = new ArrayList<>(batches.size());
        for (int i = 0; i < batches.size(); i++) {
            answers.add(new Answer(batches.get(i).ids(), replies.get(i)));
        }
        return answers;
    }

    List<Answer> runOn(Collection<EntryId> ids, Script script, long... arguments) {
        return ask(ids, batch -> {
            Request request = script(script, batch.partition(), batch.ids(), arguments);
            return tracksReads && script.equals(Scripts.READ) ? request.tracked() : request;
        });
    }

    List<Answer> readPlainly(Collection<EntryId> ids) {
        return ask(ids, batch -> addEntries(Request.of(CommandType.MGET), batch.ids()));
    }

    /** Gives the replies of all partitions, in their order. */
    List<Reply> callAll(IntFunction<Request> request) {
        List<Batch> all = IntStream.range(0, count())
                .mapToObj(partition -> new Batch(partition, List.of()))
                .toList();
        return callEach(all, batch -> request.apply(batch.partition()));
    }

    List<Reply> runOnAll(Script script, long... arguments) {
        return callAll(partition -> script(script, partition, List.of(), arguments));
    }

    /** One partition for each node that serves some, to route the commands that have no key. */
    List<Integer> onePerNode() {
        if (count() == 1) {
            return List.of(0);
        }
        // Any command with a key teaches the client where its slot is now.
        runOnAll(Scripts.PRUNE);
        Map<String, Integer> byNode = new HashMap<>();
        for (int partition = 0; partition < count(); partition++) {
            byNode.putIfAbsent(server.addressOf(slots[partition]), partition);
        }
        return List.copyOf(byNode.values());
    }

    void deleteCommonKeys() {
        callAll(partition -> {
            Request delete = Request.of(CommandType.DEL);
            Arrays.stream(commonKeys[partition]).forEach(delete::add);
            return delete;
        });
    }

    static Reply checked(Reply reply) {
        if (reply.isError() && reply.errorCode().equals("LARDERFORMAT")) {
            throw StoredRecord.unknownFormat(reply.errorWord(1));
        }
        return reply.orThrow();
    }
}
