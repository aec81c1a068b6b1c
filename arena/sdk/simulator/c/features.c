// What the net is told of one seat: its row, the decks, and what the one offers the other.
// Nothing tells left from right or deck 0 from deck 1. A change here calls for retraining.

// The net is asked only at the moments before an unseen card may be revealed.
enum { TURN_STARTS, CARD_PUT_BACK, PARROT_CALLS_BLIND, MOMENTS };

// What a card would do for a row.
enum { WINS, MAKES_THREE, MAKES_PAIR, ADDS_KIND, USES };

// Where each group of inputs starts.
enum {
    // The row
    LENGTH = 0,
    HOLDS_ONE = LENGTH + 12,
    HOLDS_TWO = HOLDS_ONE + ANIMALS,
    HOLDS_PAIR = HOLDS_TWO + ANIMALS,
    END_RUN = HOLDS_PAIR + ANIMALS,
    BOTH_ENDS = END_RUN + 3 * ANIMALS,
    CHAMELEON_AT_END = BOTH_ENDS + 16,
    KINDS = CHAMELEON_AT_END + 1,
    PAIRS = KINDS + 2 * 8,
    COUPLES = PAIRS + 2 * 4,
    RUN_AND_MOST = COUPLES + 2 * 5,
    SPLIT_THREE = RUN_AND_MOST + 5 * 6,
    SPLIT_PAIR = SPLIT_THREE + 1,
    WINS_WITH = SPLIT_PAIR + 1,
    ALLIANCE = WINS_WITH + ANIMALS,
    // The decks
    ON_TOP = ALLIANCE + 1,
    SECOND = ON_TOP + ANIMALS,
    UNSEEN_SHARE = SECOND + ANIMALS,
    UNSEEN_LEFT = UNSEEN_SHARE + ANIMALS,
    // The seat
    WAIT = UNSEEN_LEFT + 1,
    CROWN = WAIT + MOMENTS * SEATS,
    CAN_STEAL = CROWN + 2,
    USE_UNSEEN = CAN_STEAL + USES,
    USE_ON_TOP = USE_UNSEEN + USES,
    USE_SECOND = USE_ON_TOP + 2 * USES,
    INPUTS = USE_SECOND + USES,
};

// The inputs that are not zero. One that is listed twice adds up.
typedef struct {
    int count;
    uint16_t index[64];
    float amount[64];
} Inputs;

// Sets of Animals.
typedef struct {
    uint8_t kinds, uses[USES], wins_at_end;
} Needs;

static void note(Inputs *inputs, int index, float amount) {
    inputs->index[inputs->count] = index;
    inputs->amount[inputs->count] = amount;
    inputs->count += amount > 0;
}

static void note_each(Inputs *inputs, int group, unsigned animals) {
    for (; animals; animals &= animals - 1) note(inputs, group + __builtin_ctz(animals), 1);
}

typedef struct {
    int animal, run;
    bool wild;
} End;

static End end_of(const Pile *row, int at, int step) {
    End end = {CHAMELEON, 0, row->size && row->cards[at] == CHAMELEON};
    for (; end.run < MIN(row->size, 3); end.run++, at += step) {
        if (end.animal == CHAMELEON) end.animal = row->cards[at];
        if (row->cards[at] != end.animal && row->cards[at] != CHAMELEON) break;
    }
    return end;
}

// How near the row's cards of a kind are to each other.
typedef struct {
    unsigned couples;
    int most;
    bool split_pair, split_three, split_four, three_and_one;
} Spread;

static Spread spread_of(const Pile *row, Shape shape) {
    uint64_t places[ANIMALS] = {0};
    int counts[ANIMALS] = {0};
    for (int at = 0; at < row->size; at++) {
        places[row->cards[at]] |= 1ull << at;
        counts[row->cards[at]]++;
    }
    Spread spread = {0};
    for (int animal = 0; animal < CHAMELEON; animal++) {
        uint64_t one = places[animal] | places[CHAMELEON], two = one & one >> 1;
        uint64_t three = two & one >> 2;
        int count = counts[animal] + counts[CHAMELEON];
        spread.couples |= (unsigned)(counts[animal] >= 2) << animal;
        spread.most = MAX(spread.most, count);
        spread.split_pair |= !has(shape.paired, animal) & ((places[animal] & one >> 2) != 0);
        spread.split_three |= ((two & one >> 3) | (one & two >> 2)) != 0;
        spread.split_four |= ((two & two >> 3) | (three & one >> 4) | (one & three >> 2)) != 0;
        spread.three_and_one |= (three != 0) & (count >= 4);
    }
    return spread;
}

