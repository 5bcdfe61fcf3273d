package dev.larder.redis;

import dev.larder.internal.encoding.EntryId;
import dev.larder.internal.encoding.StoredValue;
import dev.larder.internal.store.Lifetimes;
import dev.larder.redis.Partitions.Answer;
import dev.larder.redis.connection.Reply;
import dev.larder.redis.format.StoredRecord;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * Reads entries from the server.
 *
 * <p>A read that needs no times and renews nothing is a plain {@code MGET}, which is right for every record whose
 * deadline is the server's own expiry. Other records are read again by script, and the script then goes first for as
 * long as it meets such records, so either kind of cache takes one round trip.
 */
final class RemoteReader {
    private static final int FIELDS_PER_ENTRY = 3;

    private final Partitions partitions;
    private final Lifetimes lifetimes;
    private volatile boolean scriptFirst;

    RemoteReader(Partitions partitions, Lifetimes lifetimes) {
        this.partitions = partitions;
        this.lifetimes = lifetimes;
    }

    /** The hits among distinct entries. */
    Map<EntryId, Hit> readAll(Collection<EntryId> ids, ReadTerms terms, boolean withTimes) {
        boolean asksPolicy = terms.access() && !lifetimes.isFixed();
        long life = terms.access() && !asksPolicy ? lifetimes.onAccess() : Lifetimes.UNCHANGED;
        Map<EntryId, Hit> hits = new HashMap<>(ids.size() * 2);
        Collection<EntryId> forScript = ids;
        if (!withTimes && !terms.boundsAge() && life == Lifetimes.UNCHANGED && !scriptFirst) {
            forScript = readPlainly(ids, terms, hits);
        }
        if (!forScript.isEmpty()) {
            readByScript(forScript, terms, Long.MAX_VALUE, life, hits);
        }
        if (asksPolicy) {
            renewByPolicy(hits);
        }
        return hits;
    }

    /** Gives the entries that only a script can judge. */
    private List<EntryId> readPlainly(Collection<EntryId> ids, ReadTerms terms, Map<EntryId, Hit> hits) {
        List<EntryId> undecided = new ArrayList<>();
        for (Answer answer : partitions.readPlainly(ids)) {
            List<EntryId> asked = answer.ids();
            for (int i = 0; i < asked.size(); i++) {
                byte[] bytes = answer.reply().bytesOrNull(i);
                if (bytes == null) {
                    continue;
                }
                StoredRecord record = StoredRecord.parse(asked.get(i), bytes);
                if (!record.plain()) {
                    undecided.add(asked.get(i));
                } else if (record.version() >= terms.leastVersion()) {
                    hits.put(asked.get(i), new Hit(record, new StoredValue(record.payload()), 0, 0, 0));
                }
            }
        }
        return undecided;
    }

    private void readByScript(
            Collection<EntryId> ids, ReadTerms terms, long mostVersion, long life, Map<EntryId, Hit> hits) {
        long maxAge = terms.boundsAge() ? TimeUnit.NANOSECONDS.toMicros(terms.maxAge()) : Long.MAX_VALUE;
        long[] arguments = {maxAge, Math.max(0, terms.leastVersion()), mostVersion, Scripts.life(life)};
        long askedAt = System.nanoTime();
        boolean found = false;
        boolean allPlain = true;
        for (Answer answer : partitions.runOn(ids, Scripts.READ, arguments)) {
            List<EntryId> asked = answer.ids();
            Reply reply = answer.reply();
            for (int i = 0; i < asked.size(); i++) {
                int field = i * FIELDS_PER_ENTRY;
                byte[] bytes = reply.bytesOrNull(field);
                if (bytes != null) {
                    StoredRecord record = StoredRecord.parse(asked.get(i), bytes);
                    long age = TimeUnit.MICROSECONDS.toNanos(reply.number(field + 1) + 1);
                    long timeLeft = Scripts.lifeInNanos(reply.number(field + 2));
                    hits.put(asked.get(i), new Hit(record, new StoredValue(record.payload()), askedAt, age, timeLeft));
                    found = true;
                    allPlain &= record.plain();
                }
            }
        }
        if (found && scriptFirst == allPlain) {
            scriptFirst = !allPlain;
        }
    }

    /** Users' policy is asked once for each hit, and its answer reaches only the version that was read. */
    private void renewByPolicy(Map<EntryId, Hit> hits) {
        for (Map.Entry<EntryId, Hit> entry : hits.entrySet()) {
            long life = lifetimes.onAccess();
            if (life != Lifetimes.UNCHANGED) {
                Hit read = entry.getValue();
                long version = read.record().version();
                Map<EntryId, Hit> renewed = new HashMap<>();
                ReadTerms sameVersion = new ReadTerms(ReadTerms.PLAIN.maxAge(), version, true);
                readByScript(List.of(entry.getKey()), sameVersion, version, life, renewed);
                entry.setValue(renewed.getOrDefault(
                        entry.getKey(), new Hit(read.record(), read.value(), read.askedAt(), read.ageThen(), 0)));
            }
        }
    }
}
