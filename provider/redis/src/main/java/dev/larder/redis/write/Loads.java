package dev.larder.redis.write;

import dev.larder.internal.encoding.EntryId;
import dev.larder.internal.store.Ticket;
import dev.larder.redis.partition.Partitions;
import dev.larder.redis.partition.Partitions.Answer;
import dev.larder.redis.partition.Partitions.Batch;
import dev.larder.redis.partition.Scripts;
import dev.larder.redis.read.Hit;
import dev.larder.redis.write.Renewals.Renewal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * Claims keys for loads. While a claim is renewed, other nodes wait for its load instead of asking the source too; they
 * take over if the loading node dies, or if its load passes their load timeout.
 */
public final class Loads {
    /** The numbers of {@code begin-load.lua}. */
    private static final long GRANTED = 0;

    private static final long FOUND = 1;

    private static final long CLAIM_LENGTH = TimeUnit.SECONDS.toNanos(3);

    /** A load that takes longer is returned to its caller but not stored. */
    private static final long WINDOW = TimeUnit.MINUTES.toNanos(10);

    private record Claim(Batch batch, long ticket, Renewal renewal) {}

    private final Partitions partitions;
    private final Renewals renewals;
    private final long loadTimeout;
    private final long node;

    public Loads(Partitions partitions, Renewals renewals, Duration loadTimeout, long node) {
        this.partitions = partitions;
        this.renewals = renewals;
        this.loadTimeout = Scripts.maxAge(TimeUnit.NANOSECONDS.convert(loadTimeout));
        this.node = node;
    }

    /**
     * Fills in the tickets, and gives what ends their loads.
     *
     * @param read gives the values of entries that the server has found good enough
     */
    public Runnable begin(
            Map<EntryId, ? extends Ticket> tickets,
            long maxAge,
            long leastVersion,
            Function<List<EntryId>, Map<EntryId, Hit>> read) {
        List<Claim> claims = new ArrayList<>();
        Runnable end = () -> claims.forEach(this::end);
        try {
            List<EntryId> found = claim(tickets, List.copyOf(tickets.keySet()), maxAge, leastVersion, claims);
            if (!found.isEmpty()) {
                Map<EntryId, Hit> hits = read.apply(found);
                hits.forEach((id, hit) -> Objects.requireNonNull(tickets.get(id)).found = hit.value());
                found.removeIf(hits::containsKey);
                claim(tickets, found, 0, leastVersion, claims);
            }
            return end;
        } catch (RuntimeException | Error e) {
            end.run();
            throw e;
        }
    }

    /** Gives the entries that need no load. */
    private List<EntryId> claim(
            Map<EntryId, ? extends Ticket> tickets,
            List<EntryId> ids,
            long maxAge,
            long leastVersion,
            List<Claim> claims) {
        long length = CLAIM_LENGTH + ids.size() * Holds.LENGTH_PER_KEY;
        long[] arguments = {
            node,
            Scripts.micros(length),
            Scripts.micros(WINDOW),
            loadTimeout,
            Scripts.maxAge(maxAge),
            Math.max(0, leastVersion)
        };
        List<EntryId> found = new ArrayList<>();
        List<Answer> answers = partitions.ask(
                partitions.batches(ids, Partitions.BATCH),
                batch -> partitions.script(Scripts.BEGIN_LOAD, batch, arguments));
        for (Answer answer :
                answers.stream().filter(each -> !each.reply().isError()).toList()) {
            long version = answer.reply().number(0);
            List<EntryId> granted = new ArrayList<>();
            for (int i = 0; i < answer.batch().ids().size(); i++) {
                EntryId id = answer.batch().ids().get(i);
                Ticket ticket = Objects.requireNonNull(tickets.get(id));
                long outcome = answer.reply().number(i + 1);
                if (outcome == GRANTED) {
                    ticket.version = version;
                    granted.add(id);
                } else if (outcome == FOUND) {
                    ticket.version = Ticket.NONE;
                    found.add(id);
                } else {
                    ticket.version = Ticket.LOADING_ELSEWHERE;
                }
            }
            if (!granted.isEmpty()) {
                Batch batch = new Batch(answer.batch().partition(), granted);
                claims.add(
                        new Claim(batch, version, renewals.start(Scripts.RENEW_LOAD, batch, version, length, WINDOW)));
            }
        }
        answers.forEach(answer -> Partitions.checked(answer.reply()));
        return found;
    }

    private void end(Claim claim) {
        claim.renewal().cancel();
        partitions.sendAndForget(
                claim.batch().partition(), partitions.script(Scripts.RENEW_LOAD, claim.batch(), claim.ticket(), 0));
    }
}