// A quick guess, which rare rows prove wrong. The search finds out.
static Needs needs_of(Shape shape, const End ends[2], Spread spread) {
    const unsigned wild = has(shape.kinds, CHAMELEON) ? 0 : 1u << CHAMELEON;
    unsigned wins = 0, three = 0, pair = 0;
    for (const End *end = ends; end < ends + 2 && end->run; end++) {
        unsigned extends = end->animal == CHAMELEON ? 0x7F : 1u << end->animal | wild;
        if (end->run == 3) wins |= extends;
        if (end->run == 2) three |= extends;
        if (end->wild) pair |= 0x7F & ~shape.paired;
        else if (!has(shape.paired, end->animal)) pair |= extends;
    }
    int kinds = count_bits(shape.kinds), pairs = count_pairs(shape);
    bool octopus = has(shape.kinds, OCTOPUS), lacks_a_pair = octopus && pairs == 2;
    if (kinds >= 6) wins |= has(shape.kinds, LION) ? ~shape.kinds : 1u << LION;
    if (pairs == 2) wins |= octopus ? pair : pair & 1u << OCTOPUS;
    if (pairs >= 3) wins |= 1u << OCTOPUS;

    Needs needs = {shape.kinds, {wins, three, pair, ~shape.kinds}, wins};
    if (spread.split_four || (lacks_a_pair && spread.split_pair))
        needs.uses[WINS] |= 1u << CROCODILE | 1u << CRAB;
    if (spread.three_and_one || (lacks_a_pair && spread.couples & ~shape.paired))
        needs.uses[WINS] |= 1u << CRAB;
    return needs;
}

static Needs describe_row(const Pile *row, Inputs *inputs) {
    Shape shape = shape_of(row);
    End ends[2] = {end_of(row, 0, 1), end_of(row, row->size - 1, -1)};
    Spread spread = spread_of(row, shape);
    Needs needs = needs_of(shape, ends, spread);
    bool octopus = has(shape.kinds, OCTOPUS);

    note(inputs, LENGTH + MIN(row->size, 11), 1);
    note_each(inputs, HOLDS_ONE, shape.kinds);
    note_each(inputs, HOLDS_TWO, spread.couples);
    note_each(inputs, HOLDS_PAIR, shape.paired);
    if (row->size) {
        // In one order, so that a row and its mirror image add up to the very same number.
        int left = 3 * ends[0].animal + ends[0].run - 1, right = 3 * ends[1].animal + ends[1].run - 1;
        note(inputs, END_RUN + MIN(left, right), 1);
        note(inputs, END_RUN + MAX(left, right), 1);
    }
    note(inputs, BOTH_ENDS + 4 * MAX(ends[0].run, ends[1].run) + MIN(ends[0].run, ends[1].run), 1);
    note(inputs, CHAMELEON_AT_END, ends[0].wild || ends[1].wild);
    note(inputs, KINDS + 8 * has(shape.kinds, LION) + MIN(count_bits(shape.kinds), 7), 1);
    note(inputs, PAIRS + 4 * octopus + MIN(count_pairs(shape), 3), 1);
    note(inputs, COUPLES + 5 * octopus + MIN(count_bits(spread.couples), 4), 1);
    note(inputs, RUN_AND_MOST + 6 * MIN(shape.longest_run, 4) + MIN(spread.most, 5), 1);
    note(inputs, SPLIT_THREE, spread.split_three);
    note(inputs, SPLIT_PAIR, spread.split_pair);
    note_each(inputs, WINS_WITH, needs.uses[WINS]);
    note(inputs, ALLIANCE, is_alliance(shape));
    return needs;
}

