package dev.larder.internal.engine.eviction;

import dev.larder.internal.engine.table.Node;
import dev.larder.internal.engine.table.Occupancy;
import dev.larder.internal.engine.table.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the adaptive policy's victims, a batch at a time. The candidates are the entries that have left the
 * {@link Window}, and a few more for each victim that a hand meets on its way round the table, as in CLOCK. The hand
 * tells the {@link ReuseModel} which of them were used since its last lap, and those that the model ranks lowest go.
 *
 * <p>Entries that were just used are ranked like any other, which is what keeps part of a loop that does not fit. Only
 * {@link #leaveGhost} may be called without the policy's lock.
 */
final class Hand {
    private static final int VISITS_FOR_A_VICTIM = 8;
    private static final int MOST_VICTIMS = 64;
    private static final int ENTRIES_FOR_A_VICTIM = 16;
    private static final int ENTRIES_FOR_A_PLACE_IN_THE_WINDOW = 64;
    private static final int TICK_BITS = 4;
    private static final int TICKS_IN_A_LAP = 1 << TICK_BITS;

    /** The model forgets at a rate of 1/e for every so many evictions of each entry. */
    private static final int TURNOVERS_REMEMBERED = 4;

    private static final int FITS_IN_A_TURNOVER = 16;
    private static final int LEAST_EVICTIONS_FOR_A_FIT = 64;

    /** After so many batches whose victims were all used meanwhile, the next goes anyway. */
    private static final int PATIENCE = 2;

    private final Table table;
    private final Occupancy occupancy;
    private final Window window;
    private final ReuseModel model = new ReuseModel();
    private Ghosts ghosts;

    /** The candidates, then the victims. The list is made anew for each batch, so that filling it dirties no old card. */
    private List<Node> nodes = List.of();

    private int nextVictim;
    private int victims;
    private byte[] ranks = new byte[0];
    private final int[] countByRank = new int[ReuseModel.CELLS + 1];
    private int[] leavers = new int[0];

    private long position;
    private int lap;
    private long visitsOwed;
    private long ghostsOwed;
    private long evictions;
    private long evictionsAtFit;

    @SuppressWarnings("UnusedVariable") // Keeps the compiler from dropping the reads that prefetch.
    private int sink;

    Hand(Table table, Occupancy occupancy, Window window) {
        this.table = table;
        this.occupancy = occupancy;
        this.window = window;
        ghosts = new Ghosts(occupancy.entries());
    }

    @Nullable
    Node holdVictim(@Nullable Node written) {
        for (int batches = 0; ; batches++) {
            while (nextVictim < victims) {
                Node node = nodes.get(nextVictim);
                // Its key may be large.
                ((List<?>) nodes).set(nextVictim++, null);
                if ((Usage.used(node.usage) == 0 || batches > PATIENCE)
                        && !node.equals(written)
                        && (Usage.stage(node.usage) != Usage.NEW || batches > 0)
                        && node.tryHoldToEvict()) {
                    evictions++;
                    leaveGhost(node);
                    return node;
                }
            }
            if (!choose(written, false) && !choose(written, true)) {
                return written != null && written.tryHoldToEvict() ? written : null;
            }
        }
    }

    void leaveGhost(Node node) {
        long usage = node.usage;
        int now = now();
        int score = Usage.score(usage);
        if (Usage.stage(usage) == Usage.NEW) {
            ghosts.add(node.hash, ghosts.revive(node.hash, lap, model), 0, lap);
        } else if (Usage.used(usage) != 0) {
            ghosts.add(node.hash, ReuseModel.scoreAfterUse(score, age(usage, now)), 0, lap);
        } else {
            ghosts.add(node.hash, score, age(usage, now), lap);
        }
    }

    /** Lets go of the waiting victims. False if the cache has shrunk so much that the rest should go too. */
    boolean rest() {
        nodes = List.of();
        victims = 0;
        return !isOversized(occupancy.entries());
    }

    private boolean isOversized(long entries) {
        return ghosts.slots() > 4 * entries + ENTRIES_FOR_A_VICTIM;
    }

    private int now() {
        return lap << TICK_BITS | (int) (position >>> (Integer.SIZE - TICK_BITS));
    }

    /** In whole laps, to the nearest. */
    private static int age(long usage, int now) {
        int laps = (now - Usage.time(usage) + TICKS_IN_A_LAP / 2) >> TICK_BITS;
        return Math.max(0, Math.min(ReuseModel.OLDEST, laps));
    }

    /**
     * Chooses the next victims. False if a whole lap had none.
     *
     * @param fromWindow whether entries in the window may go
     */
    private boolean choose(@Nullable Node written, boolean fromWindow) {
        victims = 0;
        nextVictim = 0;
        long entries = Math.max(1, occupancy.entries());
        int wanted = (int) Math.max(1, Math.min(MOST_VICTIMS, entries / ENTRIES_FOR_A_VICTIM));
        adaptTo(entries, wanted);
        nodes = new ArrayList<>((VISITS_FOR_A_VICTIM + 2) * wanted + Table.BLOCK);
        Arrays.fill(countByRank, 0);
        int candidates = admitLeavers();
        visitsOwed = Math.min(visitsOwed, 0) + (long) VISITS_FOR_A_VICTIM * wanted;
        // Few scans of many blocks, since each takes a lock and fetches its nodes side by side.
        long perBlock = entries / table.blocks() + 1;
        for (long travelled = 0; (visitsOwed > 0 || candidates == 0) && travelled < Table.END; ) {
            int first = nodes.size();
            long from = position;
            int now = now();
            long to = table.scan(from, (int) Math.max(1, visitsOwed / perBlock), nodes);
            visitsOwed = Math.max(-Table.BLOCK, visitsOwed - (nodes.size() - first));
            candidates += visit(first, now, entries, written, fromWindow);
            travelled += to - from;
            advance(from, to);
            if (candidates == 0) {
                nodes.clear();
            }
        }
        keepLowest(Math.min(wanted, candidates));
        return victims > 0;
    }

    private void adaptTo(long entries, int wanted) {
        if (entries > ghosts.slots() || isOversized(entries)) {
            ghosts = new Ghosts(entries);
        }
        window.resize((int) Math.max(1, entries / ENTRIES_FOR_A_PLACE_IN_THE_WINDOW), 2 * wanted);
        if (leavers.length < 2 * wanted) {
            leavers = new int[2 * wanted];
        }
        // A small cache is fitted less often once it has learnt, since a fit costs as much as dozens of evictions.
        long least = LEAST_EVICTIONS_FOR_A_FIT * Math.min(8, 1 + evictions / (1 << 13));
        long since = evictions - evictionsAtFit;
        if (since >= Math.max(least, entries / FITS_IN_A_TURNOVER)) {
            model.fit(Math.exp(-(double) since / (double) (TURNOVERS_REMEMBERED * entries)));
            evictionsAtFit = evictions;
        }
    }

    /** Puts the entries that have left the window on trial, and tells how many it made candidates. */
    private int admitLeavers() {
        int count = window.take(leavers);
        int touched = table.prefetch(leavers, count);
        for (int i = 0; i < count; i++) {
            touched += ghosts.prefetch(leavers[i]);
        }
        sink = touched;
        makeRoomForRanks(count);
        int now = now();
        for (int i = 0; i < count; i++) {
            Node node = table.findByHash(leavers[i]);
            if (node != null && Usage.stage(node.usage) == Usage.NEW && !window.protects(Usage.time(node.usage))) {
                // Uses within the window count for nothing, as they are mostly one burst.
                int score = ghosts.revive(node.hash, lap, model);
                node.usage = Usage.of(Usage.ON_TRIAL, score, now);
                if (node.seemsEvictable()) {
                    setRank(nodes.size(), model.rank(ReuseModel.trialCell(score)));
                    nodes.add(node);
                }
            }
        }
        return nodes.size();
    }

    /** Visits the nodes from an index on, and tells how many of them are candidates. */
    private int visit(int first, int now, long entries, @Nullable Node written, boolean fromWindow) {
        makeRoomForRanks(nodes.size());
        int candidates = 0;
        for (int i = first; i < nodes.size(); i++) {
            Node node = nodes.get(i);
            long usage = node.usage;
            int cell;
            if (Usage.stage(usage) == Usage.RESIDENT) {
                cell = visitResident(node, usage, now);
            } else if (Usage.stage(usage) == Usage.ON_TRIAL) {
                cell = endTrial(node, usage, now);
            } else {
                cell = fromWindow || !window.protects(Usage.time(usage)) ? visitNew(node, usage, now, entries) : -1;
            }
            boolean candidate = cell >= 0 && node.seemsEvictable() && !node.equals(written);
            setRank(i, candidate ? model.rank(cell) : ReuseModel.CELLS);
            candidates += candidate ? 1 : 0;
        }
        return candidates;
    }

    /** Each of these three returns the cell that the entry is in now. */
    private int visitResident(Node node, long usage, int now) {
        int score = Usage.score(usage);
        int age = age(usage, now);
        int before = Math.max(0, age - 1);
        model.observe(ReuseModel.cell(score, before), 1, Usage.used(usage));
        if (Usage.used(usage) != 0) {
            score = ReuseModel.scoreAfterUse(score, before);
            age = 0;
        }
        // The oldest time moves along, so that it never wraps round.
        if (age == 0 || age == ReuseModel.OLDEST) {
            node.usage = Usage.of(Usage.RESIDENT, score, now - (age << TICK_BITS));
        }
        return ReuseModel.cell(score, age);
    }

    private int endTrial(Node node, long usage, int now) {
        int score = Usage.score(usage);
        float laps = Math.min(1, (Math.max(0, now - Usage.time(usage)) + 0.5f) / TICKS_IN_A_LAP);
        model.observe(ReuseModel.trialCell(score), Usage.used(usage) == 0 ? laps : laps / 2, Usage.used(usage));
        node.usage = Usage.of(Usage.RESIDENT, score, now);
        return ReuseModel.cell(score, 0);
    }

    /** An entry that came while nothing was evicted has aged by the insertions since, unless it was used. */
    private int visitNew(Node node, long usage, int now, long entries) {
        int score = ghosts.revive(node.hash, lap, model);
        int age = (int) Math.min(VISITS_FOR_A_VICTIM, window.since(Usage.time(usage)) * VISITS_FOR_A_VICTIM / entries);
        if (Usage.used(usage) != 0) {
            score = age == 0 ? score : ReuseModel.scoreAfterUse(score, 0);
            age = 0;
        }
        node.usage = Usage.of(Usage.RESIDENT, score, now - (age << TICK_BITS));
        return ReuseModel.cell(score, age);
    }

    private void advance(long from, long to) {
        position = to % Table.END;
        lap += (int) (to / Table.END);
        ghostsOwed += (to - from) * (ghosts.slots() / Ghosts.LAPS_IN_A_ROUND);
        ghosts.age((int) (ghostsOwed / Table.END), lap, model);
        ghostsOwed %= Table.END;
    }

    private void makeRoomForRanks(int count) {
        if (ranks.length < count) {
            ranks = Arrays.copyOf(ranks, 2 * count);
        }
    }

    private void setRank(int index, int rank) {
        ranks[index] = (byte) rank;
        countByRank[rank]++;
    }

    /** Moves so many candidates of the lowest ranks to the front of the list. */
    private void keepLowest(int wanted) {
        int highest = 0;
        int ofHighest = wanted;
        for (; ofHighest > countByRank[highest]; highest++) {
            ofHighest -= countByRank[highest];
        }
        int kept = 0;
        for (int i = 0; kept < wanted; i++) {
            if (ranks[i] < highest || (ranks[i] == highest && ofHighest-- > 0)) {
                nodes.set(kept++, nodes.get(i));
            }
        }
        int touched = 0;
        for (int i = 0; i < kept; i++) {
            touched += ghosts.prefetch(nodes.get(i).hash);
        }
        sink = touched;
        nodes.subList(kept, nodes.size()).clear();
        victims = kept;
    }
}
