// From the round to the game: what each way of ending this round is worth, given the crowns.

typedef struct {
    float if_won_by[DRAWN + 1][SEATS];  // Each seat's chance to win the game.
} Stakes;

static void chances_after_round(Net *net, const Table *table, int winner, float chances[SEATS]);

// Each seat's chance in the game when a round has just been dealt. Later rounds are not drawn.
static const float *opening_chances(Net *net, const Table *table) {
    int key = 1 + table->mode + MODES * table->forfeited;
    if (net->openings_key != key) {
        net->openings_key = key;
        __builtin_memset(net->opening_known, 0, sizeof net->opening_known);
    }
    float *chances = net->openings[table->half_crowns][table->turn];
    if (net->opening_known[table->half_crowns][table->turn]) return chances;
    Odds odds = estimate(net, table, TURN_STARTS);
    __builtin_memset(chances, 0, SEATS * sizeof(float));
    for (int winner = 0; winner < table->seats; winner++) {
        if (has(table->forfeited, winner)) continue;
        float then[SEATS];
        chances_after_round(net, table, winner, then);
        for (int seat = 0; seat < SEATS; seat++) chances[seat] += odds.of[winner] * then[seat];
    }
    net->opening_known[table->half_crowns][table->turn] = true;
    return chances;
}

static void chances_after_round(Net *net, const Table *table, int winner, float chances[SEATS]) {
    Table next = *table;
    next.round_winner = winner;
    // Nobody knows who will move last in a drawn round, so the seat to move stands in.
    next.turn = seat_after(table, winner == NONE ? table->turn : winner);
    close_round(&next);
    if (next.phase == GAME_OVER)
        final_shares(&next, chances);
    else
        __builtin_memcpy(chances, opening_chances(net, &next), SEATS * sizeof(float));
}

static Stakes stakes_of(Net *net, const Table *table) {
    Stakes stakes = {0};
    for (int seat = 0; seat < table->seats; seat++)
        if (!has(table->forfeited, seat))
            chances_after_round(net, table, seat, stakes.if_won_by[seat]);
    chances_after_round(net, table, NONE, stakes.if_won_by[DRAWN]);
    return stakes;
}

static float game_chance(const Stakes *stakes, const Odds *odds, int seat) {
    float chance = 0;
    for (int end = 0; end <= DRAWN; end++) chance += odds->of[end] * stakes->if_won_by[end][seat];
    return MIN(chance, 1);
}