// All that the net knows of the decks. A card that is not known is UNSEEN.
typedef struct {
    uint8_t unseen[ANIMALS], all_unseen;
    uint8_t near_top[2][2];  // The decks' top cards, and the cards under those.
} Outlook;

static Outlook outlook_of(const Table *table) {
    Outlook outlook = {.all_unseen = table->all_unseen};
    __builtin_memcpy(outlook.unseen, table->unseen, ANIMALS);
    for (int depth = 0; depth < 2; depth++) {
        int first = MIN(from_top(&table->decks[0], depth), UNSEEN);
        int second = MIN(from_top(&table->decks[1], depth), UNSEEN);
        uint8_t *cards = outlook.near_top[depth];
        cards[0] = MIN(first, second);
        cards[1] = MAX(first, second);
    }
    return outlook;
}

// Scaled so that one Animal's usual share is a half.
static float unseen_share(const Outlook *outlook, unsigned animals) {
    // Multiplying spreads the set's bits over eight bytes, and then adds up eight bytes.
    const uint64_t ones = 0x0101010101010101;
    uint64_t counts, bits = (animals & 0xFF) * ones & 0x8040201008040201;
    __builtin_memcpy(&counts, outlook->unseen, ANIMALS);
    uint64_t wanted = ((bits + 0x7F * ones) >> 7 & ones) * 0xFF;
    return (int)((counts & wanted) * ones >> 56) * (4.0f / MAX(outlook->all_unseen, 1));
}

static void describe_decks(const Outlook *outlook, Inputs *inputs) {
    for (int deck = 0; deck < 2; deck++) {
        int top = outlook->near_top[0][deck], second = outlook->near_top[1][deck];
        note(inputs, ON_TOP + top, top != UNSEEN);
        note(inputs, SECOND + second, second != UNSEEN);
    }
    for (int animal = 0; animal < ANIMALS; animal++)
        note(inputs, UNSEEN_SHARE + animal, unseen_share(outlook, 1u << animal));
    note(inputs, UNSEEN_LEFT, (float)outlook->all_unseen / CARDS);
}

// All that the net knows of a seat, beyond its row and the decks.
typedef struct {
    uint8_t moment;
    uint8_t wait;  // How many seats play before it.
    bool half_crown, round_wins_game;
    uint8_t can_steal;  // The uses that a card from another row would have.
} Standing;

// `needs` are those of all the `seats` in their order of play.
static Standing standing_of(const Table *table, int seat, int moment, int wait, const Needs needs[],
                            int seats) {
    Standing standing = {moment, wait, has(table->half_crowns, seat), round_wins_game(table, seat)};
    unsigned loot = 0;
    for (int other = 0; other < seats; other++) loot |= other == wait ? 0 : needs[other].kinds;
    for (int use = 0; use < USES; use++) {
        unsigned wanted = use == WINS ? needs[wait].wins_at_end : needs[wait].uses[use];
        standing.can_steal |= ((loot & wanted) != 0) << use;
    }
    return standing;
}

static void describe_seat(Standing standing, Needs needs, const Outlook *outlook, Inputs *inputs) {
    unsigned tops = 1u << outlook->near_top[0][0] | 1u << outlook->near_top[0][1];
    unsigned seconds = 1u << outlook->near_top[1][0] | 1u << outlook->near_top[1][1];
    needs.uses[WINS] |= has(standing.can_steal, WINS) << MONKEY;
    note(inputs, WAIT + SEATS * standing.moment + standing.wait, 1);
    note(inputs, CROWN, standing.half_crown);
    note(inputs, CROWN + 1, standing.round_wins_game);
    for (int use = 0; use < USES; use++) {
        unsigned cards = needs.uses[use];
        note(inputs, CAN_STEAL + use, has(standing.can_steal, use));
        note(inputs, USE_UNSEEN + use, unseen_share(outlook, cards) / (use == ADDS_KIND ? 4 : 1));
        note(inputs, USE_ON_TOP + 2 * use + (standing.wait > 0), (cards & tops) != 0);
        note(inputs, USE_SECOND + use, (cards & seconds) != 0);
    }
}
