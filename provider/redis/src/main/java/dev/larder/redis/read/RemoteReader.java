package dev.larder.redis.read;

import dev.larder.internal.encoding.EntryId;
import dev.larder.internal.encoding.StoredValue;
import dev.larder.internal.store.Lifetimes;
import dev.larder.internal.store.Snapshot;
import dev.larder.internal.store.Touch;
import dev.larder.redis.connection.Reply;
import dev.larder.redis.connection.Request;
import dev.larder.redis.connection.Script;
import dev.larder.redis.format.StoredRecord;
import dev.larder.redis.partition.Partitions;
import dev.larder.redis.partition.Partitions.Answer;
import dev.larder.redis.partition.Partitions.Batch;
import dev.larder.redis.partition.Scripts;
import dev.larder.redis.partition.ServerClocks;
import io.lettuce.core.protocol.CommandType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Reads entries from the server. Each method takes distinct entries, and gives the hits among them.
 *
 * <p>A read that needs no times and renews nothing is a plain {@code MGET}, which is right for every record whose
 * deadline is the server's own expiry. Other records are read again by script, and the script then goes first for as
 * long as it meets such records, so either kind of cache takes one round trip.
 */
public final class RemoteReader {
    private static final int FIRST_ENTRY = 2;
    private static final int FIELDS_PER_ENTRY = 2;
    private static final Set<String> REFUSALS_OF_WRITES = Set.of("NOREPLICAS", "MISCONF");

    private final Partitions partitions;
    private final ServerClocks clocks;
    private final Lifetimes lifetimes;
    private volatile boolean scriptFirst;

    public RemoteReader(Partitions partitions, ServerClocks clocks, Lifetimes lifetimes) {
        this.partitions = partitions;
        this.clocks = clocks;
        this.lifetimes = lifetimes;
    }

    /** The hits have no times. */
    public Map<EntryId, Hit> readValues(Collection<EntryId> ids, ReadTerms terms) {
        if (scriptFirst || terms.boundsAge() || fixedTtl(terms) != Lifetimes.UNCHANGED) {
            return read(ids, terms, false);
        }
        Map<EntryId, Hit> hits = new HashMap<>(ids.size() * 2);
        List<EntryId> undecided = readPlainly(ids, terms, hits);
        if (!undecided.isEmpty()) {
            hits.putAll(readByScript(undecided, terms, Long.MAX_VALUE, Lifetimes.UNCHANGED, false));
        }
        return renewedByPolicy(hits, terms);
    }

    /** The hits have times. If they are tracked, the server pushes the next change of each entry. */
    public Map<EntryId, Hit> read(Collection<EntryId> ids, ReadTerms terms, boolean tracked) {
        return renewedByPolicy(readByScript(ids, terms, Long.MAX_VALUE, fixedTtl(terms), tracked), terms);
    }

    /** Whether an access does no more than move the deadline to a fixed time from now. */
    boolean renewsPredictably() {
        return lifetimes.isFixed() && lifetimes.onAccess() != 0;
    }

    private long fixedTtl(ReadTerms terms) {
        return terms.access() && lifetimes.isFixed() ? lifetimes.onAccess() : Lifetimes.UNCHANGED;
    }

    /** Gives the entries that only a script can judge. */
    private List<EntryId> readPlainly(Collection<EntryId> ids, ReadTerms terms, Map<EntryId, Hit> hits) {
        List<EntryId> undecided = new ArrayList<>();
        for (Answer answer : partitions.ask(
                partitions.batches(ids, Partitions.BATCH),
                batch -> partitions.addEntries(Request.of(CommandType.MGET), batch))) {
            List<EntryId> asked = answer.batch().ids();
            Reply reply = answer.reply().orThrow();
            for (int i = 0; i < asked.size(); i++) {
                byte[] bytes = reply.bytesOrNull(i);
                if (bytes == null) {
                    continue;
                }
                StoredRecord record = StoredRecord.parse(asked.get(i), bytes);
                if (!record.isPlain()) {
                    undecided.add(asked.get(i));
                } else if (record.version() >= terms.leastVersion()) {
                    hits.put(asked.get(i), new Hit(record, new StoredValue(record.payload()), 0, 0, 0));
                }
            }
        }
        return undecided;
    }

    private Map<EntryId, Hit> readByScript(
            Collection<EntryId> ids, ReadTerms terms, long mostVersion, long ttl, boolean tracked) {
        Script script = ttl == Lifetimes.UNCHANGED ? Scripts.READ : Scripts.READ_AND_RENEW;
        long[] arguments = {
            Scripts.maxAge(terms.maxAge()), Math.max(0, terms.leastVersion()), mostVersion, Scripts.ttl(ttl)
        };
        Map<EntryId, Hit> hits = new HashMap<>(ids.size() * 2);
        long askedAt = System.nanoTime();
        for (Answer answer : partitions.ask(partitions.batches(ids, Partitions.BATCH), batch -> {
            Request request = partitions.script(script, batch, arguments);
            return tracked ? request.tracked() : request;
        })) {
            if (ttl != Lifetimes.UNCHANGED
                    && REFUSALS_OF_WRITES.contains(answer.reply().errorCode())) {
                hits.putAll(readByScript(answer.batch().ids(), terms, mostVersion, Lifetimes.UNCHANGED, tracked));
            } else {
                addHits(answer.batch(), Partitions.checked(answer.reply()), askedAt, terms, hits);
            }
        }
        return hits;
    }

    private void addHits(Batch batch, Reply reply, long askedAt, ReadTerms terms, Map<EntryId, Hit> hits) {
        ServerClocks.Reading clock = clocks.read(batch.partition(), reply, askedAt);
        boolean found = false;
        boolean allPlain = true;
        for (int i = 0; i < batch.ids().size(); i++) {
            int field = FIRST_ENTRY + i * FIELDS_PER_ENTRY;
            byte[] bytes = reply.bytesOrNull(field);
            if (bytes != null) {
                EntryId id = batch.ids().get(i);
                StoredRecord record = StoredRecord.parse(id, bytes);
                long age = clock.ageOf(record);
                if (!terms.boundsAge() || age < terms.maxAge()) {
                    long timeLeft = Scripts.ttlInNanos(reply.number(field + 1));
                    hits.put(id, new Hit(record, new StoredValue(record.payload()), askedAt, age, timeLeft));
                }
                found = true;
                allPlain &= record.isPlain();
            }
        }
        if (found && scriptFirst == allPlain) {
            scriptFirst = !allPlain;
        }
    }

    private Map<EntryId, Hit> renewedByPolicy(Map<EntryId, Hit> hits, ReadTerms terms) {
        if (terms.access() && !lifetimes.isFixed()) {
            hits.replaceAll(this::renew);
        }
        return hits;
    }

    /** Asks the policy about one access. Its answer reaches only the version that was read. */
    Hit renew(EntryId id, Hit read) {
        long ttl = lifetimes.onAccess();
        if (ttl == Lifetimes.UNCHANGED) {
            return read;
        }
        long version = read.record().version();
        return readByScript(List.of(id), ReadTerms.of(Touch.ACCESS, Snapshot.ANY_AGE, version), version, ttl, false)
                .getOrDefault(id, new Hit(read.record(), read.value(), read.askedAt(), read.ageThen(), 0));
    }
}
