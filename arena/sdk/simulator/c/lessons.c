// Self-play. Wherever the net could be asked, the answer of a search one reveal deeper is written
// down as the one to learn. That is a mean over all the cards, so it holds no luck.

// One move in this many is random, so that the net also meets the tables that weaker bots leave.
enum { EXPLORATION = 25 };

typedef struct {
    float *inputs;   // For each lesson and each seat in order of play: INPUTS numbers, all zero.
    float *answers;  // For each lesson and each seat in order of play: its chance in the round.
    int wanted;
} Lessons;

static void write_lesson(Lessons *lessons, const Table *table, int moment, const Odds *odds) {
    if (!lessons->wanted) return;
    lessons->wanted--;
    int order[SEATS], seats = order_of_play(table, order);
    Outlook outlook = outlook_of(table);
    Inputs rows[SEATS] = {0};
    Needs needs[SEATS];
    for (int wait = 0; wait < seats; wait++)
        needs[wait] = describe_row(&table->rows[order[wait]], &rows[wait]);
    for (int wait = 0; wait < seats; wait++, lessons->inputs += INPUTS) {
        Inputs parts[3] = {rows[wait]};
        describe_decks(&outlook, &parts[1]);
        Standing standing = standing_of(table, order[wait], moment, wait, needs, seats);
        describe_seat(standing, needs[wait], &outlook, &parts[2]);
        for (const Inputs *part = parts; part < parts + 3; part++)
            for (int at = 0; at < part->count; at++)
                lessons->inputs[part->index[at]] += part->amount[at];
        *lessons->answers++ = odds->of[order[wait]] + odds->of[DRAWN] / seats;
    }
}

static Move study_and_choose(Search *search, const Table *table, Lessons *lessons) {
    if (table->phase == DRAWING) {
        Choice best = best_choice(search, table, 1);
        write_lesson(lessons, table, TURN_STARTS, &best.odds);
        return best.move;
    }
    Choice best = best_choice(search, table, 0);
    // A gamble is studied even if it is not taken, or one that is underrated would stay so.
    for (int index = count_moves(table) - 1; index >= 0; index--) {
        Choice gamble = {move_at(table, index)};
        if (!is_blind(table, gamble.move) || is_redundant(table, gamble.move)) continue;
        bool chosen = gamble.move.kind == best.move.kind && gamble.move.deck == best.move.deck &&
                      is_blind(table, best.move);
        deepen(search, table, &gamble, 1);
        if (gamble.move.kind == CALL) {
            write_lesson(lessons, table, PARROT_CALLS_BLIND, &gamble.odds);
        } else {
            Table between = with_card_put_back(table, gamble.move);
            write_lesson(lessons, &between, CARD_PUT_BACK, &gamble.odds);
        }
        if (chosen) best = gamble;
    }
    return best.move;
}

// Plays on from `table`, game after game, until it has `wanted` lessons.
EXPORT void play_lessons(Net *net, Table *table, uint64_t *seed, int wanted, float *inputs,
                         float *answers) {
    Lessons lessons = {inputs, answers, wanted};
    while (lessons.wanted) {
        Search search = search_at(net, table);
        Move move = study_and_choose(&search, table, &lessons);
        if (!random_below(seed, EXPLORATION))
            move = move_at(table, random_below(seed, count_moves(table)));
        play_by_chance(table, move, seed);
        if (table->phase == ROUND_OVER) close_round(table);
        if (table->phase == GAME_OVER) start_game(table, table->mode);
    }
}
